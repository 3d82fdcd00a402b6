"""The stored form of a task's branch."""

import pytest

from nightshift_desktop.store.branch import Accepting, Branch, Dropped, Landed, Open

PLACE = {"checkout": "/app", "repository": "/app", "subfolder": "", "base": "main"}


@pytest.mark.parametrize(
    ("stored", "state"),
    [
        ({}, Open()),
        ({"landing": {"old": "a"}, "landed": None, "is_gone": False}, Accepting({"old": "a"})),
        ({"landing": None, "landed": "b", "is_gone": True}, Landed("b")),
        ({"landing": None, "landed": None, "is_gone": True}, Dropped()),
    ],
)
def test_each_state_is_read_as_it_was_stored(stored, state):
    branch = Branch.from_json(PLACE | stored)

    assert branch.state == state
    assert stored.items() <= branch.to_json().items()
