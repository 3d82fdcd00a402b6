"""The routes under /api/nightshift. With the app not running, the command line calls them directly."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from pydantic import AliasChoices, Field

from nightshift_desktop.api import evening
from nightshift_desktop.api_types import DecisionView
from nightshift_desktop.engine.service import Service
from nightshift_desktop.errors import BadInput
from nightshift_desktop.providers.presets import Wish
from nightshift_desktop.queue.order import Body, Word
from nightshift_desktop.settings.toml_file import validated
from nightshift_desktop.store.tables import Json
from nightshift_desktop.text.language import tr


class Arguments(Body):
    task_id: Word | None = Field(None, validation_alias=AliasChoices("taskId", "id"))
    before_id: Word | None = None
    date: Word | None = None
    at: Word | None = None
    provider: Word | None = None
    model: Word | None = None
    agent: Word | None = None
    cwd: Word | None = None
    command: str | None = None
    text: str | None = Field(None, validation_alias=AliasChoices("text", "prompt"))
    to: Word | None = None
    max_cost: float | None = None
    contract: Word | Json | None = None
    all: bool = False
    allow: bool = False
    yes: bool = False
    overwrite: bool = False
    task_ids: list[Word] = []
    paths: list[str] = []
    since: Word | None = None
    squash: bool = False
    again: bool = False

    @property
    def tasks(self) -> list[str]:
        return self.task_ids or [self.task]

    @property
    def task(self) -> str:
        return _required(self.task_id, "taskId")

    @property
    def run(self) -> tuple[str | None, str | None]:
        return (None, self.cwd) if self.cwd and not self.task_id else (self.task, None)


class _Wish(Body):
    preset: Word
    name: Word | None = None
    model: Word | None = None
    url: Word | None = None
    tariff: Word | None = None
    flex: bool = False
    default: bool = False


def _required(value: str | None, name: str) -> str:
    if value is None:
        raise BadInput(tr('"{name}" is missing.').format(name=name), tr("Add it to the request."))
    return value


async def _show_window(service: Service, _: Arguments) -> Json:
    return {"hasWindow": service.show_window()}


async def _accept(service: Service, given: Arguments) -> list[DecisionView]:
    if given.all:
        return await service.branches.accept_all(_required(given.cwd, "cwd"), given.squash)
    return await service.branches.accept_each(given.tasks, given.squash)


Handler = Callable[[Service, Arguments], Awaitable[Any]]

READS: dict[str, Handler] = {
    "state": lambda service, given: service.state(given.all, given.cwd),
    "task": lambda service, given: service.task(given.task),
    "steps": lambda service, given: service.steps(given.task),
    "thread": lambda service, given: service.thread(given.task),
    "tries": lambda service, given: service.branches.tries(given.task),
    "morning": lambda service, given: service.morning(),
    "report": lambda service, given: service.reports.report(given.date),
    "reports": lambda service, given: service.reports.overview(),
    "tariff": lambda service, given: service.tariff(given.at, given.provider, given.model),
    "providers": lambda service, given: service.providers.all(),
    "sessions": lambda service, given: service.sessions(given.agent),
    "brief": lambda service, given: service.brief(*given.run),
    "diff": lambda service, given: service.diff(*given.run, given.since),
    "diag": lambda service, given: service.diagnosis(),
    "doctor/keys": lambda service, given: service.tested_keys(),
    "tonight": lambda service, given: service.tonight(afresh=True),
    "routines": lambda service, given: service.routines.all(),
    "chores": lambda service, given: service.routines.chores(),
    "project": lambda service, given: service.projects.of(_required(given.cwd, "cwd")),
    "notify": lambda service, given: service.notices.addresses(),
}
_CONTROLS: dict[str, Handler] = {
    "task/cancel": lambda service, given: service.cancel(given.task),
    "task/run-now": lambda service, given: service.run_now(given.task),
    "task/retry": lambda service, given: service.retry(
        given.task, given.max_cost, given.contract, given.allow
    ),
    "task/reply": lambda service, given: service.reply(
        given.task, _required(given.text, "text"), given.max_cost
    ),
    "task/pause": lambda service, given: service.pause(given.task_id),
    "task/resume": lambda service, given: service.resume(given.task_id),
    "task/keep": lambda service, given: service.keep(given.task),
    "task/move": lambda service, given: service.move(given.task, given.before_id),
}
_ACTIONS: dict[str, Handler] = {
    "check": lambda service, given: service.check(
        _required(given.command, "command"), _required(given.cwd, "cwd")
    ),
    "rollback": lambda service, given: service.rollback(*given.run, given.to, given.yes, given.overwrite),
    "show": _show_window,
    "accept": _accept,
    "discard": lambda service, given: service.branches.discard_each(given.tasks),
    "restore": lambda service, given: service.branches.restore(given.task),
    "together": lambda service, given: service.branches.together(given.cwd, given.again, wait=True),
    "update": lambda service, given: service.branches.update(given.task),
    "leave-out": lambda service, given: service.branches.leave_out(given.task, given.paths),
    "pr": lambda service, given: service.branches.pr(given.task, given.yes),
}
WRITES = ("enqueue", "provider/add", *evening.WRITES, *_CONTROLS, *_ACTIONS)


async def answer(service: Service, route: str, given: Mapping[str, Any]) -> Any:
    await service.follow_settings()
    if route == "enqueue":
        tasks = await service.enqueue_all(given)
        app = {
            "appRunning": service.runtime is not None,
            "problems": service.problems,
            "advice": service.advice,
        }
        return {"ok": True, "taskId": tasks[0]["id"], "task": tasks[0], "tasks": tasks, **app}
    if route == "provider/add":
        wish = validated(given, _Wish, source=tr("The request"))
        return await service.providers.add(Wish(**wish.model_dump(exclude_none=True)))
    if route in evening.WRITES:
        return await evening.WRITES[route](service, given)
    arguments = validated(given, Arguments, source=tr("The request"))
    await service.branches.notice()
    if route in _CONTROLS:
        return {"ok": True, "task": await _CONTROLS[route](service, arguments)}
    return await (READS | _ACTIONS)[route](service, arguments)
