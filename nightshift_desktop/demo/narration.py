"""Runs the demo's evening, night and morning, and prints what happens from the service's own results."""

import asyncio
import time
from collections.abc import Callable
from pathlib import Path

from nightshift_desktop.api_types import TaskView
from nightshift_desktop.demo.project import chores
from nightshift_desktop.engine.service import Service
from nightshift_desktop.errors import ExitCode
from nightshift_desktop.evidence.words import reasons_in_words
from nightshift_desktop.pricing.schedule import DAY_NAMES
from nightshift_desktop.pricing.words import countdown
from nightshift_desktop.reports.savings import render_report
from nightshift_desktop.review.morning_words import morning_headline, tally_in_words
from nightshift_desktop.tasks.labels import standing
from nightshift_desktop.tasks.status import STOPPED
from nightshift_desktop.text.language import tr

Say = Callable[[str], None]

_LOOK_AGAIN_S = 0.3


class Narrator:
    """Runs the demo's tasks and prints what happens.

    With a window, the morning's decisions are left to the user.
    """

    def __init__(self, service: Service, folder: Path, on_branches: bool, say: Say) -> None:
        self._service = service
        self._folder = str(folder)
        self._on_branches = on_branches
        self._say = say
        self._told: dict[str, str] = {}

    async def tell(self, peak_s: float) -> int:
        await self._hand_over(peak_s)
        tasks = await self._watch()
        await self._tell_morning()
        if not self._service.has_window:
            await self._answer_questions(tasks)
            tasks = await self._watch()
            await self._accept(tasks)
        await self._service.reports.publish()
        self._say("\n" + render_report(await self._service.reports.report(), "text"))
        self._say(tr("The model was scripted, so nothing was really spent."))
        return ExitCode.OK if all(task["status"] == "done" for task in tasks) else ExitCode.FAILED

    async def _hand_over(self, peak_s: float) -> None:
        edges = (time.strftime("%H:%M:%S", time.gmtime(time.time() + offset)) for offset in (-3600, peak_s))
        peak = {"timezone": "UTC", "peak": ["-".join(edges)], "days": list(DAY_NAMES), "holidays": ""}
        await self._service.save_settings({("tariffs", "deepseek", key): one for key, one in peak.items()})
        place = {"target": {"cwd": self._folder}, "delivery": "branch" if self._on_branches else "in-place"}
        for chore in chores():
            await self._service.enqueue({"prompt": chore.prompt, "check": [chore.check], **place})

    async def _watch(self) -> list[TaskView]:
        """Says each change until nothing more will run."""
        while True:
            state = await self._service.state()
            tasks = state["history"] + state["running"] + state["queue"]
            tasks.sort(key=lambda task: task["createdAt"])
            lines = {task["id"]: f"{standing(task)}: {task['title']}" for task in tasks}
            if state["window"] == "peak":
                lines["window"] = countdown(state, time.time())
            for key, line in lines.items():
                if self._told.get(key) != line:
                    self._say(f"  {line}")
            self._told = lines
            if all(task["status"] in STOPPED or task["waitsFor"] for task in tasks):
                return tasks
            await asyncio.sleep(_LOOK_AGAIN_S)

    async def _tell_morning(self) -> None:
        morning = await self._service.morning()
        self._say("\n" + tr("In the morning: {headline}").format(headline=morning_headline(morning)))
        for task in morning["tasks"]:
            self._say(f"\n{task['title']}: {standing(task)}")
            reasons = reasons_in_words(task["evidence"])
            for line in filter(None, (task["reason"], *reasons, task["answer"], _where_the_work_is(task))):
                self._say(f"  {line}")
            for refusal in (await self._service.brief(task["id"]))["refused"]:
                self._say("  " + tr("Refused: {action}").format(**refusal))
                self._say(f"    {refusal['reason']}")

    async def _answer_questions(self, tasks: list[TaskView]) -> None:
        reply = tr("For gardeners.")
        for task in tasks:
            if task["result"] == "question":
                self._say(f'\n$ nightshift reply {task["id"]} "{reply}"')
                await self._service.reply(task["id"], reply)

    async def _accept(self, tasks: list[TaskView]) -> None:
        branches = self._service.branches
        if self._on_branches:
            self._say("\n$ nightshift accept --all")
            decisions = await branches.accept_all(self._folder)
            landed = sum(decision["ok"] for decision in decisions)
            self._say("  " + tr("{count} merge cleanly and pass together.").format(count=landed))
        else:
            task_ids = [task["id"] for task in tasks]
            self._say(f"\n$ nightshift accept {' '.join(task_ids)}")
            decisions = await branches.accept_each(task_ids)
        for decision in decisions:
            outcome = decision["reason"] or standing(await self._service.task(decision["id"]))
            self._say(f"  {outcome}: {decision['title']}")


def _where_the_work_is(task: TaskView) -> str:
    if not task["changes"] or not task["changes"]["files"]:
        return ""
    return f"{tally_in_words(task['changes'])}  {task['delivery']['branch'] or ''}".rstrip()
