"""What can be found out beforehand: preflight for a task, and `doctor` for the installation."""
