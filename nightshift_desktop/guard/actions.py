"""One tool call of any agent, reduced to what the guard judges."""

import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import Any, Self

from nightshift_desktop.text.plain import headline

DESCRIPTION_WIDTH = 2000


class Kind(StrEnum):
    SHELL = "shell"
    POWERSHELL = "pwsh"
    CMD = "cmd"
    WRITE = "write"
    DELETE = "delete"
    MOVE = "move"
    ENTER = "enter"
    HARMLESS = "harmless"
    OPAQUE = "opaque"


# Names are compared in lower case and without underscores, so `todo_write` is also `TodoWrite`.
_TOOLS = {
    Kind.SHELL: "bash shell",
    Kind.POWERSHELL: "pwsh powershell",
    Kind.WRITE: "write edit multiedit notebookedit str_replace_editor apply_patch patch",
    Kind.ENTER: "working_directory",
    Kind.HARMLESS: """read read_image notebookread glob grep ls list lsp codesearch toolsearch skill present
        web web_fetch web_search todo todo_write todo_read question ask_user_question
        enter_plan_mode exit_plan_mode create_goal get_goal update_goal
        task agent subagent subagent_fork list_agents list_subagent_models wait_agent interrupt_agent
        send_message task_create task_get task_list task_update task_output task_stop
        jobs job_list job_output job_kill bash_output kill_shell kill_bash
        list_mcp_resources list_mcp_resource_templates read_mcp_resource""",
}
_KIND_OF_TOOL = {name.replace("_", ""): kind for kind, names in _TOOLS.items() for name in names.split()}
_KIND_OF_ACP_KIND = {
    "execute": Kind.SHELL,
    "edit": Kind.WRITE,
    "delete": Kind.DELETE,
    "move": Kind.MOVE,
    **dict.fromkeys(("read", "search", "think", "fetch"), Kind.HARMLESS),
}
_COMMAND_KEYS = ("command", "cmd", "command_line", "commandLine", "shell_command")
_FOLDER_KEYS = ("workdir", "cwd", "working_directory", "workingDirectory")
_PATH_KEYS = ("file_path", "filePath", "filepath", "notebook_path", "path", "paths")
_SOURCE_KEYS = ("source", "from", "old_path", "oldPath")
_DESTINATION_KEYS = ("destination", "to", "new_path", "newPath")
_PATCH_KEYS = ("patchText", "patch", "input")
_PATCH_HEADER = re.compile(r"^\*\*\* (Add File|Update File|Delete File|Move to): *(.*\S)", re.MULTILINE)


@dataclass(frozen=True)
class Action:
    """One tool call. `text` is the command, or for other tools the line that describes the call."""

    kind: Kind
    text: str
    cwd: Path
    writes: tuple[str, ...] = ()
    deletes: tuple[str, ...] = ()
    # Set for a command given to a tool that the guard does not know, which may do more with it than run it.
    unknown_tool: str = ""

    @classmethod
    def shell(cls, command: str, cwd: Path) -> Self:
        return cls(Kind.SHELL, command, cwd)

    @property
    def may_write(self) -> bool:
        return self.kind not in (Kind.HARMLESS, Kind.ENTER)

    def describe(self) -> str:
        return headline(self.text, DESCRIPTION_WIDTH)


def action_of(tool: str, arguments: Mapping[str, Any], folder: Path, kind: str | None = None) -> Action:
    """Turn a tool call into an action. `kind` is ACP's tool kind, which decides for an unknown `tool`."""
    given = arguments if isinstance(arguments, Mapping) else {}
    known = _KIND_OF_TOOL.get(str(tool).lower().replace("_", ""))
    hinted = _KIND_OF_ACP_KIND.get(str(kind), Kind.OPAQUE)
    chosen = hinted if known is None else known
    command = next((given[key] for key in _COMMAND_KEYS if given.get(key) is not None), None)
    # Whatever a tool is called, the command that it takes is judged. An editor's `command` is only a verb.
    if chosen in (Kind.HARMLESS, Kind.OPAQUE) and isinstance(command, str | list):
        chosen = Kind.POWERSHELL if re.search("(?i)powershell|pwsh", str(tool)) else Kind.SHELL
        is_unknown_tool = known is None and hinted is not Kind.SHELL
        action = _command(chosen, command, _folder_of(given, folder), tool, _texts(given, "args", "argv"))
        return replace(action, unknown_tool=str(tool)) if is_unknown_tool else action
    cwd = _folder_of(given, folder)
    paths = _texts(given, *_PATH_KEYS)

    if chosen in (Kind.SHELL, Kind.POWERSHELL):
        return _command(chosen, command, cwd, tool)
    if chosen is Kind.ENTER:
        entered = _texts(given, "cd")
        return Action(chosen, " ".join((tool, *entered)), folder.joinpath(*entered))
    if chosen is Kind.HARMLESS or (chosen is Kind.WRITE and given.get("command") == "view"):
        subject = paths or _texts(given, "pattern", "url", "query", "description", "name")
        return Action(Kind.HARMLESS, " ".join((str(tool), *subject[:1])), cwd)
    if chosen is Kind.OPAQUE:
        return Action(chosen, " ".join((str(tool), *_texts(given, "text"), *paths)), cwd)
    if chosen is Kind.DELETE:
        return _file_changes(cwd, (), paths, tool)
    if chosen is Kind.MOVE:
        sources = _texts(given, *_SOURCE_KEYS) or paths
        return _file_changes(cwd, _texts(given, *_DESTINATION_KEYS) or ("",), sources or ("",), tool)
    writes, deletes = _patched("\n".join(_texts(given, *_PATCH_KEYS)))
    return _file_changes(cwd, paths + writes, deletes, tool)


def _folder_of(arguments: Mapping[str, Any], folder: Path) -> Path:
    return folder / next(iter(_texts(arguments, *_FOLDER_KEYS)), "")


def _command(kind: Kind, command: object, cwd: Path, tool: str, extra_words: tuple[str, ...] = ()) -> Action:
    if isinstance(command, list):
        command = shlex.join(map(str, command))
    if extra_words:
        command = f"{command} {shlex.join(extra_words)}"
    # A call that does not show its command is as unreadable as one that does not name its file.
    return Action(kind, command, cwd) if isinstance(command, str) else _file_changes(cwd, (), (), tool)


def _file_changes(cwd: Path, writes: tuple[str, ...], deletes: tuple[str, ...], tool: str) -> Action:
    steps = [f"delete {path}" for path in deletes] + [f"write {path}" for path in writes]
    return Action(Kind.WRITE, ", ".join(steps) or str(tool), cwd, writes, deletes)


def _patched(patch: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    writes: list[str] = []
    deletes: list[str] = []
    for header, path in _PATCH_HEADER.findall(patch):
        if header == "Move to" and writes:
            deletes.append(writes.pop())
        (deletes if header == "Delete File" else writes).append(path)
    return tuple(writes), tuple(deletes)


def _texts(arguments: Mapping[str, Any], *keys: str) -> tuple[str, ...]:
    values = (arguments.get(key) for key in keys)
    flat = (one for value in values for one in (value if isinstance(value, list) else [value]))
    return tuple(one for one in flat if isinstance(one, str) and one)
