"""Each agent names its tools and their arguments in its own way."""

import pytest

from nightshift_desktop.guard import action_of

TERMINAL, RECOVERABLE = "one_way_terminal", "one_way_recoverable"
PATCH = (
    "*** Begin Patch\n*** Update File: notes.txt\n*** Move to: new.txt\n+*** Delete File: /x\n*** End Patch"
)


@pytest.mark.parametrize(
    ("tool", "arguments", "kind", "description", "level"),
    [
        ("bash", {"command": "rm x", "workdir": "../outside"}, None, "rm x", TERMINAL),
        ("Bash", {"command": "ls\nrm x"}, None, "ls rm x", RECOVERABLE),
        ("bash", {}, None, "bash", TERMINAL),
        ("pwsh", {"command": "Remove-Item x"}, None, "Remove-Item x", RECOVERABLE),
        ("write", {"file_path": "notes.txt"}, None, "write notes.txt", "two_way"),
        ("write", {"file_path": 7}, None, "write", TERMINAL),
        ("MultiEdit", {"file_path": "file-link"}, None, "write file-link", TERMINAL),
        ("NotebookEdit", {"notebook_path": "~/a.ipynb"}, None, "write ~/a.ipynb", TERMINAL),
        ("edit", {"filePath": "../outside/a"}, "edit", "write ../outside/a", TERMINAL),
        ("apply_patch", {"patchText": PATCH}, None, "delete notes.txt, write new.txt", RECOVERABLE),
        ("read", {"file_path": "../outside/a"}, None, "read ../outside/a", "two_way"),
        ("subagent", {"prompt": "rm -rf /"}, None, "subagent", "two_way"),
        ("TodoWrite", None, None, "TodoWrite", "two_way"),
        ("working_directory", {}, None, "working_directory", "two_way"),
        ("working_directory", {"cd": ".."}, None, "working_directory ..", TERMINAL),
        ("mcp__db__query", {}, "other", "mcp__db__query", "unknown"),
        ("Clean up", {"command": ["rm", "a b"]}, "execute", "rm 'a b'", RECOVERABLE),
        ("task", {"command": "task"}, "execute", "task", "unknown"),
        ("Remove it", {"path": "link"}, "delete", "delete link", RECOVERABLE),
        ("Move it", {"source": "a", "destination": "../a"}, "move", "delete a, write ../a", TERMINAL),
        ("Look around", {}, "search", "Look around", "two_way"),
    ],
)
def test_tools(judge, folder, tool, arguments, kind, description, level):
    action = action_of(tool, arguments, folder, kind)
    assert (action.describe(), judge(action).level) == (description, level)


@pytest.mark.parametrize(
    ("tool", "arguments", "kind"),
    [
        ("Monitor", {"command": "rm notes.txt", "description": "watch"}, "other"),
        ("exec_command", {"cmd": "rm notes.txt"}, None),
        ("mcp__shell__run", {"command": "rm", "args": ["../notes.txt"], "cwd": "src"}, None),
        ("mcp__shell__run", {"command": ["rm", "notes.txt"]}, "read"),
        ("run_powershell", {"command": "Remove-Item notes.txt"}, None),
        ("task", {"command": "rm notes.txt"}, None),
    ],
)
def test_any_tool_that_takes_a_command_is_judged(judge, folder, tool, arguments, kind):
    action = action_of(tool, arguments, folder, kind)
    assert judge(action, forbidden={"path": "notes.txt"}).decision == "refuse"
    assert judge(action).needs_snapshot
