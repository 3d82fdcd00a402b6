"""`Reporting`, which took the `Core`."""

from nightshift_desktop._compat.core import Core
from nightshift_desktop.engine._review.reports import Reports


class Reporting(Reports):
    def __init__(self, core: Core) -> None:
        super().__init__(core.config, core.database, core.parts.store, core.events)
