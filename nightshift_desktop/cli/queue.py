"""The commands that watch the queue: `list`, `show`, `wait` and `sessions`."""

from __future__ import annotations

import codecs
import os
import re
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import click

from nightshift_desktop.api import routes
from nightshift_desktop.api_types import TaskDetails
from nightshift_desktop.cli import client
from nightshift_desktop.cli.completion import folders, task_ids
from nightshift_desktop.cli.output import (
    as_json,
    say,
    show_evidence,
    show_json,
    show_task,
    warn_of_problems,
)
from nightshift_desktop.cli.terminal import full_path
from nightshift_desktop.errors import ExitCode
from nightshift_desktop.guidance.words import guidance_blocks
from nightshift_desktop.pricing.words import cost_of, saved_of, task_tokens_in_words
from nightshift_desktop.review.decision_words import kept_files_lines
from nightshift_desktop.review.morning_words import without_declaration
from nightshift_desktop.sandbox.words import denied_lines
from nightshift_desktop.system.path_spelling import real_path
from nightshift_desktop.tasks.results import summaries_in
from nightshift_desktop.tasks.second_opinion import opinion_in_words
from nightshift_desktop.text.language import tr

if TYPE_CHECKING:
    from nightshift_desktop.api_types import State, TaskView

_LOOK_AGAIN_S = 0.25
_SHOWN_BYTES = 16 * 1024
# A line of Nightshift's own. The agent's words lie between these.
_LOG_NOTE = re.compile(r"^(\d\d:\d\d:\d\d .*\n)", re.MULTILINE)
_UNDER_WAY = ("queued", "running", "paused")
_STATUSES = (*_UNDER_WAY, "blocked", "done", "failed", "cancelled")


@dataclass(frozen=True)
class TaskFilter:
    """A task must meet every condition that is given."""

    statuses: tuple[str, ...] = ()
    folder: Path | None = None
    """It works in this folder, or below it."""
    search: str = ""
    """Each of these words is in its prompt or its answer, in any letter case."""
    attention: bool = False

    def admits(self, task: TaskView) -> bool:
        if self.statuses and task["status"] not in self.statuses:
            return False
        if self.folder and not Path(task["target"]["cwd"]).is_relative_to(self.folder):
            return False
        if self.attention and not task["needsAttention"]:
            return False
        text = f"{task['prompt']}\n{task['answer'] or ''}".casefold()
        return all(word in text for word in self.search.casefold().split())


@click.command("list")
@click.option(
    "--status",
    "statuses",
    multiple=True,
    type=click.Choice(_STATUSES, case_sensitive=False),
    help="Only tasks in this state. May be given several times.",
)
@click.option("--cwd", metavar="FOLDER", shell_complete=folders, help="Only tasks in or below this folder.")
@click.option(
    "--search", metavar="WORDS", default="", help="Only tasks with these words in the prompt or answer."
)
@click.option("--attention", is_flag=True, help="Only tasks that need you.")
@click.option("--limit", "-n", type=click.IntRange(min=1), metavar="N", help="Show at most this many.")
@as_json
def list_tasks(
    as_json: bool,
    statuses: tuple[str, ...] = (),
    cwd: str | None = None,
    search: str = "",
    attention: bool = False,
    limit: int | None = None,
) -> None:
    """Show the queue and the history."""
    folder = full_path(cwd)
    wanted = TaskFilter(statuses, real_path(folder) if folder else None, search, attention)
    state = client.call(routes.state, all=True)
    everything = state["running"] + state["queue"] + state["history"]
    tasks = [task for task in everything if wanted.admits(task)][:limit]
    if as_json:
        return show_json(tasks)
    for task in tasks:
        show_task(task)
    if not everything:
        say(tr('No tasks yet. Queue one with: nightshift add "what to do"'))
    elif not tasks:
        say(tr("No task matches. `nightshift list` alone shows them all."))
    return warn_of_problems(state)


@click.command()
@click.argument("task_id", metavar="ID", shell_complete=task_ids)
@click.option("--follow", "-f", is_flag=True, help="Keep printing until it ends.")
@as_json
def show(task_id: str, follow: bool, as_json: bool) -> None:
    """Show a task, with its answer and its activity or output."""
    task = client.call(routes.task, task_id)
    log = _Log(task["log"], from_start=follow)
    while follow and task["status"] in _UNDER_WAY:
        if not as_json:
            log.show_news(is_a_scripts=task["agent"] == "shell")
        time.sleep(_LOOK_AGAIN_S)
        task = client.call(routes.task, task["id"])
    if as_json:
        activity = "".join(_Log(task["log"], from_start=False).news())
        return show_json({**task, "activity": activity, "commits": client.call(routes.commits, task["id"])})
    # With --follow, they were printed as they came.
    answers = [] if follow else _answers_of(task)
    log.show_news(is_a_scripts=task["agent"] == "shell", leaving_out=answers)
    _show_details(task)
    for answer in answers:
        say(f"\n{answer}")
    return None


def _answers_of(task: TaskDetails) -> list[str]:
    if not task["answer"] or task["agent"] == "shell":
        return []
    thread = client.call(routes.thread, task["id"])
    return [without_declaration(answer) for answer in summaries_in(thread, task["answer"])]


def _show_details(task: TaskDetails) -> None:
    show_task(task)
    show_evidence(task)
    for warning in (*task["warnings"], *denied_lines(task), *kept_files_lines(task["id"], task["keptFiles"])):
        say(warning, "yellow")
    facts = [task["target"]["cwd"], task["agent"]]
    if task["agent"] != "shell":
        facts.append(f"{task['provider']}/{task['model']}")
    say("  ·  ".join(facts), dim=True)
    if branch := task["delivery"]["branch"]:
        say(f"{branch} → {task['delivery']['base']}", dim=True)
        for commit in client.call(routes.commits, task["id"]):
            say(f"  {commit['id'][:8]}  {commit['subject']}")
    if task["update"]:
        say(task["update"]["summary"], dim=True)
    if task["requests"] or task["unpricedRequests"]:
        say(tr("Tokens: {tokens}").format(tokens=task_tokens_in_words(task)))
        saved = saved_of(task)
        say(tr("Cost: {cost}, saved {saved}").format(cost=cost_of(task), saved=saved))
    if given := guidance_blocks(task["guidance"]):
        say("\n" + tr("Given to the agent"), bold=True)
        for block in given:
            say(block.text, "yellow" if block.tone else None)
    if opinion := task["secondOpinion"]:
        say(f"\n{opinion_in_words(opinion)}", bold=True)
        say(opinion["text"])


class _Log:
    def __init__(self, path: str, from_start: bool) -> None:
        self._path, self._shown = path, False
        self._decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        self._offset = (
            0 if from_start or not os.path.exists(path) else max(0, os.path.getsize(path) - _SHOWN_BYTES)
        )

    def news(self) -> Iterator[str]:
        if os.path.exists(self._path):
            with open(self._path, "rb") as file:
                file.seek(self._offset)
                while chunk := file.read(1024**2):
                    self._offset += len(chunk)
                    yield self._decoder.decode(chunk)

    def show_news(self, is_a_scripts: bool, leaving_out: Sequence[str] = ()) -> None:
        if self._offset and not self._shown:
            say(tr("…the whole log is in {path}").format(path=self._path), dim=True)
        self._shown = True
        for text in self.news():
            say(text if is_a_scripts else _without_answers(without_declaration(text), leaving_out), nl=False)


def _without_answers(log: str, answers: Sequence[str]) -> str:
    left_out = [answer.split() for answer in answers]
    return "".join(part for part in _LOG_NOTE.split(log) if part.split() not in left_out)


@click.command()
@click.argument("task_id", metavar="[ID]", required=False, shell_complete=task_ids)
@as_json
def wait(task_id: str | None, as_json: bool) -> None:
    """Show progress until the task, or every task, ends or blocks. Exits with 1 unless all are done."""
    state = client.call(routes.state)
    warn_of_problems(state)
    if task_id:
        tasks: list[TaskView] = [client.call(routes.task, task_id)]
    else:
        troubled = [task for task in state["history"] if task["needsAttention"]]
        tasks = state["running"] + state["queue"] + troubled
    watched = {task["id"]: task for task in tasks}
    shown: dict[str, tuple[str, str | None]] = {}
    while True:
        for task in watched.values():
            if shown.get(task["id"]) != (task["status"], task["reasonCode"]) and not as_json:
                show_task(task)
            shown[task["id"]] = (task["status"], task["reasonCode"])
        if not any(_will_move(task, state) for task in watched.values()):
            break
        time.sleep(_LOOK_AGAIN_S)
        state = client.call(routes.state)
        active = {task["id"]: task for task in state["running"] + state["queue"]}
        for known in [*watched, *(() if task_id else active)]:
            if known in active or watched[known]["status"] in _UNDER_WAY:
                watched[known] = active.get(known) or client.call(routes.task, known)
    if as_json:
        show_json(next(iter(watched.values())) if task_id else list(watched.values()))
    sys.exit(ExitCode.OK if all(task["status"] == "done" for task in watched.values()) else ExitCode.FAILED)


def _will_move(task: TaskView, state: State) -> bool:
    """A task that waits, however indirectly, behind a blocked or failed one is as good as blocked."""
    under_way = {other["id"]: other for other in state["running"] + state["queue"]}
    first_in_line: TaskView | None = task
    while first_in_line and first_in_line["waitsFor"]:
        first_in_line = under_way.pop(first_in_line["waitsFor"], None)
    return task["status"] in _UNDER_WAY and first_in_line is not None


@click.command()
@click.option("--agent", help="Whose conversations.  [default: the queue's agent]")
@as_json
def sessions(agent: str | None, as_json: bool) -> None:
    """List the conversations that `add --session` can continue."""
    found = client.call(routes.sessions, agent=agent)
    if as_json:
        return show_json(found)
    for conversation in found:
        say(f"{conversation['sessionId']}  {conversation['cwd']}  {conversation['title']}".rstrip())
    return None if found else say(tr("There are no conversations yet."))
