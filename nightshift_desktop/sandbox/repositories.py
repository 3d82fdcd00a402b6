"""What git needs inside a sandbox, and what of a repository must stay as the user left it."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from nightshift_desktop.sandbox.package_managers import Places, read_settings
from nightshift_desktop.sandbox.policy import Access, Kind, Policy, file_with, paths
from nightshift_desktop.sandbox.toolchains import program_access
from nightshift_desktop.sandbox.variables import without_passwords
from nightshift_desktop.settings.sandbox import is_loopback

# Sections that hold credentials, or that lead to programs which would ask for them.
_PRIVATE_SECTION = re.compile(
    r"^[ \t]*\[(?:credential|http|github|sendemail|gpg)\b(?:.*\n?)(?:(?![ \t]*\[).*\n)*", re.I | re.M
)
_PRIVATE_LINE = re.compile(
    r"^[ \t]*[\w-]*(?:token|passw|secret|apikey|gpgsign)[\w-]*[ \t]*=.*\n?", re.I | re.M
)
_FILTER_COMMAND = re.compile(r"^[ \t]*(?:clean|smudge|process|driver)[ \t]*=(.*)", re.M)
_FULL_PATH = re.compile(r"""(?<![^\s"'])/[^\s\\"']+""")
_REMOTE_HOST = re.compile(
    r"""^[ \t]*url[ \t]*=[ \t]*"?(?:\w[\w+]*://)?(?:[^@/\s]*@)?([\w.-]+\.[\w-]+)[:/]""", re.M
)


@dataclass(frozen=True)
class GitFolders:
    """The places of one of the user's repositories."""

    root: Path
    own: Path
    """Its .git, which for a linked worktree or a submodule is elsewhere."""
    shared: Path
    """Where its objects, hooks and settings are."""

    @classmethod
    def around(cls, folder: Path) -> "GitFolders | None":
        """The repository that holds the folder, found without running git. Blocks."""
        root = next((place for place in (folder, *folder.parents) if (place / ".git").exists()), None)
        if root is None:
            return None
        own = root / (read_settings(root / ".git") or ".git").removeprefix("gitdir:").strip()
        shared = own / (read_settings(own / "commondir") or ".").strip()
        if not (shared / "objects").is_dir():
            return None
        return cls(root, Path(os.path.realpath(own)), Path(os.path.realpath(shared)))

    @property
    def project(self) -> Path:
        """The main checkout, which its linked worktrees share their settings with."""
        return self.shared.parent if self.shared.name == ".git" else self.root

    def code_hosts(self) -> Access:
        hosts = _REMOTE_HOST.findall(read_settings(self.shared / "config") or "")
        return Access(hosts=tuple(host.lower() for host in hosts if not is_loopback(host)))

    def filter_programs(self, environment: Mapping[str, str], around: Policy) -> Access:
        """The programs and scripts that the user's filters and merge drivers name in full. Blocks."""
        settings = [read_settings(self.shared / "config") or "", *_user_settings(environment).values()]
        commands = _FILTER_COMMAND.findall("\n".join(settings))
        return program_access(_FULL_PATH.findall("\n".join(commands)), around)

    def objects(self) -> Access:
        """What a private copy borrows."""
        stores = [folder / name for folder in with_submodules(self.shared) for name in ("objects", "lfs")]
        for store in stores:
            borrowed = (read_settings(store / "info/alternates") or "").splitlines()
            found = (Path(os.path.normpath(store / line)) for line in borrowed if line.endswith("objects"))
            stores += [one for one in found if one not in stores]
        return paths(Kind.READ, stores)

    def in_place(self, folder: Path, environment: Mapping[str, str]) -> Access:
        """Lets a task commit, but not leave a hook or a setting that git would run later. Blocks."""
        access = self.objects() | paths(Kind.READ, [self.own, self.shared])
        # From a subfolder, git and the project's tools look upwards.
        access |= paths(Kind.READ, [self.root])
        user_settings = "\n".join(_user_settings(environment).values())
        protected = [self.root / ".git"] if self.own != self.root / ".git" else []
        for data in with_submodules(self.shared):
            if data.is_relative_to(folder):
                # As a mount it cannot be renamed, with all that it protects.
                access |= paths(Kind.WRITE, [data])
                with suppress(OSError):
                    (data / "hooks").mkdir(exist_ok=True)
            settings = read_settings(data / "config") or ""
            access |= file_with(data / "config", os.fsencode(git_settings_without_credentials(settings)))
            protected += [data / "hooks", data / "config.worktree", data / "worktrees"]
            protected += _named(settings, "path", data, environment)
            protected += _named(f"{settings}\n{user_settings}", "hookspath", self.root, environment)
            protected += [tree / ".git" for tree in _named(settings, "worktree", data, environment)]
        # Husky's hooks folder only passes each call on to the folder above it.
        protected += [place.parent for place in protected if place.name == "_"]
        return access | paths(Kind.PROTECTED, [place for place in protected if place != folder])


def git_settings_without_credentials(text: str) -> str:
    return without_passwords(_PRIVATE_LINE.sub("", _PRIVATE_SECTION.sub("", f"{text}\n")))


def git_user_access(environment: Mapping[str, str]) -> Access:
    """The user's identity and other settings of git's, without credentials. Blocks."""
    places = Places(environment)
    access = paths(Kind.READ, [places[f"XDG_CONFIG_HOME/git/{name}"] for name in ("ignore", "attributes")])
    for file, text in _user_settings(environment).items():
        access |= file_with(file, os.fsencode(git_settings_without_credentials(text)))
        named = _named(text, "excludesfile|attributesfile|template", file.parent, environment)
        access |= paths(Kind.READ, filter(os.path.isfile, named))
    return access


def _user_settings(environment: Mapping[str, str]) -> dict[Path, str]:
    """Each of the user's settings files, and those that they include."""
    places = Places(environment)
    files = [places[".gitconfig"], places["XDG_CONFIG_HOME/git/config"]]
    files += [Path(chosen)] if os.path.isabs(chosen := environment.get("GIT_CONFIG_GLOBAL", "")) else []
    found: dict[Path, str] = {}
    for file in files:
        if file not in found and (text := read_settings(file)) is not None:
            found[file] = text
            files += _named(text, "path", file.parent, environment)
    return found


def _named(settings: str, keys: str, start: Path, environment: Mapping[str, str]) -> list[Path]:
    """The paths that these keys have as values."""
    values = re.findall(rf'^[ \t]*(?:{keys})[ \t]*=[ \t]*"?([^"\n]*[^"\s])', settings, re.I | re.M)
    home = Places(environment)[""]
    return [
        Path(os.path.normpath(home / value[2:] if value.startswith("~/") else start / value))
        for value in values
    ]


def with_submodules(data: Path) -> Iterator[Path]:
    """A .git folder, and those of its submodules."""
    yield data
    for folder, inner, files in os.walk(data / "modules"):
        if "HEAD" in files:
            inner.clear()
            yield from with_submodules(Path(folder))
