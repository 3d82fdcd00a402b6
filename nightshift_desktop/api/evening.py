"""The routes that edit tasks, and change routines, projects and notices. Each has a body of its own."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any, TypeVar

from nightshift_desktop.engine.service import Service
from nightshift_desktop.queue.order import Body, Word
from nightshift_desktop.settings.toml_file import validated
from nightshift_desktop.text.language import tr

Handler = Callable[[Service, Mapping[str, Any]], Awaitable[Any]]
_Given = TypeVar("_Given", bound=Body)


class _Named(Body):
    id: Word


class _Address(Body):
    url: Word


class _Terms(Body):
    cwd: Word
    check: list[Word] = []
    max_cost: float | None = None
    delivery: Word | None = None


def _taking(body: type[_Given], work: Callable[[Service, _Given], Awaitable[Any]]) -> Handler:
    return lambda service, given: work(service, validated(given, body, source=tr("The request")))


async def _edit_routine(service: Service, given: Mapping[str, Any]) -> Any:
    """All but `id` are fields of an order, and are checked as such."""
    changes = dict(given)
    named = validated({"id": changes.pop("id", None)}, _Named, source=tr("The request"))
    return await service.routines.edit(named.id, changes)


async def _edit_task(service: Service, given: Mapping[str, Any]) -> Any:
    changes = dict(given)
    task_id = changes.pop("taskId", None) or changes.pop("id", None)
    named = validated({"id": task_id}, _Named, source=tr("The request"))
    return {"ok": True, "task": await service.amend(named.id, changes)}


WRITES: dict[str, Handler] = {
    "task/edit": _edit_task,
    "routine/edit": _edit_routine,
    "routine/pause": _taking(_Named, lambda service, given: service.routines.set_paused(given.id, True)),
    "routine/resume": _taking(_Named, lambda service, given: service.routines.set_paused(given.id, False)),
    "routine/remove": _taking(_Named, lambda service, given: service.routines.remove(given.id)),
    "project/save": _taking(
        _Terms,
        lambda service, given: service.projects.save(given.cwd, given.check, given.max_cost, given.delivery),
    ),
    "notify/add": _taking(_Address, lambda service, given: service.notices.add(given.url)),
    "notify/remove": _taking(_Named, lambda service, given: service.notices.remove(given.id)),
    "notify/test": _taking(Body, lambda service, _: service.notices.test()),
}
