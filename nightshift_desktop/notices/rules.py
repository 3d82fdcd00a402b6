"""Decides which events are worth a notice away from the desk, and words them. No code goes into one."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from nightshift_desktop.agents.catalog import Agents
from nightshift_desktop.api_types import TaskView
from nightshift_desktop.errors import NotFound
from nightshift_desktop.notices.sender import Notice
from nightshift_desktop.notices.service import Notices
from nightshift_desktop.queue.views.overview import Overview
from nightshift_desktop.review.inbox import morning_of
from nightshift_desktop.review.morning_words import morning_headline
from nightshift_desktop.routines.queries import find_routine
from nightshift_desktop.runtime import threads
from nightshift_desktop.runtime.background_jobs import BackgroundJobs
from nightshift_desktop.runtime.events import Event, Topic
from nightshift_desktop.tasks.labels import standing
from nightshift_desktop.tasks.provider_words import outage_in_brief
from nightshift_desktop.tasks.results import TaskResult
from nightshift_desktop.text.language import tr

_TITLES_LISTED = 10

_Wording = Callable[[str], Notice | None]


@dataclass
class NoticeRules:
    """Turns the running app's events into notices, which it sends in the background."""

    _notices: Notices
    _overview: Overview
    _agents: Agents
    _jobs: BackgroundJobs

    def hear(self, event: Event) -> None:
        wordings: dict[Topic, _Wording] = {
            Topic.REPORT: self._summary,
            Topic.ATTENTION: self._question,
            Topic.PROVIDER: self._outage,
            Topic.ROUTINE: self._paused_routine,
        }
        if event.topic in wordings and event.subject:
            self._jobs.start("notice", self._announce(wordings[event.topic], event.subject))

    async def _announce(self, wording: _Wording, subject: str) -> None:
        # What has gone again before it could be read needs no notice.
        with suppress(NotFound):
            if await self._notices.addresses() and (notice := await threads.reading.run(wording, subject)):
                await self._notices.send(notice)

    def _summary(self, date: str) -> Notice:
        morning = morning_of(self._overview, [])
        tasks = morning["tasks"]
        lines = [f"{self._title(task)} ({standing(task)})" for task in tasks[:_TITLES_LISTED]]
        if len(tasks) > _TITLES_LISTED:
            lines.append(tr("and {count} more").format(count=len(tasks) - _TITLES_LISTED))
        body = "\n".join(lines) or tr("The queue has run, and nothing needs you.")
        return Notice(f"Nightshift: {morning_headline(morning)}", body)

    def _question(self, task_id: str) -> Notice | None:
        """The notice for a task's question. It leaves out the question, which may quote code."""
        task = self._overview.task(task_id)
        if task["result"] != TaskResult.QUESTION:
            return None
        return Notice(tr("Nightshift: a task has a question"), self._title(task))

    def _outage(self, provider: str) -> Notice | None:
        for one in self._overview.state(history=0)["providers"]:
            if one["provider"] == provider and one["outage"]:
                return Notice(tr("Nightshift: tasks are waiting"), outage_in_brief(one["outage"]))
        return None

    def _paused_routine(self, routine_id: str) -> Notice:
        with self._overview.look() as views:
            last_run = find_routine(views.session, routine_id).last_task_id
        title = self._title(self._overview.task(last_run or ""))
        return Notice(tr("Nightshift: a routine was paused after three failed runs"), title)

    def _title(self, task: TaskView) -> str:
        if not self._agents.converses(task["agent"]):
            return tr("Shell task {id}").format(id=task["id"])
        # In a chat, "@everyone" or "<!channel>" in a title would wake a whole team.
        return re.sub(r"@|<(?=[!#])", "\\g<0>\u200b", task["title"])
