"""`--review`: a fresh conversation judges the diff against the task, once."""

from collections.abc import Awaitable, Callable
from functools import partial

from nightshift_desktop.attempts.record import Record
from nightshift_desktop.attempts.task_log import TaskLog
from nightshift_desktop.contract.journal import written
from nightshift_desktop.contract.journal_entries import MessageEntry
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.runtime.threads import Threads
from nightshift_desktop.tasks.lifecycle import progress
from nightshift_desktop.tasks.results import declared_in
from nightshift_desktop.tasks.second_opinion import (
    Opinion,
    OpinionState,
    digest_of,
    opinion_in,
    question_about,
)
from nightshift_desktop.text.language import tr
from nightshift_desktop.workspaces.workspace import Workspace


async def seek_second_opinion(
    record: Record, workspace: Workspace, thread: Threads, log: TaskLog, ask: Callable[[str], Awaitable[str]]
) -> bool:
    """Whether there are findings, which are then the task's next message.

    The reviewer has no tools, so it can change nothing. Its request is the task's own, and so is held at
    peak and counts against the budget. If no opinion can be had, the work stands without one.
    """
    task = record.task
    stored = task.opinion or {}
    if stored.get("outdated"):
        diff = await thread.run(workspace.diff)
        if digest_of(diff["patch"]) == stored.get("diff_digest"):
            await record.save(progress.opinion_still_holds)
    if stored.get("state") != OpinionState.WANTED or declared_in(task.answer):
        return False
    diff = await thread.run(workspace.diff)
    if not diff["changes"]:
        return False
    entries = await thread.run(workspace.run.journal.entries)
    replies = [one.data["text"] for one in written(entries, MessageEntry) if one.data["role"] == "reply"]
    log.note("?", tr("Asking for a second opinion."))
    try:
        opinion = opinion_in(await ask(question_about(task.prompt, replies, diff["patch"])), task.model)
    except NightshiftError as error:
        opinion = Opinion(OpinionState.UNAVAILABLE, str(error), task.model)
    await record.save(partial(progress.opinion_given, opinion=opinion.about(diff["patch"])))
    return opinion.state == OpinionState.FINDINGS
