"""Runs the git program so that it never waits for a person, and never strays into another repository."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import IO

from nightshift_desktop.errors import BadInput, NightshiftError
from nightshift_desktop.sandbox.policy import Kind, paths
from nightshift_desktop.sandbox.sandbox import Sandbox
from nightshift_desktop.system.find_program import find_program
from nightshift_desktop.system.processes import Confined, own_group, unconfined
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import duration, headline

# The first with `merge-tree --write-tree`, which merges without touching a file.
OLDEST_VERSION = (2, 38)
TIME_LIMIT_S = 120
# For what reads or writes a whole tree of files.
LONG_TIME_LIMIT_S = 1800

# Set inside a hook or by a shell's profile, these would point git at another repository or bend its output.
_MISLEADING = re.compile(
    r"GIT_(DIR|WORK_TREE|IMPLICIT_WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES"
    r"|NAMESPACE|PREFIX|CONFIG|GRAFT_FILE|SHALLOW_FILE|QUARANTINE_PATH|DIFF_OPTS|\w+_PATHSPECS|\w+_DATE)"
)
_FALSE = "NIGHTSHIFT_FALSE"
_UNATTENDED = {
    _FALSE: "false",
    "GIT_TERMINAL_PROMPT": "0",
    "GCM_INTERACTIVE": "never",
    "GIT_EDITOR": "true",
    # Otherwise `git status` rewrites the user's index.
    "GIT_OPTIONAL_LOCKS": "0",
    "LANGUAGE": "en",
}
_SETTINGS = ("gc.auto=0", "maintenance.auto=false", "core.fsmonitor=false", "core.quotePath=false")
# Nothing can be found under a file, and Git LFS cannot install its own hooks there either.
_NO_HOOKS = f"core.hooksPath={sys.executable}"
_FIRST_WITH_NAMED_HOOKS = (2, 54)
# These write no ref and no index, so they run no hook.
_HOOKLESS = {
    "cat-file",
    "commit-tree",
    "config",
    "diff-tree",
    "for-each-ref",
    "ls-files",
    "ls-tree",
    "merge-base",
    "rev-list",
    "rev-parse",
}


class GitError(NightshiftError):
    """A git command failed or ran out of time. `said` is what it wrote to standard error."""

    def __init__(self, cause: str, remedy: str = "", said: str = "") -> None:
        super().__init__(cause, remedy)
        self.said = said


@dataclass(frozen=True)
class Git:
    """The git program, in one folder."""

    folder: Path
    environment: Mapping[str, str] = field(repr=False)
    settings: tuple[str, ...] = (*_SETTINGS, _NO_HOOKS)
    sandbox: Sandbox | None = field(default=None, repr=False)
    """For a repository whose settings an agent may have changed."""

    @classmethod
    def at(cls, folder: Path, environment: Mapping[str, str]) -> "Git":
        return cls(folder, {**without_git_locations(environment), **_UNATTENDED})

    def with_variables(self, **variables: str) -> "Git":
        return replace(self, environment={**self.environment, **variables})

    def with_settings(self, *settings: str) -> "Git":
        return replace(self, settings=(*self.settings, *settings))

    def with_hooks(self) -> "Git":
        return replace(self, settings=tuple(one for one in self.settings if one != _NO_HOOKS))

    def run(
        self, *arguments: str, feed: bytes = b"", allow: Sequence[int] = (), limit_s: float = TIME_LIMIT_S
    ) -> subprocess.CompletedProcess[bytes]:
        """Runs git and returns the finished process.

        Raises GitError unless the exit code is 0 or in `allow`.
        """
        name = f"git {arguments[0]}"
        with self._confined() as confined:
            command = [*confined.prefix, *self._command(arguments)]
            done = run_program(name, command, self.folder, confined.environment, feed, limit_s)
        if done.returncode != 0 and done.returncode not in allow:
            raise failure(name, done.stderr)
        return done

    @contextmanager
    def streaming(self, *arguments: str) -> Iterator[IO[bytes]]:
        """The output as git writes it. If the caller stops reading before its end, git is ended."""
        name = f"git {arguments[0]}"
        with tempfile.TemporaryFile() as errors, self._confined() as confined:
            command = [*confined.prefix, *self._command(arguments)]
            with _start(name, command, self.folder, confined.environment, errors) as process:
                assert process.stdout is not None
                time_limit = threading.Timer(LONG_TIME_LIMIT_S, _end, [process])
                time_limit.start()
                try:
                    yield process.stdout
                    if process.stdout.read(1):
                        return
                finally:
                    time_limit.cancel()
                    # git ends at its next write.
                    process.stdout.close()
            if process.returncode:
                errors.seek(0)
                raise failure(name, errors.read())

    def _confined(self) -> AbstractContextManager[Confined]:
        if self.sandbox is None:
            return unconfined(self.folder, self.environment)
        own = {name: value for name, value in self.environment.items() if name.startswith("GIT_")}
        scratch_index = [Path(own["GIT_INDEX_FILE"]).parent] if "GIT_INDEX_FILE" in own else []
        sandbox = self.sandbox.allowing(paths(Kind.WRITE, scratch_index))
        return sandbox.confine(self.folder, sandbox.variables(self.environment) | own)

    def text(self, *arguments: str, feed: bytes = b"", limit_s: float = TIME_LIMIT_S) -> str:
        return os.fsdecode(self.run(*arguments, feed=feed, limit_s=limit_s).stdout).removesuffix("\n")

    def fields(self, *arguments: str) -> list[str]:
        """The output of a command that was given -z."""
        return self.text(*arguments, limit_s=LONG_TIME_LIMIT_S).split("\0")[:-1]

    def answer(self, *arguments: str) -> str | None:
        """The output of a command that says no by exiting with 1."""
        done = self.run(*arguments, allow=[1])
        return None if done.returncode else os.fsdecode(done.stdout).removesuffix("\n")

    def commit_at(self, name: str) -> str | None:
        return self.answer("rev-parse", "--quiet", "--verify", "--end-of-options", f"{name}^{{commit}}")

    def objects_at(self, *names: str) -> list[str | None]:
        """Looks up several names with one command. None stands for one that names nothing."""
        asked = os.fsencode("".join(f"{name}\n" for name in names))
        lines = self.text("cat-file", "--batch-check=%(objectname)", feed=asked).split("\n")
        # git answers "NAME missing".
        return [None if " " in line else line for line in lines]

    def tree_of(self, commit: str) -> str:
        return self.text("rev-parse", "--verify", "--end-of-options", f"{commit}^{{tree}}")

    def is_ancestor(self, earlier: str, later: str) -> bool:
        return earlier == later or self.answer("merge-base", "--is-ancestor", earlier, later) is not None

    def own_folder(self) -> Path:
        """Where git keeps this checkout's index and HEAD."""
        given = self.environment.get("GIT_DIR")
        if given and os.path.isdir(given):
            return Path(given)
        return Path(self.text("rev-parse", "--absolute-git-dir"))

    def _command(self, arguments: Sequence[str]) -> list[str]:
        program, version = _program(self.environment.get("PATH"))
        options = [word for setting in self.settings for word in ("-c", setting)]
        if (
            version >= _FIRST_WITH_NAMED_HOOKS
            and _NO_HOOKS in self.settings
            and arguments[0] not in _HOOKLESS
        ):
            switches = hook_switches(self.fields("config", "--list", "--name-only", "-z"))
            # Unlike -c, this option takes a name that holds "=".
            options += [f"--config-env={switch}={_FALSE}" for switch in switches]
        return [program, *options, *arguments]


def hook_switches(setting_names: Iterable[str]) -> list[str]:
    """The `enabled` setting of each hook that is defined in git's settings, which core.hooksPath misses."""
    hooks = (re.fullmatch(r"(hook\..+)\.(command|event)", name) for name in setting_names)
    return sorted({f"{hook[1]}.enabled" for hook in hooks if hook})


def without_git_locations(environment: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in environment.items() if not _MISLEADING.fullmatch(name)}


def nul_separated(paths: Sequence[str]) -> bytes:
    return b"".join(os.fsencode(path) + b"\0" for path in paths)


def run_program(
    name: str,
    command: Sequence[str],
    folder: Path,
    environment: Mapping[str, str],
    feed: bytes = b"",
    limit_s: float = TIME_LIMIT_S,
) -> subprocess.CompletedProcess[bytes]:
    """Runs it in a session of its own: it has no terminal to ask on, and finishes if Nightshift is killed."""
    with _start(name, command, folder, environment, subprocess.PIPE) as process:
        try:
            output, errors = process.communicate(feed, limit_s)
        except subprocess.TimeoutExpired:
            _end(process)
            cause = tr("`{command}` did not finish in {time}.").format(command=name, time=duration(limit_s))
            raise GitError(cause, tr("Run it in a terminal to see what it waits for.")) from None
    return subprocess.CompletedProcess(command, process.returncode, output, errors)


def failure(name: str, errors: bytes) -> GitError:
    said = without_passwords(errors.decode(errors="replace"))
    if "No space left on device" in said or "quota exceeded" in said:
        return GitError(tr("The disk is full."), tr("Free some space and try again."), said)
    lines = [line for line in said.splitlines() if not line.startswith("hint:")]
    cause = tr("`{command}` failed: {error}").format(command=name, error=headline(" ".join(lines[-6:]), 400))
    return GitError(cause, tr("Correct it and try again."), said)


def without_passwords(text: str) -> str:
    return re.sub(r"(https?://)[^/\s]*@", r"\1", text)


def _start(
    name: str, command: Sequence[str], folder: Path, environment: Mapping[str, str], errors: int | IO[bytes]
) -> subprocess.Popen[bytes]:
    pipe = subprocess.PIPE
    try:
        return subprocess.Popen(
            command, cwd=folder, env=environment, stdin=pipe, stdout=pipe, stderr=errors, **own_group()
        )
    except OSError as error:
        cause = tr("`{command}` could not be started in {folder}: {error}.")
        cause = cause.format(command=name, folder=folder, error=error.strerror)
        raise GitError(cause, tr("Make sure that the folder exists.")) from None


def _end(process: subprocess.Popen[bytes]) -> None:
    if sys.platform != "win32":
        # Asked to end, git removes its lock files.
        with suppress(OSError, subprocess.TimeoutExpired):
            os.killpg(process.pid, signal.SIGTERM)
            process.wait(2)
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()


@cache
def _program(search_path: str | None) -> tuple[str, tuple[int, int]]:
    """Where git is, and its version."""
    remedy = tr("Install git {version} or newer, or run the task in place.")
    remedy = remedy.format(version=".".join(map(str, OLDEST_VERSION)))
    program = find_program("git", search_path)
    if program is None:
        raise BadInput(tr("A branch needs git, which is not installed."), remedy)
    said = run_program("git version", [program, "version"], Path(program).parent, os.environ).stdout
    version = re.search(r"(\d+)\.(\d+)", said.decode(errors="replace"))
    # macOS has a stand-in that only offers to install it.
    if version is None:
        raise BadInput(tr("A branch needs git, which is not installed."), remedy)
    numbers = (int(version[1]), int(version[2]))
    if numbers < OLDEST_VERSION:
        raise BadInput(tr("git {version} is too old for a branch.").format(version=version[0]), remedy)
    return program, numbers
