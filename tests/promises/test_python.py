"""Names are looked up at run time, so a stub that imports one from elsewhere passes, as does a base class."""

import importlib
import inspect
import sys
from typing import NamedTuple

import pytest

from tests.promises import describe

RELEASED = describe.released("python.json")
LINUX_LIBRARIES = ("Xlib", "jeepney")
BY_POSITION = ("", "POSITIONAL_ONLY")


class Parameter(NamedTuple):
    kind: str
    name: str
    default: str

    @classmethod
    def parse(cls, text):
        head, _, default = text.partition("=")
        kind, _, name = head.rpartition(" ")
        return cls(kind, name, default)


def broken_calls(then, now):
    """Why a call that fitted the parameters `then` might not fit those `now`."""
    old = [Parameter.parse(text) for text in then]
    new = [Parameter.parse(text) for text in now]
    kept = []
    for place, parameter in enumerate(old):
        if parameter.kind in BY_POSITION or parameter.kind == "VAR_POSITIONAL":
            candidates = new[place : place + 1]
        else:
            candidates = new
        match = next((one for one in candidates if stands_for(one, parameter)), None)
        if match is None:
            yield f"{parameter.name} is gone, has moved or is passed differently"
            continue
        kept.append(match)
        if parameter.default and not match.default:
            yield f"{parameter.name} has become required"
        elif parameter.default not in ("", "...", match.default):
            yield f"the default of {parameter.name} was {parameter.default}"
    for parameter in new:
        if parameter not in kept and not parameter.default and not parameter.kind.startswith("VAR_"):
            yield f"{parameter.name} is new and required"


def stands_for(new, old):
    if old.kind.startswith("VAR_"):
        return new.kind == old.kind
    if old.kind == "POSITIONAL_ONLY":
        return new.kind in BY_POSITION
    return new.name == old.name and new.kind in ("", old.kind)


def has_attribute(cls, name):
    """On the class, as a field, or as something that the constructor sets."""
    if hasattr(cls, name):
        return True
    for base in cls.__mro__:
        constructor = getattr(vars(base).get("__init__"), "__code__", None)
        if name in inspect.get_annotations(base) or (constructor and name in constructor.co_names):
            return True
    return False


def broken_function(function, now, then):
    if describe.is_async(function) != ("async" in then):
        yield "it has changed between plain and async"
    yield from broken_calls(then.get("async", then.get("def")), now)


def broken_class(cls, then):
    if not inspect.isclass(cls):
        yield "it is no longer a class"
        return
    for path in then.get("bases", ()):
        module, _, name = path.rpartition(".")
        if not issubclass(cls, getattr(importlib.import_module(module), name)):
            yield f"it is no longer a {name}"
    if "init" in then:
        yield from broken_calls(then["init"], describe.constructor_parameters(cls))
    for name in then.get("attributes", ()):
        if not has_attribute(cls, name):
            yield f"{name} is gone"
    for name, value in then.get("values", {}).items():
        if getattr(cls, name, None) != value:
            yield f"{name} is no longer {value!r}"
    for name, method in then.get("methods", {}).items():
        if not callable(getattr(cls, name, None)):
            yield f"{name}() is gone"
            continue
        for problem in broken_function(getattr(cls, name), describe.method_parameters(cls, name), method):
            yield f"{name}(): {problem}"


def broken_name(module, name, then):
    if not hasattr(module, name):
        return ["it is gone"]
    value = getattr(module, name)
    if then == "constant":
        return []
    if "class" in then:
        return broken_class(value, then["class"])
    return broken_function(value, describe.parameters(value), then)


def test_every_module_keeps_its_names_and_their_parameters():
    problems = []
    for path, names in RELEASED.items():
        try:
            module = importlib.import_module(path)
        except ImportError as error:
            if sys.platform == "linux" or error.name not in LINUX_LIBRARIES:
                problems.append(f"{path}: {error}")
            continue
        for name, then in names.items():
            problems += [f"{path}.{name}: {problem}" for problem in broken_name(module, name, then)]
    assert not problems, "\n".join(problems)


@pytest.mark.parametrize(
    ("now", "fits"),
    [
        (lambda a, b=1, *, c=None: 0, True),
        (lambda a=0, b=1, c=None, d=2, **more: 0, True),
        (lambda a, b=2, *, c=None: 0, False),
        (lambda a, b, *, c=None: 0, False),
        (lambda a, d=0, b=1, *, c=None: 0, False),
        (lambda a, *, b=1, c=None: 0, False),
        (lambda x, b=1, *, c=None: 0, False),
        (lambda a, b=1: 0, False),
        (lambda a, b=1, *, c=None, d: 0, False),
    ],
)
def test_only_additions_are_allowed(now, fits):
    then = describe.parameters(lambda a, b=1, *, c=None: 0)
    assert (not list(broken_calls(then, describe.parameters(now)))) == fits
