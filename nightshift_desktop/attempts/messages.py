"""The words that an agent hears next. They are English, whatever the user's language."""

from typing import cast

from nightshift_desktop.api_types import GuidanceView
from nightshift_desktop.contract.acceptance import Result
from nightshift_desktop.contract.terms import Contract
from nightshift_desktop.contract.words import with_terms
from nightshift_desktop.evidence.words import WHAT_COUNTS
from nightshift_desktop.guidance.briefing import Briefing
from nightshift_desktop.sandbox.agents import note_for_agent
from nightshift_desktop.sandbox.sandbox import Sandbox
from nightshift_desktop.store.message import MessageKind
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.attachment_folder import with_attachments
from nightshift_desktop.tasks.commit_message import request_for_message
from nightshift_desktop.tasks.results import UNATTENDED

ROLLED_BACK = "Your earlier changes were rolled back, so the folder is as it was before you began.\n\n"
NUDGE = "Your last reply was empty. Go on with the task, or if it is finished, say what you did."
_RESUMED = "You were interrupted, and so was any subagent or background job. Do not repeat finished steps."
_NEW_TERMS = "The user has changed the terms of this task. The earlier terms no longer apply."
_IN_A_COPY = (
    "\n\nYou work in a private copy of the user's repository. Leave the original, {checkout}, alone: if the "
    "task names a path there, use the same file in your copy. Stay on this git branch. You need not commit: "
    "whatever you leave uncommitted is committed for you. Nothing can be pushed. In your answer, give paths "
    "relative to the repository, since the copy is removed afterwards."
)
_ALREADY_FAILS = "\nThis check already fails before your work: {check}"
_IN_A_PARTIAL_CLONE = (
    " The repository is a partial clone, and the copy cannot fetch, so older versions of files may be "
    "missing: `git log -p`, `git show` and `git blame` can say that they are unable to read one. Nothing is "
    "damaged, and plain `git log` works."
)


def next_message(task: Task, contract: Contract, continuation: str, is_first_turn: bool) -> str:
    """The pending message, or else a word to go on, with the notes that the agent is owed."""
    if not task.message.answered:
        text = task.message.text
    elif is_first_turn:
        text = f"{_RESUMED} {continuation}"
    else:
        text = continuation
    states_task = task.message.states_the_task
    if task.message.terms_untold and task.session_id and not states_task:
        text = f"{text}\n\n{_NEW_TERMS}"
    if states_task:
        text = with_attachments(text, task.attachments)
    if states_task and task.branch is not None:
        text += _IN_A_COPY.format(checkout=task.branch.checkout)
        text += _IN_A_PARTIAL_CLONE if task.branch.is_partial_clone else ""
    if states_task or task.message.terms_untold:
        text = with_terms(text, contract)
    if states_task and task.branch is not None and contract.acceptance:
        text += f"\n\n{WHAT_COUNTS}"
        failing = [check for check, result in task.branch.before.items() if result == Result.FAILED]
        text += "".join(_ALREADY_FAILS.format(check=check) for check in failing)
    return ROLLED_BACK + text if task.message.rollback_untold else text


def for_the_log(task: Task, message: str) -> str:
    """The next message without the standing terms, which would bury the user's own words."""
    return with_attachments(task.message.text, task.attachments) if task.message.states_the_task else message


def opening_note(task: Task, sandbox: Sandbox | None, briefing: Briefing, recent_subjects: list[str]) -> str:
    """What goes with an attempt's first message.

    With its task, an agent is told that nobody is there, what it can reach, and all that it is given.
    Later it is told only what is new, and with a reply what it can reach, as the user may have allowed more.
    """
    states_task = task.message.states_the_task
    is_reply = not task.message.answered and task.message.kind == MessageKind.REPLY
    is_new = states_task or task.session_id is None
    parts = [briefing.in_words(() if is_new else cast(list[GuidanceView], task.guidance))]
    # The commit of an update has a message of Nightshift's own.
    if task.branch is not None and (states_task or (is_reply and not task.branch.update_wanted)):
        parts.append(request_for_message(recent_subjects, is_follow_up=task.branch.has_work))
    if states_task or is_reply:
        parts.append(note_for_agent(sandbox))
    if states_task:
        parts.append(UNATTENDED)
    return "\n\n".join(filter(None, parts))
