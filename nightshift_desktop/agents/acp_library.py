"""Loads the part of agent-client-protocol that Nightshift uses: its JSON-RPC connection."""

import sys
from importlib import import_module
from importlib.util import find_spec, module_from_spec
from threading import Lock
from types import ModuleType

_loading = Lock()


def load_connection() -> ModuleType:
    """Skips the package's `__init__`, whose model of every message would hold 17 MiB from then on."""
    with _loading:
        if "acp" in sys.modules or "acp.connection" in sys.modules or not (spec := find_spec("acp")):
            return import_module("acp.connection")
        sys.modules["acp"] = module_from_spec(spec)
        try:
            return import_module("acp.connection")
        finally:
            # Whoever imports the package later gets all of it.
            del sys.modules["acp"]
