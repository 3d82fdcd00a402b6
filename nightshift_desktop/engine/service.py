"""The one facade that the window, the API and the command line all call, on the engine's loop.

Parts that need the guard's parser or the snapshot store are imported when first used, to keep an
idle Nightshift small.
"""

import asyncio
import importlib
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sqlmodel import col, select

from nightshift_desktop.engine.controls import Controls
from nightshift_desktop.engine.core import Core
from nightshift_desktop.engine.events import Topic
from nightshift_desktop.engine.folder_runs import open_run_at
from nightshift_desktop.engine.folders import existing_folder
from nightshift_desktop.engine.intake import LAST_FOLDER, Order, draft_task, given_contract, store_task
from nightshift_desktop.engine.reporting import Reporting
from nightshift_desktop.engine.views import HISTORY_SHOWN, Views, held_json, open_run_json, tariff_json
from nightshift_desktop.errors import NightshiftError, NotFound
from nightshift_desktop.gate.calls import Act, Call
from nightshift_desktop.home import Home
from nightshift_desktop.language import tr
from nightshift_desktop.settings.toml_file import validated
from nightshift_desktop.store.queries import find_task
from nightshift_desktop.store.tables import Json, Task
from nightshift_desktop.tasks.states import Status
from nightshift_desktop.tasks.typed_time import parse_moment

if TYPE_CHECKING:
    from nightshift_desktop.engine.review import Review
    from nightshift_desktop.engine.runtime import Runtime

_STOPPING_TAKES_S = 15
_LOOK_AHEAD_AFTER_S = 0.2
_RECENT_FOLDERS = 10


class Service:
    def __init__(self, home: Home) -> None:
        self.core = Core(home)
        self.reports = Reporting(self.core)
        self.runtime: Runtime | None = None
        self.has_window = False
        self._controls = Controls(self.core)
        self._looking_ahead = asyncio.Lock()

    async def state(self, everything: bool = False, cwd: str | None = None) -> Json:
        def look() -> Json:
            with self.core.database.reading() as session:
                state = Views(self.core, session).state(None if everything else HISTORY_SHOWN)
            run = open_run_at(self.core, Path(cwd)) if cwd else None
            return state | {"run": open_run_json(self.core, run) if run else None}

        return await asyncio.to_thread(look)

    async def task(self, task_id: str) -> Json:
        with self.core.database.reading() as session:
            return Views(self.core, session).task_in_full(find_task(session, task_id))

    async def tariff(self, at: str | None = None, provider: str | None = None) -> Json:
        moment = parse_moment(at, time.time()) if at else None
        return tariff_json(self.core, self.core.settings.provider(provider), moment)

    async def preview_tariff(self, changes: Mapping[tuple[str, ...], Any], provider: str) -> Json:
        """As it would be after `save_settings(changes)`. Nothing is written."""
        _, settings = self.core.config.edited(changes)
        return tariff_json(self.core, settings.provider(provider), currency=settings.currency)

    async def recent_folders(self) -> list[str]:
        """The one last used comes first."""
        with self.core.database.reading() as session:
            used = session.exec(select(Task.folder).order_by(col(Task.position).desc()).limit(200)).all()
        folders = dict.fromkeys([self.core.database.mark(LAST_FOLDER), *used])
        own = self.core.home.work.resolve()
        chosen = [one for one in folders if one and Path(one).parent != own and Path(one).is_dir()]
        return chosen[:_RECENT_FOLDERS]

    async def sessions(self, agent: str | None = None) -> list[Json]:
        from nightshift_desktop.engine.conversations import conversations

        return await conversations(self.core, agent)

    async def enqueue(self, order: Mapping[str, Any]) -> Json:
        task = await self._drafted(order)
        store_task(self.core, task)
        self.core.events.emit(Topic.TASK, task.id)
        return await self._looked_ahead(task)

    async def edit(self, task_id: str, order: Mapping[str, Any]) -> Json:
        draft = await self._drafted(order)
        Path(draft.folder).mkdir(parents=True, exist_ok=True)
        return await self._looked_ahead(self._controls.edit(task_id, draft))

    async def withdraw(self, task_id: str) -> None:
        self._controls.withdraw(task_id)

    async def move(self, task_id: str, before_id: str | None = None) -> Json:
        return await self.task(self._controls.move(task_id, before_id).id)

    async def run_now(self, task_id: str) -> Json:
        task = self._controls.run_now(task_id)
        if self.runtime:
            self.runtime.drain()
        return await self.task(task.id)

    async def retry(
        self,
        task_id: str,
        max_cost: float | None = None,
        contract: str | Json | None = None,
        allow: bool = False,
    ) -> Json:
        terms = None if contract is None else given_contract(contract)
        return await self.task(self._controls.retry(task_id, max_cost, terms, allow).id)

    async def reply(self, task_id: str, text: str, max_cost: float | None = None) -> Json:
        return await self.task(self._controls.reply(task_id, text, max_cost).id)

    async def keep(self, task_id: str) -> Json:
        return await self.task(self._controls.keep(task_id).id)

    async def cancel(self, task_id: str) -> Json:
        """Also rejects a held request. Returns once the task's processes are gone."""
        if call := self._held(task_id):
            return self._decide(call, Act.REFUSE)
        task = self._controls.cancel(task_id)
        if attempt := self.core.live.attempts.get(task.id):
            await asyncio.wait([attempt.finished], timeout=_STOPPING_TAKES_S)
        return await self.task(task.id)

    async def pause(self, task_id: str | None = None) -> Json:
        if task_id is None:
            self._controls.pause_queue()
            return {"paused": True}
        call = self._held(task_id)
        if call and not call.task_id:
            return self._decide(call, Act.HOLD)
        return await self.task(self._controls.pause((call and call.task_id) or task_id).id)

    async def resume(self, task_id: str | None = None) -> Json:
        if task_id is None:
            self._controls.resume_queue()
            return {"paused": False}
        call = self._held(task_id)
        if call and not call.task_id:
            return self._decide(call, Act.SEND)
        return await self.task(self._controls.resume((call and call.task_id) or task_id).id)

    async def check(self, command: str, cwd: str) -> Json:
        from nightshift_desktop.engine.review import verdict_on

        return await asyncio.to_thread(verdict_on, self.core, command, existing_folder(cwd))

    async def brief(self, run_id: str | None, cwd: str | None = None, close: bool = False) -> Json:
        return await asyncio.to_thread(lambda: self._review(run_id, cwd).brief(close))

    async def diff(self, run_id: str | None, cwd: str | None = None) -> Json:
        return await asyncio.to_thread(lambda: self._review(run_id, cwd).diff())

    async def rollback(
        self,
        run_id: str | None,
        cwd: str | None = None,
        to: str | None = None,
        yes: bool = False,
        overwrite: bool = False,
    ) -> Json:
        plan = await asyncio.to_thread(lambda: self._review(run_id, cwd).rollback(to, yes, overwrite))
        if yes:
            self.core.events.emit(Topic.TASK, plan["id"])
        return plan

    async def save_settings(self, changes: Mapping[tuple[str, ...], Any]) -> None:
        self.core.config.save(changes)
        self.core.events.emit(Topic.SETTINGS)

    def _review(self, run_id: str | None, cwd: str | None) -> "Review":
        from nightshift_desktop.engine.review import Review

        return Review(self.core, run_id, existing_folder(cwd) if cwd and not run_id else None)

    async def _drafted(self, order: Mapping[str, Any]) -> Task:
        return await draft_task(self.core, validated(order, Order, source=tr("The task's options")))

    async def _looked_ahead(self, task: Task) -> Json:
        if self.runtime:
            self.core.spawn(self._look_ahead(task.id))
        return await self.task(task.id)

    async def _look_ahead(self, task_id: str) -> None:
        """Slow findings follow on the task. One that starts at once has its preflight anyway."""
        await asyncio.sleep(_LOOK_AHEAD_AFTER_S)
        async with self._looking_ahead:
            readiness = await asyncio.to_thread(
                importlib.import_module, "nightshift_desktop.engine.readiness"
            )
            with suppress(NightshiftError, OSError):
                if (task := self.core.task(task_id)).status == Status.QUEUED:
                    await readiness.preflight_task(self.core, task)

    def _held(self, prefix: str) -> Call | None:
        if not prefix.startswith("r"):
            return None
        found = [call for call in self.core.live.held.values() if call.id.startswith(prefix)]
        if len(found) != 1:
            cause = tr('"{id}" names {count} held requests, and must name one.')
            raise NotFound(
                cause.format(id=prefix[:40], count=len(found)), tr("`nightshift status` lists them.")
            )
        return found[0]

    def _decide(self, call: Call, act: Act) -> Json:
        self._controls.decide(call, act)
        return held_json(call)
