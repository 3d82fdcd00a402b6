"""Real git repositories for tests."""

import os
import subprocess
import sys
import venv
from pathlib import Path


def git(folder, *arguments, check=True):
    variables = {
        name: value for name, value in os.environ.items() if name not in ("GIT_DIR", "GIT_INDEX_FILE")
    }
    variables["GIT_OPTIONAL_LOCKS"] = "0"
    command = ["git", "-c", "protocol.file.allow=always", "-c", "core.quotePath=false", *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, env=variables, capture_output=True, encoding="utf-8")
    assert not check or done.returncode == 0, done.stderr
    return done.stdout.rstrip("\n")


def write(folder, files):
    """None deletes the file."""
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        if content is None:
            path.unlink()
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())


def commit(folder, files, message="Edit"):
    write(folder, files)
    git(folder, "add", "--", *files)
    git(folder, "commit", "-q", "-m", message, "--", *files)
    return git(folder, "rev-parse", "HEAD")


def new_repository(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    git(folder, "init", "-q", "--initial-branch=main", "--template=")
    with (folder / ".git/config").open("a") as config:
        config.write("[user]\n\tname = The User\n\temail = user@example.org\n")
    if files:
        commit(folder, files, "Start")
    return folder


def subjects(folder, revisions):
    """Oldest first."""
    return git(folder, "log", "--reverse", "--format=%s", revisions, "--").splitlines()


def files_changed(folder, old, new):
    return git(folder, "diff", "--name-only", old, new, "--").splitlines()


def checkout_state(folder):
    """Every byte that is the user's: files, index, HEAD, stash and settings."""
    own = {f".git/{name}" for name in ("index", "HEAD", "config", "refs/stash", "logs/refs/stash")}
    state = {}
    for path in folder.rglob("*"):
        name = path.relative_to(folder).as_posix()
        if (name in own or not name.startswith(".git/")) and (path.is_symlink() or path.is_file()):
            state[name] = os.readlink(path) if path.is_symlink() else path.read_bytes()
    return state


def editable_environment(environment, sources, package):
    """As `pip install -e` leaves it, with a `where` command that imports the package."""
    venv.create(environment, symlinks=sys.platform != "win32")
    (site,) = environment.glob("**/site-packages")
    (site / f"__editable__.{package}-1.0.pth").write_text(f"{sources}\n", encoding="utf-8")
    script = environment / "bin/where"
    start = f"#!/bin/sh\n'''exec' \"{environment}/bin/python\" \"$0\" \"$@\"\n' '''\n"
    write(
        environment,
        {"bin/where": f"{start}import sys, {package}\nprint(sys.prefix)\nprint({package}.__file__)\n"},
    )
    script.chmod(0o755)
    return site
