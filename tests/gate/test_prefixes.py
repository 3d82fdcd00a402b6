"""Whether a request keeps the start of an earlier one, on each wire."""

import json

import pytest

from nightshift_desktop.gate.prefixes import Part, blocks_of, first_change

MARKER = {"cache_control": {"type": "ephemeral"}}


def user(content):
    return {"role": "user", "content": content}


def anthropic(tools, system, said):
    return {"tools": tools, "system": system, "messages": [user(text) for text in said]}


def chat(tools, system, said):
    return {"tools": tools, "messages": [{"role": "system", "content": system}, *map(user, said)]}


def responses(tools, system, said):
    return {"tools": tools, "instructions": system, "input": [user(text) for text in said]}


def responses_with_tools_in_the_input(tools, system, said):
    listed = {"type": "additional_tools", "role": "developer", "tools": tools}
    return {"input": [listed, {"role": "developer", "content": system}, *map(user, said)]}


def change(earlier, later):
    return first_change(blocks_of(json.dumps(earlier).encode()), blocks_of(json.dumps(later).encode()))


@pytest.mark.parametrize("wire", [anthropic, chat, responses, responses_with_tools_in_the_input])
def test_the_first_part_that_differs_is_named(wire):
    tools = [{"name": "bash"}, {"name": "read"}]
    earlier = wire(tools, "Be brief.", ["one", "two"])

    assert change(earlier, earlier) is None
    assert change(earlier, wire(tools, "Be brief.", ["one", "two", "three"])) is None
    for other_tools in (tools[::-1], tools[:1], [*tools, {"name": "write"}]):
        assert change(earlier, wire(other_tools, "It is noon.", ["one", "two"])).part == Part.TOOLS
    assert change(earlier, wire(tools, "It is noon.", ["one", "two"])).part == Part.SYSTEM
    for said in (["two", "one"], ["one", "2", "three"], ["one"]):
        assert change(earlier, wire(tools, "Be brief.", said)).part == Part.MESSAGES


def test_a_moved_cache_marker_is_no_change():
    result = {"type": "tool_result", "tool_use_id": "1"}
    marked = [
        [{"type": "text", "text": "one", **MARKER}],
        [{**result, "content": [{"type": "text", "text": "ok", **MARKER}], **MARKER}],
    ]
    plain = ["one", [{**result, "content": "ok"}, {"type": "text", "text": "Go on.", **MARKER}]]
    earlier = anthropic([{"name": "bash", **MARKER}], [{"type": "text", "text": "Hi", **MARKER}], marked)

    assert change(earlier, anthropic([{"name": "bash"}], "Hi", plain)) is None


def test_a_change_says_how_much_came_before_it():
    earlier = anthropic([], "s" * 600, ["a" * 300, "b" * 100])

    assert change(earlier, anthropic([], "s" * 600, ["a" * 300, "c"])).kept == 0.9


@pytest.mark.parametrize("body", [b"", b"[]", b'{"messages": 3}', b'{"messages": [3]}', b"\xff"])
def test_what_cannot_be_read_has_no_blocks(body):
    assert blocks_of(body) == []
