"""Decides which events are worth a notice away from the desk, and words them. No code goes into one."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

from nightshift_desktop.engine._base.chores import Chores
from nightshift_desktop.engine._evening.notices import Notices
from nightshift_desktop.engine._review.reports import Reports
from nightshift_desktop.engine._views.overview import Overview
from nightshift_desktop.engine.events import Event, Topic
from nightshift_desktop.errors import NotFound
from nightshift_desktop.language import tr
from nightshift_desktop.system._notices.courier import Notice
from nightshift_desktop.wording import cost_of

_Wording = Callable[[str], Awaitable[Notice | None]]


class Herald:
    """Listens in the running app. Sending is a chore, so it holds up nothing."""

    def __init__(self, notices: Notices, overview: Overview, reports: Reports, chores: Chores) -> None:
        self._notices = notices
        self._overview = overview
        self._reports = reports
        self._chores = chores

    def hear(self, event: Event) -> None:
        wordings: dict[Topic, _Wording] = {Topic.REPORT: self._summary}
        if event.topic in wordings and event.subject:
            self._chores.start("notice", self._announce(wordings[event.topic], event.subject))

    async def _announce(self, wording: _Wording, subject: str) -> None:
        # What has gone again before it could be read needs no notice.
        with suppress(NotFound):
            if await self._notices.addresses() and (notice := await wording(subject)):
                await self._notices.send(notice)

    async def _summary(self, date: str) -> Notice:
        report = await self._reports.report(date)
        text = tr("Tasks done: {done} of {total}, for {cost}.")
        return Notice("Nightshift", text.format(**report["tasks"], cost=cost_of(report)))
