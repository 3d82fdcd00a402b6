"""A task's journal: the entries that its changes write, and what its views read back."""

import time
from collections.abc import Iterator, Mapping
from typing import Any

from sqlmodel import Session, col, select

from nightshift_desktop.api_types import MessageView
from nightshift_desktop.api_types.times import ms
from nightshift_desktop.contract.journal import Kind, terms_of
from nightshift_desktop.contract.journal_entries import EndedEntry, MessageEntry
from nightshift_desktop.store.tables import Entry, Task
from nightshift_desktop.tasks.explanations import explain
from nightshift_desktop.tasks.outcomes import Outcome
from nightshift_desktop.tasks.second_opinion import words_for_thread
from nightshift_desktop.tasks.status import FINISHED, Status
from nightshift_desktop.text.language import in_english


def entries_for(task: Task, changes: Mapping[str, Any]) -> Iterator[Entry]:
    """The entries for a task whose columns changed. The store writes them in the same transaction."""
    if "contract" in changes:
        yield terms_entry(task)
    if "contract" in changes and ("verdict" in changes or "evidence" in changes):
        # New checks have taken the place of those that ran.
        yield _entry(task, Kind.ACCEPTANCE, {"checks": [], "deliverables": [], "result": task.verdict})
    if changes.get("preflight"):
        yield _entry(task, Kind.PREFLIGHT, changes["preflight"])
    if "answers" in changes and task.answer:
        yield message_entry(task, "answer", task.answer)
    if opinion := words_for_thread(changes.get("opinion")):
        yield message_entry(task, "review", opinion)
    if "status" in changes and task.status != Status.RUNNING:
        yield status_entry(task)


def terms_entry(task: Task) -> Entry:
    contract = task.contract | {"budget": task.contract.get("budget", {}) | {"cost": task.max_cost}}
    terms = terms_of(contract, task.prompt, task.folder, task.currency, task.takes_snapshots)
    return _entry(task, Kind.TERMS, terms)


def status_entry(task: Task) -> Entry:
    with in_english():
        reason = explain(Outcome(task.outcome), task.detail) if task.outcome else ""
    ended: EndedEntry = {"status": task.status, "reason": reason}
    return _entry(task, Kind.ENDED, ended)


def message_entry(task: Task, role: str, text: str) -> Entry:
    message: MessageEntry = {"role": role, "text": text}
    return _entry(task, Kind.MESSAGE, message)


def _entry(task: Task, kind: Kind, data: Mapping[str, object]) -> Entry:
    return Entry(run_id=task.id, at=time.time(), kind=kind, data=dict(data))


def thread_of(session: Session, task: Task) -> list[MessageView]:
    """The prompt, the answers and the replies.

    An answer replaces the one just before it, unless an agent's task had finished with that one, as it has
    before an update.
    """
    kinds = col(Entry.kind).in_((Kind.MESSAGE, Kind.ENDED))
    query = select(Entry).where(Entry.run_id == task.id, kinds).order_by(col(Entry.id))
    thread: list[MessageView] = [{"role": "prompt", "text": task.prompt, "at": ms(task.created_at)}]
    has_finished = False
    for entry in session.exec(query):
        if entry.kind == Kind.ENDED:
            has_finished |= entry.data["status"] in FINISHED and task.agent != "shell"
            continue
        if entry.data["role"] == thread[-1]["role"] == "answer" and not has_finished:
            thread.pop()
        has_finished = False
        thread.append({"role": entry.data["role"], "text": entry.data["text"], "at": ms(entry.at)})
    return thread


def was_partial(session: Session, task_id: str) -> bool:
    """Whether the task's last rollback left something. Older entries tell only of conflicts."""
    rollbacks = select(Entry).where(Entry.run_id == task_id, Entry.kind == Kind.ROLLBACK)
    last = session.exec(rollbacks.order_by(col(Entry.id).desc())).first()
    return last is not None and bool(last.data.get("partial", last.data["conflicts"]))
