"""The message with which a task's work lands, and the user's edit of it. Every call blocks."""

from nightshift_desktop.api_types import CommitMessageView
from nightshift_desktop.errors import BadInput
from nightshift_desktop.git.commits import commits_of, squashed
from nightshift_desktop.git.repository import Repository
from nightshift_desktop.review.decisions import with_work_on_branch
from nightshift_desktop.review.work import work_to_accept
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.branch import branch_of
from nightshift_desktop.tasks.commit_message import MAX_MESSAGE_CHARACTERS, tidied
from nightshift_desktop.text.language import tr
from nightshift_desktop.workspaces.branch.records import BranchRecords


def message_of(task: Task, repository: Repository) -> str:
    """The message of its one commit, or the one that its commits would get if they were squashed."""
    work = work_to_accept(task, repository)
    commits = squashed(work, commits_of(repository.git, work.tip, work.start))
    return tidied(commits[0].message) if commits else work.title


def view_message(records: BranchRecords, task: Task) -> CommitMessageView:
    with_work_on_branch(task)
    message = message_of(task, records.repository(task))
    return {"id": task.id, "message": message, "edited": branch_of(task).edited_message is not None}


def edit_message(records: BranchRecords, task: Task, text: str | None) -> CommitMessageView:
    """Has the work land as one commit with this message, or with None, as its own commits again."""
    with_work_on_branch(task)
    if text is not None and len(text) > MAX_MESSAGE_CHARACTERS:
        cause = tr("A commit message has at most {limit} characters.").format(limit=MAX_MESSAGE_CHARACTERS)
        raise BadInput(cause, tr("Shorten it."))
    message = None if text is None else tidied(text)
    if message == "":
        raise BadInput(tr("The commit message is empty."), tr("Write at least a subject."))
    return view_message(records, records.note(task, edited_message=message))
