"""The ways in which a request to an agent fails."""


class AgentError(Exception):
    """A request failed. `code` is JSON-RPC's, if the agent answered with one."""

    def __init__(self, message: str, code: int | None = None) -> None:
        super().__init__(message)
        self.code = code


class AgentGone(AgentError):
    """The agent's process ended. The message is the last that it printed."""


class LoginNeeded(AgentError):
    """The agent will not work until someone signs in to it."""


class Unreadable(AgentError):
    """The agent answered without an error, but not as the protocol says."""
