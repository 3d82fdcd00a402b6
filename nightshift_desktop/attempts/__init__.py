"""One attempt at a task: the runner, the conversation, and the monitors of requests, tools and time."""
