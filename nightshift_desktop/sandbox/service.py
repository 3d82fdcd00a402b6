"""The commands `sandbox`, `sandbox agree` and `allow`."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from nightshift_desktop.api_types import OpeningsView, SandboxView
from nightshift_desktop.errors import BadInput, WrongState
from nightshift_desktop.runtime import threads
from nightshift_desktop.runtime.events import Events, Topic
from nightshift_desktop.sandbox.enforcement import find_enforcement
from nightshift_desktop.sandbox.openings import openings_of, project_of
from nightshift_desktop.settings.config_file import ConfigFile
from nightshift_desktop.settings.sandbox import Openings
from nightshift_desktop.tasks.lifecycle.orders import require
from nightshift_desktop.tasks.state import TaskState
from nightshift_desktop.tasks.status import Control
from nightshift_desktop.tasks.store import TaskStore
from nightshift_desktop.text.language import tr


@dataclass(frozen=True)
class SandboxService:
    """Says what this computer enforces, and stores what the user agrees to and allows in config.toml."""

    _config: ConfigFile
    _store: TaskStore
    _events: Events

    async def status(self) -> SandboxView:
        """Proves the sandbox afresh, by running a command in it."""
        enforcement = await threads.folders.run(find_enforcement, afresh=True)
        settings = self._config.settings.sandbox
        return {
            "enabled": settings.enabled,
            "kind": enforcement.kind,
            "problem": enforcement.problem,
            "missing": [
                {"protection": one.value, "risk": one.risk(), "agreed": one in settings.agreed}
                for one in enforcement.missing
            ],
            "needsAgreement": settings.enabled and bool(enforcement.unagreed(settings)),
            "opened": [
                _view(None, settings),
                *(_view(project, opened) for project, opened in settings.projects.items()),
            ],
        }

    async def agree(self, revoke: bool = False) -> SandboxView:
        """Agrees to run without what is missing now, and no more."""
        enforcement = await threads.folders.run(find_enforcement, afresh=True)
        agreed = [] if revoke else [one.value for one in enforcement.missing]
        await threads.writing.run(self._config.save, {("sandbox", "agreed"): agreed or None})
        self._events.emit(Topic.SETTINGS)
        return await self.status()

    async def allow(
        self, things: Sequence[str], cwd: str, write: bool = False, revoke: bool = False
    ) -> OpeningsView:
        """Opens hosts, local ports and full paths for the project that holds `cwd`, or closes them again."""
        view = await threads.writing.run(self._change, things, Path(cwd), write, revoke)
        self._events.emit(Topic.SETTINGS)
        return view

    async def allow_denied(self, task_id: str) -> OpeningsView:
        """Opens, for a task's whole project, what its sandbox refused."""
        task = await threads.reading.run(self._store.get, task_id)
        require(TaskState.of(task), Control.RETRY)
        if not task.denied:
            raise WrongState(tr("The sandbox has not refused this task anything that can be allowed."))
        return await self.allow(task.denied, task.folder)

    def _change(self, things: Sequence[str], folder: Path, write: bool, revoke: bool) -> OpeningsView:
        if not folder.is_absolute() or not (revoke or folder.is_dir()):
            raise BadInput(
                tr("The folder {path} does not exist.").format(path=folder),
                tr("Make sure that the folder exists."),
            )
        self._config.refresh()
        project = project_of(folder)
        before = self._config.settings.sandbox.projects.get(str(project), Openings())
        if revoke:
            after = before.without(openings_of(things, True).joined(openings_of(things, False)))
            if after == before:
                raise BadInput(tr("That is not allowed in this project."), tr("See `nightshift sandbox`."))
        else:
            after = before.joined(*(_opening(thing, project, write) for thing in things))
        table = after.model_dump(mode="json", exclude_defaults=True)
        self._config.save({("sandbox", "projects", str(project)): table or None})
        return _view(str(project), after)


def _opening(thing: str, project: Path, write: bool) -> Openings:
    if not os.path.isabs(thing):
        return openings_of([thing], write)
    if not os.path.exists(thing):
        raise BadInput(tr("{path} does not exist.").format(path=thing), tr("Correct the path."))
    # What is in the project can be read already.
    return openings_of([thing], write or Path(os.path.realpath(thing)).is_relative_to(project))


def _view(project: str | None, opened: Openings) -> OpeningsView:
    return {
        "project": project,
        "hosts": list(opened.hosts),
        "ports": list(opened.ports),
        "read": list(opened.read),
        "write": list(opened.write),
    }
