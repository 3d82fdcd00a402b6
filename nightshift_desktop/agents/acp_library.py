"""Loads the part of agent-client-protocol that Nightshift uses: its JSON-RPC connection."""

import importlib
import importlib.util
import sys
from types import ModuleType


def load_connection() -> ModuleType:
    """Skips the package's `__init__`, whose model of every message would hold 17 MiB from then on."""
    if "acp" not in sys.modules and (package := importlib.util.find_spec("acp")):
        sys.modules.setdefault("acp", importlib.util.module_from_spec(package))
    return importlib.import_module("acp.connection")
