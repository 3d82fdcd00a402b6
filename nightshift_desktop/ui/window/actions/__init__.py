"""What can be done to tasks: the buttons, and the questions that they ask."""
