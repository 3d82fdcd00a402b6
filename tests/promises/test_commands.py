import pytest

from nightshift_desktop.cli import nightshift
from tests.promises.describe import commands, released

RELEASED = released("commands.json")


def assert_accepts_as_much(now, then, name):
    assert then["required"] or not now["required"], f"{name} has become required"
    assert now["many"] or not then["many"], f"{name} no longer takes several values"
    assert not now["choices"] or then["choices"], f"{name} no longer takes any value"
    assert not now["choices"] or set(then["choices"]) <= set(now["choices"]), f"{name} has lost a choice"


@pytest.mark.parametrize("path", RELEASED)
def test_a_command_keeps_its_flags_and_arguments(path):
    then = RELEASED[path]
    now = commands(nightshift)[path]

    for flag, option in then["options"].items():
        assert flag in now["options"]
        assert now["options"][flag]["takesValue"] == option["takesValue"], flag
        assert_accepts_as_much(now["options"][flag], option, flag)
    assert len(now["arguments"]) >= len(then["arguments"])
    for place, argument in enumerate(then["arguments"]):
        assert_accepts_as_much(now["arguments"][place], argument, f"argument {place + 1}")

    added = [option for flag, option in now["options"].items() if flag not in then["options"]]
    added += now["arguments"][len(then["arguments"]) :]
    assert not any(one["required"] for one in added)
