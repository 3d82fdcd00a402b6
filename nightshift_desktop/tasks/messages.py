"""What kind of message an agent is to hear next."""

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


WRITTEN_BY_USER = frozenset({MessageKind.PROMPT, MessageKind.REPLY})
STATES_THE_TASK = frozenset({MessageKind.PROMPT, MessageKind.PROMPT_AGAIN})

ROLLED_BACK = "Your earlier changes were rolled back, so the folder is as it was before you began.\n\n"
