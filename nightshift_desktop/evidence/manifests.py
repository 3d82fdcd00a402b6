"""Files such as package.json, which hold both a project's dependencies and the settings of its tests."""

import json
import posixpath
import re
import tomllib
from collections.abc import Iterator
from typing import Any

import tomlkit

Table = dict[str, Any]
Key = tuple[str, ...]

# What describes the package and its dependencies. Any other key may decide what a check does.
_PACKAGE_KEYS = {
    "package.json": re.compile(
        r"(\w*[dD]ependencies\w*|overrides|resolutions|pnpm|packageManager|engines|name|version|description"
        r"|keywords|author|contributors|license|repository|homepage|bugs|funding|private|type|main|module"
        r"|browser|exports|imports|types|typings|bin|files|sideEffects|publishConfig)(\..*)?"
    ),
    "pyproject.toml": re.compile(
        r"(project|build-system|dependency-groups|tool\.(poetry|uv|setuptools\w*|flit|maturin)"
        r"|tool\.(hatch|pdm)\.(build|version|metadata|dev-dependencies))(\..*)?"
    ),
    "Cargo.toml": re.compile(
        r"(?!package\.autotests|lib\.(doc)?test|lib\.harness|features\.default)"
        r"(package|lib|bin|features|target|patch|[\w-]*dependencies|workspace\.(package|dependencies))(\..*)?"
    ),
}
_REQUIREMENTS = re.compile(r"requirements[\w.-]*\.(txt|in)")
_ONLY_DEPENDENCIES = re.compile(
    rf".*\.lockb?|.*-lock\.(json|yaml)|npm-shrinkwrap\.json|go\.(mod|sum)|{_REQUIREMENTS.pattern}"
)
_PACKAGE_NAME = re.compile(r"[A-Za-z0-9][\w.-]*")
_GO_REQUIREMENT = re.compile(r"^(?:require)?[ \t]+(\S+) v\S+$", re.MULTILINE)


def has_test_settings(path: str) -> bool:
    """Whether it is a manifest that can hold settings for tests beside its dependencies."""
    return posixpath.basename(path) in _PACKAGE_KEYS


def names_dependencies(path: str) -> bool:
    return has_test_settings(path) or bool(_ONLY_DEPENDENCIES.fullmatch(posixpath.basename(path)))


def with_old_settings(path: str, old: str, new: str) -> str:
    """The new manifest with the old one's settings. Raises ValueError if either cannot be read."""
    name = posixpath.basename(path)
    is_package_key = _PACKAGE_KEYS[name].fullmatch
    old_values = dict(_leaves(_parsed(name, old)))
    new_values = dict(_leaves(_parsed(name, new)))
    mixed = {key: value for key, value in new_values.items() if is_package_key(".".join(key))}
    mixed |= {key: value for key, value in old_values.items() if not is_package_key(".".join(key))}
    if mixed == new_values:
        return new
    table = _nested(mixed)
    return json.dumps(table, indent=2) + "\n" if name.endswith(".json") else tomlkit.dumps(table)


def dependencies_in(path: str, text: str) -> set[str]:
    """The names of the packages that a manifest asks for. Empty if it cannot be read."""
    name = posixpath.basename(path)
    if name == "go.mod":
        return set(_GO_REQUIREMENT.findall(text))
    if _REQUIREMENTS.fullmatch(name):
        return _names_in(text.splitlines())
    if name not in _PACKAGE_KEYS:
        return set()
    try:
        table = _parsed(name, text)
    except ValueError:
        return set()
    names = set()
    for key, value in _leaves(table):
        place = next((place for place, part in enumerate(key) if "dependenc" in part.lower()), None)
        if place is not None and isinstance(value, list):
            names |= _names_in(value)
        elif place is not None:
            names.update(key[place + 1 : place + 2])
    return names


def _names_in(requirements: list[Any]) -> set[str]:
    matches = (_PACKAGE_NAME.match(one) for one in requirements if isinstance(one, str))
    return {found[0].lower() for found in matches if found}


def _parsed(name: str, text: str) -> Table:
    text = text.removeprefix("\ufeff")
    table = json.loads(text or "{}") if name.endswith(".json") else tomllib.loads(text)
    if not isinstance(table, dict):
        raise ValueError(name)
    return table


def _leaves(table: Table, above: Key = ()) -> Iterator[tuple[Key, Any]]:
    for name, value in table.items():
        if isinstance(value, dict) and value:
            yield from _leaves(value, (*above, name))
        else:
            yield (*above, name), value


def _nested(values: dict[Key, Any]) -> Table:
    top: Table = {}
    for (*above, name), value in values.items():
        table = top
        for part in above:
            table = table.setdefault(part, {})
            if not isinstance(table, dict):
                raise ValueError(part)
        table.setdefault(name, value)
    return top
