"""Turns any agent's tool call into a step that the user can read."""

import re
import shlex
from collections.abc import Mapping
from typing import Any

from nightshift_desktop.agents.interface import ToolCall
from nightshift_desktop.api_types.steps import PlanItem, StepKind
from nightshift_desktop.tasks.step_log import StepLog

# By ACP's kind, or by the tool's name in lower case and without underscores.
_KINDS: dict[str, StepKind] = {
    **dict.fromkeys(("execute", "bash", "pwsh", "powershell", "shell"), "command"),
    **dict.fromkeys(("edit", "delete", "move", "write", "multiedit", "notebookedit"), "edit"),
    **dict.fromkeys(("strreplaceeditor", "applypatch", "patch"), "edit"),
    **dict.fromkeys(
        ("read", "search", "fetch", "readimage", "glob", "grep", "webfetch", "websearch"), "read"
    ),
}
_PLAN_TOOL = "todowrite"
_PATH_KEYS = ("file_path", "filePath", "filepath", "notebook_path", "path", "paths")
_SUBJECT_KEYS = ("pattern", "url", "query", "description")
_PATCHED_FILE = re.compile(r"^\*\*\* (?:Add|Update|Delete) File: *(.*\S)", re.MULTILINE)


def record_allowed(steps: StepLog, call: ToolCall) -> None:
    """Records a call that the guard has let through."""
    record_call(steps, call)
    steps.note_judged(call.id)


def record_plugin_end(steps: StepLog, told: Mapping[str, Any]) -> None:
    """Records the end of a call, as dsh's plugin or Codex's hook tells it."""
    code = told.get("exitCode")
    exit_code = code if isinstance(code, int) else None
    steps.end(str(told.get("id")), bool(told.get("failed")), exit_code, str(told.get("output") or ""))


def record_call(steps: StepLog, call: ToolCall) -> None:
    """Records that the call is under way. It may be told of the same call again, as more is known."""
    name = call.name.lower().replace("_", "")
    if name == _PLAN_TOOL:
        if isinstance(todos := call.arguments.get("todos"), list):
            steps.plan([_plan_item(todo) for todo in todos if isinstance(todo, dict)])
        return
    kind = _KINDS.get(call.kind or "") or _KINDS.get(name, "other")
    if kind == "edit" and call.arguments.get("command") == "view":
        kind = "read"
    steps.begin(call.id, kind, _text_of(call, kind))


def _plan_item(todo: dict[str, Any]) -> PlanItem:
    status = todo.get("status")
    known = status in ("in_progress", "completed")
    return PlanItem(text=str(todo.get("content", "")), status=str(status) if known else "pending")


def _text_of(call: ToolCall, kind: StepKind) -> str:
    if kind == "command":
        command = call.arguments.get("command") or call.name
        return shlex.join(map(str, command)) if isinstance(command, list) else str(command)
    paths = ", ".join(_paths_in(call.arguments))
    subjects = [str(call.arguments[key]) for key in _SUBJECT_KEYS if call.arguments.get(key)]
    if kind != "other" and paths and not (kind == "read" and subjects):
        return paths
    return " ".join([call.name, *subjects[:1], paths]).strip()


def _paths_in(arguments: Mapping[str, Any]) -> list[str]:
    paths: list[str] = _PATCHED_FILE.findall(str(arguments.get("patchText", "")))
    for key in _PATH_KEYS:
        value = arguments.get(key) or []
        paths += map(str, value if isinstance(value, list) else [value])
    return list(dict.fromkeys(paths))
