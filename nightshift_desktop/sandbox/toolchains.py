"""Finds the installations that a task's PATH and variables lead to, so that they can be read."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from nightshift_desktop.sandbox.policy import Access, Kind, Policy, paths
from nightshift_desktop.system.terminal_variables import any_of

# Variables whose values are folders or files of a toolchain.
_PLACES = any_of("""
    PYTHONPATH PYTHONHOME VIRTUAL_ENV CONDA_PREFIX PYENV_ROOT RBENV_ROOT NVM_DIR FNM_DIR VOLTA_HOME NODE_PATH
    GOROOT RUSTUP_HOME JAVA_HOME JDK_HOME MAVEN_HOME M2_HOME GRADLE_HOME CLASSPATH ANDROID_HOME
    ANDROID_SDK_ROOT ANDROID_NDK* DOTNET_ROOT GEM_HOME GEM_PATH PERL5LIB R_LIBS* ASDF_DIR ASDF_DATA_DIR
    MISE_DATA_DIR CUDA_HOME CUDA_PATH VCPKG_ROOT SDKROOT DEVELOPER_DIR CPATH C*_INCLUDE_PATH *LIBRARY_PATH
    PKG_CONFIG_PATH CMAKE_PREFIX_PATH SSL_CERT_* *_SSL_CERT_FILE *_CA_BUNDLE *_CA_CERTS *_CAINFO *_CAFILE
    PIP_CERT PIP_FIND_LINKS PIP_CONSTRAINT
""")
# What a version manager's shims read, though no variable says so.
_IN_THE_HOME = (
    ".rustup", ".pyenv", ".asdf", ".tool-versions", ".local/share/mise", ".config/mise/config.toml",
    ".local/lib", ".gem/ruby", ".local/share/gem/ruby", ".nix-profile", "Library/Python",
)  # fmt: skip
_ON_THE_SYSTEM = ("/run/current-system", "/run/opengl-driver")
_PROGRAM_FOLDERS = ("bin", "sbin", "shims", "condabin")
_INSTALLATION_SIGNS = ("pyvenv.cfg", "conda-meta", "libexec", "versions", "installs")
# These hold thousands of programs, and no link into a home.
_SYSTEM_FOLDERS = tuple(map(Path, ("/bin", "/sbin", "/usr/bin", "/usr/sbin")))


def toolchain_access(environment: Mapping[str, str], around: Policy) -> Access:
    """Returns what a task needs to reach in order to use the user's toolchains.

    `around` says what is hidden and what the task can write. Blocks.
    """
    home = Path(environment.get("HOME") or Path.home())
    places = [*(home / name for name in _IN_THE_HOME), *map(Path, _ON_THE_SYSTEM)]
    for name, value in environment.items():
        places += _full_paths(value) if _PLACES.match(name) else []
    for folder in _full_paths(environment.get("PATH", "")):
        places += _behind_folder(folder, around)
    writable = [rule.path for rule in around.rules if rule.kind is Kind.WRITE]
    for folder in writable:
        for venv in (".venv", "venv", "env"):
            places += _python_of(folder / venv / "bin")
    return readable(places, around)


def program_access(command: list[str], around: Policy) -> Access:
    """An agent's program with its installation, and the files that its arguments name. Blocks."""
    files = [Path(word) for word in command if os.path.isabs(word) and os.path.isfile(word)]
    places = [place for file in files for place in (file, *_behind_program(file))]
    places += [
        folder
        for file in files
        for folder in Path(os.path.realpath(file)).parents
        if folder.name == "node_modules"
    ]
    return readable(places, around)


def readable(places: list[Path], around: Policy) -> Access:
    """Those of the places that are safe to show: none that is a whole home, or that the task could move."""
    private = [rule.path for rule in around.rules if rule.kind in (Kind.HIDDEN, Kind.SCRATCH)]
    too_wide = {folder for place in private for folder in (place, *place.parents)}
    shown = []
    for place in filter(os.path.exists, dict.fromkeys(places)):
        if Path(os.path.realpath(place)) not in too_wide and not _is_tasks_own(place, around):
            shown.append(place)
    return paths(Kind.READ, shown)


def _is_tasks_own(place: Path, around: Policy) -> bool:
    """Whether the way to it leads through a folder in which the task could put a link of its own."""
    return any(around.lets_write(Path(os.path.realpath(folder))) for folder in place.parents)


def _behind_folder(folder: Path, around: Policy) -> Iterator[Path]:
    if _is_tasks_own(folder / "program", around):
        yield from _python_of(folder)
    elif folder not in _SYSTEM_FOLDERS:
        yield from _installation_of(folder)
        with suppress(OSError), os.scandir(folder) as entries:
            links = [entry.path for entry in entries if entry.is_symlink()]
            # A link to a neighbour leads nowhere new.
            for link in (link for link in links if os.sep in os.readlink(link)):
                yield from _behind_program(Path(link))


def _python_of(folder: Path) -> list[Path]:
    """The Python behind a venv that the task can write. No other link of the task's is followed."""
    link = folder / "python"
    real = Path(os.path.realpath(link))
    if not (real.name.startswith(("python", "pypy")) and (real.parent.parent / "lib").is_dir()):
        return []
    # The venv may name it by way of other links, which are needed too.
    while link.parent == folder and link.is_symlink():
        link = folder / os.readlink(link)
    return [link, *_behind_program(real)]


def _behind_program(program: Path) -> list[Path]:
    real = Path(os.path.realpath(program))
    if not (real.is_file() and os.access(real, os.X_OK)):
        return []
    packages = [folder for folder in real.parents if folder.name == "node_modules"]
    places = [program, *packages[-1:]]
    for folder in dict.fromkeys((program.parent, real.parent)):
        places += _installation_of(folder) if folder.name in _PROGRAM_FOLDERS else []
    return places


def _installation_of(folder: Path) -> list[Path]:
    """A folder of programs, and what lies beside it if that is their installation."""
    prefix = folder.parent
    if prefix.name == "node_modules":
        return [prefix]
    if folder.name not in _PROGRAM_FOLDERS:
        return [folder]
    if (prefix / "pyvenv.cfg").is_file():
        python = Path(os.path.realpath(folder / "python")).parent
        base = _installation_of(python) if python != Path(os.path.realpath(folder)) else []
        return [prefix, folder / "python", *base]
    if any((prefix / sign).exists() for sign in _INSTALLATION_SIGNS) and prefix.name != ".local":
        return [folder, prefix]
    # ~/.local and a project have a bin too, beside much that is private.
    is_shared = prefix.name == ".local" or (prefix / ".git").exists()
    return [folder, prefix] if (prefix / "lib").is_dir() and not is_shared else [folder]


def _full_paths(value: str) -> list[Path]:
    return [Path(entry) for entry in value.split(os.pathsep) if os.path.isabs(entry)]
