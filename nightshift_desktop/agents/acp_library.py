"""The JSON-RPC layer of agent-client-protocol, for programs that use it directly."""

from importlib import import_module
from types import ModuleType


def load_connection() -> ModuleType:
    """The module `acp.connection`. The first call is slow."""
    return import_module("acp.connection")
