"""The routes under /api/nightshift, each declared once, as a function of the service.

The server, the checking of a request and the commands' client all read these declarations. A parameter
is a field of the request, in camelCase, and `**fields` takes any further fields as they were sent.
Quick commands import this module, so it imports nothing heavy at run time.
"""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Concatenate, Generic, ParamSpec, TypeVar

from nightshift_desktop.errors import BadInput
from nightshift_desktop.text.language import tr

if TYPE_CHECKING:
    from nightshift_desktop import api_types as types
    from nightshift_desktop.engine.service import Service
    from nightshift_desktop.queue.order import Word

P = ParamSpec("P")
R = TypeVar("R")


@dataclass(frozen=True)
class Route(Generic[P, R]):
    method: str
    path: str
    handler: Callable[Concatenate[Service, P], Awaitable[R]]


ROUTES: list[Route[..., Any]] = []


def _route(
    method: str, path: str
) -> Callable[[Callable[Concatenate[Service, P], Awaitable[R]]], Route[P, R]]:
    def declare(handler: Callable[Concatenate[Service, P], Awaitable[R]]) -> Route[P, R]:
        route = Route(method, path, handler)
        ROUTES.append(route)
        return route

    return declare


def field_name(parameter: str) -> str:
    """A parameter's name in a request."""
    first, *rest = parameter.split("_")
    return first + "".join(word.capitalize() for word in rest)


def _required(value: str | None, name: str) -> str:
    if value is None:
        raise BadInput(tr('"{name}" is missing.').format(name=name), tr("Add it to the request."))
    return value


def _task_or_folder(task_id: str | None, cwd: str | None) -> tuple[str | None, str | None]:
    if cwd and not task_id:
        return None, cwd
    return _required(task_id, "taskId"), None


def _one_or_many(task_id: str | None, task_ids: list[str] | None) -> list[str]:
    return task_ids or [_required(task_id, "taskId")]


# The queue


@_route("POST", "enqueue")
async def enqueue(service: Service, /, **fields: Any) -> types.Enqueued:
    tasks = await service.enqueue_all(fields)
    return {
        "ok": True,
        "taskId": tasks[0]["id"],
        "task": tasks[0],
        "tasks": tasks,
        "appRunning": service.runtime is not None,
        "problems": service.problems,
        "advice": service.advice,
    }


@_route("POST", "task/edit")
async def edit(service: Service, /, task_id: Word, **fields: Any) -> types.Edited:
    return {"ok": True, "task": await service.amend(task_id, fields)}


@_route("GET", "state")
async def state(service: Service, all: bool = False, cwd: Word | None = None) -> types.State:
    return await service.state(all, cwd)


@_route("GET", "task")
async def task(service: Service, task_id: Word) -> types.TaskDetails:
    return await service.task(task_id)


@_route("GET", "steps")
async def steps(service: Service, task_id: Word) -> list[types.ActivityStep]:
    return await service.steps(task_id)


@_route("GET", "thread")
async def thread(service: Service, task_id: Word) -> list[types.MessageView]:
    return await service.thread(task_id)


@_route("GET", "sessions")
async def sessions(service: Service, agent: Word | None = None) -> list[types.Conversation]:
    return await service.sessions(agent)


@_route("GET", "tonight")
async def tonight(service: Service) -> types.Tonight:
    return await service.tonight(afresh=True)


# Controlling a task


@_route("POST", "task/cancel")
async def cancel(service: Service, task_id: Word) -> types.Controlled:
    return {"ok": True, "task": await service.cancel(task_id)}


@_route("POST", "task/run-now")
async def run_now(service: Service, task_id: Word) -> types.Controlled:
    return {"ok": True, "task": await service.run_now(task_id)}


@_route("POST", "task/retry")
async def retry(
    service: Service,
    task_id: Word,
    max_cost: float | None = None,
    contract: Word | dict[str, Any] | None = None,
    allow: bool = False,
) -> types.Controlled:
    return {"ok": True, "task": await service.retry(task_id, max_cost, contract, allow)}


@_route("POST", "task/reply")
async def reply(
    service: Service, task_id: Word, text: str, max_cost: float | None = None, remember: bool = False
) -> types.Controlled:
    return {"ok": True, "task": await service.reply(task_id, text, max_cost, remember)}


@_route("POST", "task/pause")
async def pause(service: Service, task_id: Word | None = None) -> types.Controlled:
    return {"ok": True, "task": await service.pause(task_id)}


@_route("POST", "task/resume")
async def resume(service: Service, task_id: Word | None = None) -> types.Controlled:
    return {"ok": True, "task": await service.resume(task_id)}


@_route("POST", "task/keep")
async def keep(service: Service, task_id: Word) -> types.Controlled:
    return {"ok": True, "task": await service.keep(task_id)}


@_route("POST", "task/move")
async def move(service: Service, task_id: Word, before_id: Word | None = None) -> types.Controlled:
    return {"ok": True, "task": await service.move(task_id, before_id)}


# Reviewing


@_route("GET", "morning")
async def morning(service: Service) -> types.Morning:
    return await service.morning()


@_route("GET", "tries")
async def tries(service: Service, task_id: Word) -> list[types.TaskView]:
    return await service.branches.tries(task_id)


@_route("GET", "brief")
async def brief(service: Service, task_id: Word | None = None, cwd: Word | None = None) -> types.Brief:
    return await service.brief(*_task_or_folder(task_id, cwd))


@_route("GET", "diff")
async def diff(
    service: Service, task_id: Word | None = None, cwd: Word | None = None, since: Word | None = None
) -> types.DiffView:
    return await service.diff(*_task_or_folder(task_id, cwd), since)


@_route("GET", "lines")
async def lines(service: Service, task_id: Word, path: str, start: int = 1, count: int = 100) -> list[str]:
    return await service.branches.lines(task_id, path, start, count)


@_route("GET", "commits")
async def commits(service: Service, task_id: Word) -> list[types.CommitView]:
    return await service.branches.commits(task_id)


@_route("POST", "rollback")
async def rollback(
    service: Service,
    task_id: Word | None = None,
    cwd: Word | None = None,
    to: Word | None = None,
    yes: bool = False,
    overwrite: bool = False,
) -> types.RollbackPlan:
    return await service.rollback(*_task_or_folder(task_id, cwd), to, yes, overwrite)


@_route("POST", "together")
async def together(
    service: Service, cwd: Word | None = None, again: bool = False
) -> list[types.TogetherView]:
    return await service.branches.together(cwd, again, wait=True)


@_route("POST", "accept")
async def accept(
    service: Service,
    task_id: Word | None = None,
    task_ids: list[Word] | None = None,
    all: bool = False,
    cwd: Word | None = None,
    squash: bool = False,
    force: bool = False,
    dry_run: bool = False,
) -> list[types.DecisionView]:
    if all and force:
        raise BadInput(tr("--force cannot be used with --all."), tr("Name the tasks to accept."))
    if all:
        return await service.branches.accept_all(_required(cwd, "cwd"), squash, dry_run)
    return await service.branches.accept_each(_one_or_many(task_id, task_ids), squash, force, dry_run)


@_route("POST", "undo")
async def undo(
    service: Service, task_id: Word | None = None, task_ids: list[Word] | None = None, dry_run: bool = False
) -> list[types.DecisionView]:
    return await service.branches.undo(_one_or_many(task_id, task_ids), dry_run)


@_route("POST", "discard")
async def discard(
    service: Service, task_id: Word | None = None, task_ids: list[Word] | None = None, dry_run: bool = False
) -> list[types.DecisionView]:
    return await service.branches.discard_each(_one_or_many(task_id, task_ids), dry_run)


@_route("POST", "restore")
async def restore(service: Service, task_id: Word) -> types.DecisionView:
    return await service.branches.restore(task_id)


@_route("POST", "update")
async def update(service: Service, task_id: Word) -> types.TaskDetails:
    return await service.branches.update(task_id)


@_route("POST", "add-kept-files")
async def add_kept_files(
    service: Service, task_id: Word, paths: list[str] | None = None
) -> types.TaskDetails:
    return await service.kept_files.add(task_id, paths or [])


@_route("POST", "save-kept-files")
async def save_kept_files(
    service: Service, task_id: Word, folder: str, paths: list[str] | None = None
) -> types.TaskDetails:
    return await service.kept_files.save(task_id, folder, paths or [])


@_route("POST", "leave-out")
async def leave_out(service: Service, task_id: Word, paths: list[str] | None = None) -> types.TaskDetails:
    return await service.branches.leave_out(task_id, paths or [])


@_route("POST", "pr")
async def pr(
    service: Service,
    task_id: Word | None = None,
    yes: bool = False,
    fingerprint: Word | None = None,
    all: bool = False,
    cwd: Word | None = None,
    base: Word | None = None,
    title: str | None = None,
    body: str | None = None,
) -> types.PullRequestView:
    if all:
        return await service.branches.pr_all(_required(cwd, "cwd"), base, yes, fingerprint, title, body)
    return await service.branches.pr(_required(task_id, "taskId"), yes, fingerprint, title, body)


@_route("POST", "try")
async def try_work(
    service: Service,
    task_id: Word | None = None,
    all: bool = False,
    cwd: Word | None = None,
    base: Word | None = None,
    variables: dict[str, str] | None = None,
) -> types.TryView:
    if all:
        return await service.branches.try_all(_required(cwd, "cwd"), base, variables)
    return await service.branches.try_task(_required(task_id, "taskId"), variables)


@_route("POST", "try/done")
async def done_trying(service: Service, task_id: Word) -> types.TaskDetails:
    return await service.branches.take_corrections(task_id)


@_route("GET", "message")
async def commit_message(service: Service, task_id: Word) -> types.CommitMessageView:
    return await service.branches.commit_message(task_id)


@_route("POST", "message")
async def edit_commit_message(
    service: Service, task_id: Word, text: str | None = None
) -> types.CommitMessageView:
    return await service.branches.edit_commit_message(task_id, text)


# Routines


@_route("GET", "routines")
async def routines(service: Service) -> list[types.RoutineView]:
    return await service.routines.all()


@_route("GET", "chores")
async def chores(service: Service) -> list[types.ChoreView]:
    return await service.routines.chores()


@_route("POST", "routine/edit")
async def edit_routine(service: Service, /, id: Word, **fields: Any) -> list[types.RoutineView]:
    return await service.routines.edit(id, fields)


@_route("POST", "routine/pause")
async def pause_routine(service: Service, id: Word) -> list[types.RoutineView]:
    return await service.routines.set_paused(id, True)


@_route("POST", "routine/resume")
async def resume_routine(service: Service, id: Word) -> list[types.RoutineView]:
    return await service.routines.set_paused(id, False)


@_route("POST", "routine/remove")
async def remove_routine(service: Service, id: Word) -> list[types.RoutineView]:
    return await service.routines.remove(id)


# Projects and their contracts


@_route("GET", "project")
async def project(service: Service, cwd: Word) -> types.ProjectView:
    return await service.projects.of(cwd)


@_route("GET", "sandbox")
async def sandbox(service: Service) -> types.SandboxView:
    return await service.sandbox.status()


@_route("POST", "sandbox/agree")
async def agree_to_sandbox(service: Service, revoke: bool = False) -> types.SandboxView:
    return await service.sandbox.agree(revoke)


@_route("POST", "allow")
async def allow(
    service: Service, things: list[str], cwd: Word, write: bool = False, revoke: bool = False
) -> types.OpeningsView:
    return await service.sandbox.allow(things, cwd, write, revoke)


@_route("POST", "task/allow")
async def allow_denied(service: Service, task_id: Word) -> types.TaskDetails:
    await service.sandbox.allow_denied(task_id)
    return await service.retry(task_id, allow=True)


@_route("GET", "trust")
async def trust_of(service: Service, cwd: Word) -> types.TrustView:
    return await service.trust.of(cwd)


@_route("POST", "trust")
async def trust(
    service: Service, cwd: Word, revoke: bool = False, seen: list[str] | None = None
) -> types.TrustView:
    return await (service.trust.revoke(cwd) if revoke else service.trust.grant(cwd, seen))


@_route("GET", "notes")
async def notes(service: Service, cwd: Word) -> types.NotesView:
    return await service.notes.of(cwd)


@_route("POST", "note/add")
async def add_note(service: Service, cwd: Word, text: str) -> types.NotesView:
    return await service.notes.add(cwd, text)


@_route("POST", "note/remove")
async def remove_note(service: Service, cwd: Word, number: int) -> types.NotesView:
    return await service.notes.remove(cwd, number)


@_route("POST", "project/save")
async def save_project(
    service: Service,
    cwd: Word,
    check: list[Word] | None = None,
    max_cost: float | None = None,
    delivery: Word | None = None,
) -> types.ProjectView:
    return await service.projects.save(cwd, check or [], max_cost, delivery)


@_route("POST", "check")
async def check(service: Service, command: str, cwd: Word) -> types.VerdictView:
    return await service.check(command, cwd)


# Notices


@_route("GET", "notify")
async def addresses(service: Service) -> list[types.AddressView]:
    return await service.notices.addresses()


@_route("POST", "notify/add")
async def add_address(service: Service, url: Word) -> list[types.AddressView]:
    return await service.notices.add(url)


@_route("POST", "notify/remove")
async def remove_address(service: Service, id: Word) -> list[types.AddressView]:
    return await service.notices.remove(id)


@_route("POST", "notify/test")
async def test_addresses(service: Service) -> list[types.AddressView]:
    return await service.notices.test()


# Providers and money


@_route("GET", "providers")
async def providers(service: Service) -> list[types.ProviderChoice]:
    return await service.providers.all()


@_route("POST", "provider/add")
async def add_provider(
    service: Service,
    preset: Word,
    name: Word | None = None,
    model: Word | None = None,
    url: Word | None = None,
    tariff: Word | None = None,
    flex: bool = False,
    default: bool = False,
) -> types.ProviderChoice:
    from nightshift_desktop.providers.presets import NewProvider

    new = NewProvider(preset, name or "", model or "", url or "", tariff or "", flex, default)
    return await service.providers.add(new)


@_route("GET", "tariff")
async def tariff(
    service: Service, at: Word | None = None, provider: Word | None = None, model: Word | None = None
) -> types.TariffView:
    return await service.tariff(at, provider, model)


@_route("GET", "report")
async def report(service: Service, date: Word | None = None) -> types.ReportView:
    return await service.reports.report(date)


@_route("GET", "reports")
async def reports(service: Service) -> types.ReportsOverview:
    return await service.reports.overview()


# The app


@_route("GET", "diag")
async def diagnosis(service: Service) -> types.Diagnosis:
    return await service.diagnosis()


@_route("GET", "doctor/keys")
async def tested_keys(service: Service) -> list[types.FindingView]:
    return await service.tested_keys()


@_route("POST", "show")
async def show_window(service: Service) -> dict[str, bool]:
    return {"hasWindow": service.show_window()}
