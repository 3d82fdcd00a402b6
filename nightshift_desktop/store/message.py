"""The value in a task's `message` column."""

from dataclasses import dataclass
from enum import StrEnum


class MessageKind(StrEnum):
    """Who wrote a task's pending message, and why."""

    PROMPT = "prompt"
    PROMPT_AGAIN = "prompt_again"
    """After a retry of finished work, or a rollback. A reply takes its place."""
    REPLY = "reply"
    PERMISSION = "permission"
    FAILED_CHECK = "failed_check"
    FINDINGS = "findings"


@dataclass(frozen=True)
class PendingMessage:
    """What the agent is to act on, how far that has got, and the notes that it is owed."""

    text: str
    kind: str = MessageKind.PROMPT
    sent: bool = False
    """Whether a request with it has left for the provider."""
    answered: bool = False
    """Once the model has answered it, sending it again would repeat its steps."""
    rollback_untold: bool = False
    """Whether the agent has yet to hear that its work was undone."""
    terms_untold: bool = False
    """Whether the agent has yet to hear that its terms have changed."""

    @property
    def is_the_users(self) -> bool:
        return self.kind in (MessageKind.PROMPT, MessageKind.REPLY)

    @property
    def states_the_task(self) -> bool:
        """Whether the agent is about to be given its task, for the first time or again."""
        return not self.answered and self.kind in (MessageKind.PROMPT, MessageKind.PROMPT_AGAIN)

    @property
    def has_unheard_words(self) -> bool:
        return not self.answered or self.rollback_untold or self.terms_untold
