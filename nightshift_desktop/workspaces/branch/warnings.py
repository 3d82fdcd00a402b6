"""What the user should know when a branch task is added, while they are still there to act on it."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from nightshift_desktop.checker.checkout_paths import enters_checkout, names_checkout
from nightshift_desktop.copies import clone
from nightshift_desktop.copies.ignored_files import links_outside, paths_to_bring
from nightshift_desktop.copies.relocation import PYTHON_PROJECT, active_environment
from nightshift_desktop.errors import BadInput
from nightshift_desktop.git.commits import named
from nightshift_desktop.git.repository import HEADS, Repository
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline

_LINK_MODE = "120000"


def require_subfolder(repository: Repository, base: str, subfolder: str) -> None:
    """Refuses a folder that was never committed, since it would be empty in the copy."""
    name = f"{HEADS}{base}:{subfolder}"
    if subfolder and repository.git.answer("rev-parse", "--quiet", "--verify", name) is None:
        cause = tr('The branch "{branch}" has no file in {folder}.')
        cause = cause.format(branch=base, folder=repository.root / subfolder)
        raise BadInput(cause, tr("Commit the folder, or run the task in place."))


def require_staying_in_copy(repository: Repository, commands: Sequence[str]) -> None:
    """Refuses a check or a set-up that changes into the checkout, where the task's work is not."""
    for command in commands:
        if enters_checkout(command, repository):
            cause = tr("`{command}` changes directory to your checkout, so it would not see the task's work.")
            remedy = tr(
                "It already starts in the task's copy of that folder. Remove the `cd`, or use a relative "
                "path."
            )
            raise BadInput(cause.format(command=headline(command)), remedy)


def program_warnings(commands: list[str], folder: Path, environment: dict[str, str]) -> list[str]:
    if not commands:
        return []
    # Its parser stays out of memory until there is a check to read.
    from nightshift_desktop.checker.missing_programs import missing_programs

    message = tr("A check needs {program}, which is not installed. Install it, or correct the check.")
    return [message.format(program=name) for name in missing_programs(commands, folder, environment)]


def warnings(
    repository: Repository,
    base: str,
    *,
    subfolder: str = "",
    patterns: Sequence[str] = (),
    commands: Sequence[str] = (),
    variables: Mapping[str, str] | None = None,
    with_changes: bool = False,
) -> list[str]:
    """What a copy would lack, and the ways in which it would still reach the user's own files."""
    brought = paths_to_bring(repository, patterns, subfolder)
    return [
        *_left_behind(repository, subfolder, brought, with_changes),
        *_missing_submodules(repository, base),
        *_paths_to_the_checkout(repository, base, brought, commands, variables or {}),
    ]


def _left_behind(
    repository: Repository, subfolder: str, brought: Sequence[str], with_changes: bool
) -> Iterator[str]:
    # A task takes its contract along when it is added.
    present = {*brought, Path(subfolder, "nightshift.toml").as_posix()}
    edits = [path for path in repository.uncommitted() if path.rstrip("/") not in present]
    if edits and not with_changes:
        message = tr("Your uncommitted edits are left out: {files}. Commit them, or use --with-changes.")
        yield message.format(files=named(edits))
    settings = Path(subfolder, ".env").as_posix()
    is_left = settings not in brought and (repository.root / settings).is_file()
    if is_left and repository.git.answer("check-ignore", "--", settings):
        yield tr('The copy has no .env. If it needs one, put `copy = [".env"]` under [delivery].')


def _missing_submodules(repository: Repository, base: str) -> Iterator[str]:
    missing = []
    for path, commit in clone.submodules(repository.git, HEADS + base).items():
        inner = clone.submodule_of(repository, path)
        if inner is None or inner.git.commit_at(commit) is None:
            missing.append(path)
    if missing:
        message = tr("These submodules will be empty: {files}. Run `git submodule update --init` first.")
        yield message.format(files=named(missing))


def _paths_to_the_checkout(
    repository: Repository,
    base: str,
    brought: Sequence[str],
    commands: Sequence[str],
    variables: Mapping[str, str],
) -> Iterator[str]:
    if links := [*_tracked_links_out(repository, base), *links_outside(brought, repository)]:
        message = tr(
            "These symbolic links point outside the copy, so their targets are shared with you: {files}."
        )
        yield message.format(files=named(links))
    is_python = any((repository.root / name).exists() for name in PYTHON_PROJECT)
    active = active_environment(variables) if is_python else None
    if active and active.resolve() not in [(repository.root / path).resolve() for path in brought]:
        message = tr(
            "The Python environment {folder} is not copied, so the copy shares it with you. "
            "A .venv in the repository would be copied."
        )
        yield message.format(folder=active)
    for command in commands:
        if names_checkout(command, repository):
            message = tr(
                "`{command}` contains the path of your checkout, so it would not use the copy. Use a "
                "relative path."
            )
            yield message.format(command=headline(command))


def _tracked_links_out(repository: Repository, base: str) -> Iterator[str]:
    """The tracked links that are absolute. A relative one finds nothing of the user's."""
    for path in clone.entries_with_mode(repository.git, HEADS + base, _LINK_MODE):
        link = repository.root / path
        if link.is_symlink() and os.path.isabs(os.readlink(link)):
            yield path
