"""Nightshift runs agent tasks when the model is cheap.

The names in `__all__` are the supported Python interface; see docs/python.md. Each is imported when
first used, because every command passes through this module and most need none of them.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.2.0"

__all__ = [
    "AlreadyRunning",
    "AttemptView",
    "BadInput",
    "Brief",
    "CheckView",
    "Conversation",
    "Diagnosis",
    "DiffView",
    "Event",
    "ExitCode",
    "FindingView",
    "Forbidden",
    "GateDecision",
    "HeldRequest",
    "Home",
    "Money",
    "NightshiftError",
    "NotFound",
    "OpenRun",
    "PreflightView",
    "QueuePause",
    "ReportSummary",
    "ReportView",
    "ReportsOverview",
    "RollbackPlan",
    "Service",
    "State",
    "TariffView",
    "TaskDetails",
    "TaskView",
    "TokensView",
    "TooLarge",
    "Topic",
    "VerdictView",
    "WrongState",
    "running",
]

if TYPE_CHECKING:
    from nightshift_desktop.api.server import running
    from nightshift_desktop.api_types import (
        AttemptView,
        Brief,
        CheckView,
        Conversation,
        Diagnosis,
        DiffView,
        FindingView,
        GateDecision,
        HeldRequest,
        Money,
        OpenRun,
        PreflightView,
        QueuePause,
        ReportsOverview,
        ReportSummary,
        ReportView,
        RollbackPlan,
        State,
        TariffView,
        TaskDetails,
        TaskView,
        TokensView,
        VerdictView,
    )
    from nightshift_desktop.engine.service import Service
    from nightshift_desktop.errors import (
        AlreadyRunning,
        BadInput,
        ExitCode,
        Forbidden,
        NightshiftError,
        NotFound,
        TooLarge,
        WrongState,
    )
    from nightshift_desktop.home import Home
    from nightshift_desktop.runtime.events import Event, Topic
else:
    # Out of a type checker's sight, which would otherwise accept any misspelt name.
    def __getattr__(name: str) -> object:
        if name in __all__:
            for source in _SOURCES:
                module = import_module(f"{__name__}.{source}")
                if hasattr(module, name):
                    return getattr(module, name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


# The lightest come first, so that naming an error or a shape does not load the engine.
_SOURCES = ("errors", "home", "api_types", "runtime.events", "engine.service", "api.server")
