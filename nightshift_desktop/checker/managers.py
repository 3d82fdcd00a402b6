"""The package managers that Nightshift knows, one in each row."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import Enum, auto


class Language(Enum):
    NODE = auto()
    PYTHON = auto()
    RUST = auto()
    GO = auto()


@dataclass(frozen=True)
class Manager:
    """One package manager. Its commands run in the project's folder."""

    name: str
    language: Language
    signs: tuple[str, ...]
    """A project is this manager's if it has one of these files, and no earlier row's."""
    install: str | None
    """Installs exactly what the files say. None if Nightshift cannot do that."""
    relock: str | None = None
    """Makes the lock file again from the manifests, and keeps the versions that still fit."""
    outdated: str | None = None
    """A regex for what `install` says when the lock file does not match the manifests."""
    copies_local_packages: bool = False
    """Whether a dependency on a folder is installed as a copy, and not as a link."""
    variables: tuple[tuple[str, str], ...] = ()

    @property
    def lock_files(self) -> tuple[str, ...]:
        return self.signs if self.relock else ()


_NPM_OPTIONS = "--no-audit --no-fund"

PIP = Manager(
    "pip",
    Language.PYTHON,
    ("requirements.txt", "requirements-dev.txt", "pyproject.toml", "setup.py"),
    install="-m pip install --disable-pip-version-check",
    copies_local_packages=True,
)
MANAGERS = (
    Manager(
        "pnpm",
        Language.NODE,
        ("pnpm-lock.yaml",),
        install="pnpm install --frozen-lockfile",
        relock="pnpm install --lockfile-only --no-frozen-lockfile",
        outdated="ERR_PNPM_OUTDATED_LOCKFILE",
        copies_local_packages=True,
    ),
    Manager(
        "yarn",
        Language.NODE,
        ("yarn.lock",),
        # Every version of Yarn takes this option, though the later ones prefer another name.
        install="yarn install --frozen-lockfile",
        relock="yarn install",
        outdated="lockfile needs to be updated|YN0028",
        copies_local_packages=True,
        # Plug'n'Play reads the cache while the code runs, so that must be in the project.
        variables=(("YARN_ENABLE_GLOBAL_CACHE", "false"), ("YARN_ENABLE_IMMUTABLE_INSTALLS", "false")),
    ),
    Manager(
        "bun",
        Language.NODE,
        ("bun.lock", "bun.lockb"),
        install="bun install --frozen-lockfile",
        relock="bun install --lockfile-only",
        outdated="lockfile had changes",
        copies_local_packages=True,
    ),
    Manager(
        "npm",
        Language.NODE,
        ("package-lock.json", "npm-shrinkwrap.json"),
        install=f"npm ci {_NPM_OPTIONS}",
        relock=f"npm install --package-lock-only {_NPM_OPTIONS}",
        outdated="are in sync",
    ),
    Manager("npm", Language.NODE, ("package.json",), install=f"npm install --no-package-lock {_NPM_OPTIONS}"),
    Manager(
        "uv",
        Language.PYTHON,
        ("uv.lock",),
        install="uv sync --locked",
        relock="uv lock",
        outdated="needs to be updated",
        copies_local_packages=True,
    ),
    Manager(
        "Poetry",
        Language.PYTHON,
        ("poetry.lock",),
        install="poetry install --no-interaction",
        relock="poetry lock --no-interaction",
        outdated="changed significantly",
        copies_local_packages=True,
        variables=(("POETRY_VIRTUALENVS_IN_PROJECT", "true"), ("POETRY_VIRTUALENVS_CREATE", "true")),
    ),
    Manager("PDM", Language.PYTHON, ("pdm.lock",), install=None),
    Manager("Pipenv", Language.PYTHON, ("Pipfile.lock", "Pipfile"), install=None),
    Manager("conda", Language.PYTHON, ("environment.yml", "environment.yaml"), install=None),
    PIP,
    Manager(
        "Cargo",
        Language.RUST,
        ("Cargo.lock",),
        install="cargo fetch --locked",
        relock="cargo update --workspace",
        outdated="--locked was passed",
    ),
    Manager("Cargo", Language.RUST, ("Cargo.toml",), install="cargo fetch"),
    Manager("Go", Language.GO, ("go.sum",), install="go mod download", relock="go mod tidy"),
    Manager("Go", Language.GO, ("go.mod",), install="go mod download"),
)


def manager_of(language: Language, file_names: Collection[str]) -> Manager | None:
    """The manager of a folder with these files."""
    rows = (one for one in MANAGERS if one.language is language)
    return next((one for one in rows if any(sign in file_names for sign in one.signs)), None)


def manager_of_lock_file(file_name: str) -> Manager | None:
    return next((one for one in MANAGERS if file_name in one.lock_files), None)
