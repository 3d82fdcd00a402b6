import json
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nightshift_desktop.demo.wires import BY_PATH_END, USAGE, Said
from nightshift_desktop.gate.meter import Meter
from nightshift_desktop.pricing.tokens import Tokens

DECOY = '你好 🌙\u2028 "usage": {"output_tokens": 9}\n\ndata: [DONE]\n\n'
wires = st.sampled_from(list(BY_PATH_END.values()))


def metered(body, streamed=True, cuts=()):
    meter = Meter(streamed)
    for start, end in pairwise([0, *sorted(cuts), len(body)]):
        meter.feed(body[start:end])
    meter.end()
    return meter


def stream(*events):
    return "".join(f"data: {one if one == '[DONE]' else json.dumps(one)}\n\n" for one in events).encode()


@given(wires, st.booleans(), st.sampled_from(["\n", "\r\n", "\r"]), st.booleans(), st.data())
def test_usage_is_the_same_however_the_bytes_are_split(wire, streamed, line_end, cut, data):
    whole, events = wire(Said("m", DECOY, None, cut))
    text = (
        ": keep-alive\n\n".join(["", *events]) if streamed else "\n\n" + json.dumps(whole, ensure_ascii=False)
    )
    body = text.replace("\n", line_end).encode()
    cuts = data.draw(st.one_of(st.lists(st.integers(0, len(body))), st.just(range(len(body)))))
    meter = metered(body, streamed, cuts)
    assert (meter.tokens, meter.succeeded) == (USAGE, True)
    assert (meter.finish in ("max_tokens", "length", "max_output_tokens")) == cut


@given(wires, st.data())
def test_a_stream_that_ends_early_is_unknown_or_right_but_never_wrong(wire, data):
    events = wire(Said("m", DECOY, None, False))[1]
    final = next(index for index in reversed(range(len(events))) if "[DONE]\n" not in events[index])
    before_the_end = len("".join(events[: final + 1]).encode()) - 3
    body = "".join(events).encode()
    assert metered(body[: data.draw(st.integers(0, before_the_end))]).tokens is None


FIELDS = """type usage message delta choices error response finish_reason input_tokens output_tokens
    prompt_tokens completion_tokens total_tokens iterations prompt_tokens_details cached_tokens"""
json_values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.sampled_from(["message_stop", "error", "response.failed"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(FIELDS.split()),
            inner,
        )
    ),
)


@given(st.lists(json_values, max_size=4), st.binary(), st.booleans())
def test_no_reply_breaks_the_meter(events, noise, streamed):
    body = stream(*events, "[DONE]") + noise if streamed else json.dumps(events[:1] and events[0]).encode()
    tokens = metered(body, streamed).tokens
    assert tokens is None or min(tokens.to_json().values()) >= 0


@pytest.mark.parametrize(
    ("usage", "expected"),
    [
        ({"prompt_tokens": 10, "completion_tokens": 2}, Tokens(10, 0, 0, 2)),
        ({"prompt_tokens": 10, "completion_tokens": 2, "prompt_tokens_details": None}, Tokens(10, 0, 0, 2)),
        (
            {
                "prompt_tokens": 10,
                "completion_tokens": 2,
                "prompt_tokens_details": {"cached_tokens": 4, "cache_write_tokens": 1},
            },
            Tokens(5, 4, 1, 2),
        ),
        (
            {
                "prompt_tokens": 10,
                "completion_tokens": 2,
                "prompt_cache_hit_tokens": 4,
                "prompt_tokens_details": {"cached_tokens": 4},
            },
            Tokens(6, 4, 0, 2),
        ),
        ({"prompt_tokens": 8, "total_tokens": 8}, Tokens(8, 0, 0, 0)),
        ({"prompt_tokens": 8}, None),
        (None, None),
    ],
)
def test_openai_usage_in_a_chunk_of_its_own(usage, expected):
    meter = metered(
        stream(
            {"choices": [{"finish_reason": "stop"}], "usage": None}, {"choices": [], "usage": usage}, "[DONE]"
        )
    )
    assert (meter.tokens, meter.succeeded) == (expected, True)


def test_anthropic_deltas_replace_what_they_carry_and_compaction_is_added():
    compaction = {"type": "compaction", "input_tokens": 100, "output_tokens": 20}
    body = stream(
        {
            "type": "message_start",
            "message": {"usage": {"input_tokens": 5, "cache_creation_input_tokens": 3}},
        },
        {"type": "message_delta", "delta": {}, "usage": {"output_tokens": 4, "input_tokens": 7}},
        {
            "type": "message_delta",
            "usage": {"output_tokens": 9, "input_tokens": None, "iterations": [compaction]},
        },
        {"type": "message_stop"},
    )
    assert metered(body).tokens == Tokens(107, 0, 3, 29)


def test_an_error_in_the_stream_is_a_failure_in_the_providers_words():
    meter = metered(stream({"type": "error", "error": {"message": "Overloaded"}}, "[DONE]"))
    assert (meter.succeeded, meter.tokens, meter.error) == (False, None, "Overloaded")
