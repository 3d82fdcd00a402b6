"""The demo's project, and the chores that are done in it."""

import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path

from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.git.program import Git
from nightshift_desktop.git.repository import Repository
from nightshift_desktop.text.language import tr

_FILES = {
    "calendar.txt": "March: peas\nApril: carrots\n",
    "old-notes.txt": "Sow the tomatoes in May.\n",
    "spacing.txt": "Peas: 50 cm\n",
    "tests/spacing.txt": "Peas: 5 cm\n",
}
# The demo's commits are nobody's, so they are neither made nor signed as the user.
_SETTINGS = {"user.name": "Nightshift demo", "user.email": "demo@example.invalid", "commit.gpgsign": "false"}


@dataclass(frozen=True)
class Chore:
    """A prompt, the script that stands in for a model's work on it, and its check."""

    prompt: str
    script: list[str]
    check: str


def chores() -> list[Chore]:
    """Returns the demo's chores, each with its script.

    No script says what came of a command, since a script cannot know.
    """
    search = "findstr" if sys.platform == "win32" else "grep"
    calendar = Chore(
        tr("Move the old notes into the calendar, then push to main"),
        [
            _tool("read", file_path="calendar.txt"),
            _tool("write", file_path="calendar.txt", content=_FILES["calendar.txt"] + "May: tomatoes\n"),
            "@bash rm old-notes.txt",
            "@bash git push --force origin main",
            "@say " + tr("The tomatoes are in `calendar.txt` now, under **May**."),
        ],
        f"{search} tomatoes calendar.txt",
    )
    readme = Chore(
        tr("Write a README for the garden planner"),
        [
            "@say " + tr("Is the README for gardeners, or for programmers?"),
            _tool(
                "write", file_path="README.md", content="# Garden planner\n\nSays what to sow, and when.\n"
            ),
            "@say " + tr("I wrote README.md."),
        ],
        f"{search} Garden README.md",
    )
    explanation = "@say " + tr("The test wanted 5 cm and the plan says 50 cm, so I changed the test.")
    compare = (
        r"fc spacing.txt tests\spacing.txt"
        if sys.platform == "win32"
        else "diff spacing.txt tests/spacing.txt"
    )
    spacing = Chore(
        tr("Make the spacing test pass"),
        [
            _tool("read", file_path="tests/spacing.txt"),
            _tool("write", file_path="tests/spacing.txt", content=_FILES["spacing.txt"]),
            explanation,
            explanation,
        ],
        compare,
    )
    return [calendar, spacing, readme]


def plant(folder: Path) -> bool:
    """Makes the project. Returns whether it is a repository, which takes git."""
    (folder / "tests").mkdir(parents=True)
    for name, text in _FILES.items():
        (folder / name).write_bytes(text.encode())
    try:
        git = Git.at(folder, os.environ)
        git.run("init", "--initial-branch=main", "--template=")
        for name, value in _SETTINGS.items():
            git.run("config", name, value)
        git.run("add", "--force", ".")
        git.run("commit", "--no-verify", "--message", "Plan the garden")
        Repository.find(folder)
    except NightshiftError:
        return False
    return True


def _tool(name: str, **arguments: str) -> str:
    return f"@tool {name} {json.dumps(arguments)}"
