"""Compares the packages in the user's node_modules with those that the project asks for."""

import posixpath
import re
from pathlib import Path

from nightshift_desktop.checker.manifests import Files, Project, subtable, table

_MAJOR_VERSION = re.compile(r"[\^~]?(\d+)(\.[\w.*-]+)?")


def needs_packages(files: Files) -> bool:
    manifests = [table(path, content) for path, content in files.items() if path.endswith("package.json")]
    return len(manifests) > 1 or any(_declared(manifest) for manifest in manifests)


def installed_at(root: Path, project: Project) -> float | None:
    """When a package was last installed, or None if none ever was."""
    folder = root / project.folder
    places = [
        *folder.glob("node_modules/[!.]*"),
        *folder.glob(".pnp.*"),
        *folder.glob("node_modules/.*lock*"),
    ]
    return max((place.lstat().st_mtime for place in places), default=None)


def is_satisfied(root: Path, project: Project, files: Files) -> bool:
    """Whether what is installed is what the files ask for, as far as that can be seen."""
    modules = root / project.folder / "node_modules"
    lock = next(filter(None, (files.get(project.path(name)) for name in project.manager.lock_files)), b"")
    if lock and (pnpm_record := modules / ".pnpm/lock.yaml").is_file():
        return pnpm_record.read_bytes().split() == lock.split()
    if lock and (npm_record := modules / ".package-lock.json").is_file():
        return _matches_npm_lock(npm_record, lock)
    return all(
        _has_package([root / posixpath.dirname(path) / "node_modules", modules], name, str(wanted), lock)
        for path, content in files.items()
        if path.endswith("package.json")
        for name, wanted in _declared(table(path, content)).items()
    )


def _declared(manifest: dict[str, object]) -> dict[str, object]:
    return subtable(manifest, "dependencies") | subtable(manifest, "devDependencies")


def _matches_npm_lock(record: Path, lock: bytes) -> bool:
    def versions(content: bytes) -> dict[str, object]:
        packages = subtable(table(record, content), "packages").items()
        return {
            place: facts.get("version")
            for place, facts in packages
            if place and isinstance(facts, dict) and not facts.get("optional")
        }

    return versions(record.read_bytes()) == versions(lock)


def _has_package(folders: list[Path], name: str, wanted: str, lock: bytes) -> bool:
    manifest = next(filter(Path.is_file, (folder / name / "package.json" for folder in folders)), None)
    if manifest is None:
        return False
    version = str(table(manifest, manifest.read_bytes()).get("version"))
    major = _MAJOR_VERSION.fullmatch(wanted)
    if major is None:
        return True
    # Each lock format has the version soon after the name.
    is_locked = re.search(f"{re.escape(name)}(?s:.){{0,200}}{re.escape(version)}".encode(), lock)
    return version.partition(".")[0] == major[1] and bool(is_locked or not lock)
