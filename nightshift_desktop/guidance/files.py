"""Finds the instruction files and skills that apply to a folder: the project's, and the user's own."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from nightshift_desktop.git.repository import Repository

_NAMES = ("AGENTS.md", "CLAUDE.md", "AGENTS.local.md", "CLAUDE.local.md", "AGENTS.override.md")
_SKILLS = (".agents/skills", ".claude/skills", ".codex/skills", ".dsh/skills")
_IN_PROJECT = (*_NAMES, ".claude/CLAUDE.md", ".claude/rules", ".opencode/skills", *_SKILLS)
_IN_HOME = (
    ".agents/AGENTS.md", ".claude/CLAUDE.md", ".claude/rules", ".codex/AGENTS.md", ".dsh/AGENTS.md",
    ".config/opencode/AGENTS.md", ".config/opencode/skills", *_SKILLS,
)  # fmt: skip
# In a skill's front matter. The text may go on in indented lines.
_DESCRIPTION = re.compile(r"^description:[ >|+-]*(.*(?:\n[ \t]+.*)*)", re.MULTILINE)


@dataclass(frozen=True)
class GuidanceFile:
    """An instruction file, or a skill's SKILL.md."""

    path: Path
    name: str
    """As the user knows it: from the top of the project, or from the home folder."""
    place: str
    """Where it was found, as in an agent's `reads`: such as "CLAUDE.md" or "~/.agents/skills"."""

    @property
    def is_skill(self) -> bool:
        return self.place.endswith("skills")


def find_files(folder: Path, root: Path, user_root: Path, home: Path) -> list[GuidanceFile]:
    """The most general first. Blocks.

    The agent works in `folder`, within `root`, which is the user's `user_root` or a copy of it.
    """
    found = [
        GuidanceFile(path, _from_home(path, home), f"~/{place}")
        for place in _IN_HOME
        for path in _files_at(home / place)
    ]
    for above in reversed(user_root.parents):
        if above.is_relative_to(home):
            files = (path for name in _NAMES for path in _files_at(above / name))
            found += [GuidanceFile(path, _from_home(path, home), f"../{path.name}") for path in files]
    real_root = os.path.realpath(root)
    for level in _levels(folder.relative_to(root)):
        for place in _IN_PROJECT:
            # This is read outside the sandbox, so a project's link must not lead to any file of the user's.
            inside = (
                path
                for path in _files_at(root / level / place)
                if Path(os.path.realpath(path)).is_relative_to(real_root)
            )
            found += [GuidanceFile(path, path.relative_to(root).as_posix(), place) for path in inside]
    return found


def untracked_files(repository: Repository, subfolder: str) -> list[str]:
    """The instruction files and skills in the user's checkout that no commit brings to a copy. Blocks."""
    places = [(level / place).as_posix() for level in _levels(Path(subfolder)) for place in _IN_PROJECT]
    git = repository.git.with_variables(GIT_LITERAL_PATHSPECS="1")
    listed = (path.rstrip("/") for path in git.fields("ls-files", "--others", "-z", "--", *places))
    return [path for path in listed if (repository.root / path).exists()]


def description_in(skill: str) -> str:
    found = _DESCRIPTION.search(skill)
    return " ".join(found[1].split()) if found else ""


def _levels(subfolder: Path) -> Sequence[Path]:
    return [*reversed(subfolder.parents), subfolder]


def _files_at(place: Path) -> Iterator[Path]:
    pattern = {"skills": "*/SKILL.md", "rules": "**/*.md"}.get(place.name)
    return filter(os.path.isfile, sorted(place.glob(pattern)) if pattern else [place])


def _from_home(path: Path, home: Path) -> str:
    return f"~/{path.relative_to(home).as_posix()}"
