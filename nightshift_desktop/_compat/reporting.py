"""`Reporting`, which took the `Core`."""

from nightshift_desktop._compat.core import Core
from nightshift_desktop.engine._review.reports import Reports


class StandsForItsBase(type):
    """The service holds today's class, and a program may ask whether that is the one that it knows."""

    def __instancecheck__(cls, instance: object) -> bool:
        is_adapter = type(cls.__mro__[1]) is not StandsForItsBase
        return isinstance(instance, cls.__mro__[1]) if is_adapter else super().__instancecheck__(instance)


class Reporting(Reports, metaclass=StandsForItsBase):
    """The core's reports."""

    def __init__(self, core: Core) -> None:
        super().__init__(core.config, core.database, core.parts.store, core.events)
