import time
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nightshift_desktop.errors import BadInput
from nightshift_desktop.settings.model import QueueSettings
from nightshift_desktop.tasks.explanations import explain
from nightshift_desktop.tasks.outcomes import Answer, Ending, Outcome, ending_of_turn
from nightshift_desktop.tasks.times import parse_date, parse_moment
from nightshift_desktop.tasks.transitions import RETRIED, backoff_s, move_after

RULES = QueueSettings()
chances = st.floats(0, 1, exclude_max=True)


@pytest.mark.parametrize(
    ("answer", "stop_reason", "status"),
    [
        *[(Answer(code), "end_turn", "queued") for code in (408, 429, 500, 503, 529, None)],
        *[(Answer(code), "end_turn", "failed") for code in (400, 404, 413, 422)],
        *[(Answer(code), "end_turn", "blocked") for code in (401, 402, 403)],
        (Answer(200, complete=False), "end_turn", "queued"),
        (Answer(200, True, "model_context_window_exceeded"), "end_turn", "failed"),
        (Answer(200, True, "stop"), "end_turn", "done"),
        (Answer(200, True, "stop"), "cancelled", "cancelled"),
        (Answer(200, True, "stop"), None, "queued"),
    ],
)
def test_what_the_gate_saw_comes_before_what_the_agent_said(answer, stop_reason, status):
    assert move_after(ending_of_turn(None, answer, stop_reason), 0, RULES, 0.5).status == status
    assert ending_of_turn(Ending(Outcome.CANCELLED), answer, stop_reason).outcome is Outcome.CANCELLED


@given(st.lists(st.tuples(st.sampled_from(Outcome), chances, st.floats(0, 5000))), st.integers(0, 5))
def test_retries_are_spent_only_on_failures_and_never_past_the_limit(history, limit):
    rules, spent = QueueSettings(max_retries=limit), 0
    for outcome, chance, retry_after_s in history:
        move = move_after(Ending(outcome, retry_after_s=retry_after_s), spent, rules, chance)
        assert move.spends_retry == (outcome in RETRIED and spent < limit)
        assert (move.status == "done") == (outcome is Outcome.COMPLETED)
        assert not move.spends_retry or (move.status == "queued" and move.delay_s >= retry_after_s)
        spent += move.spends_retry


@given(st.integers(0, 10**6), chances)
def test_backoff_grows_with_jitter_up_to_its_limit(spent, chance):
    plain = min(60 * 2 ** min(spent, 10), 1800)
    assert plain * 0.799 <= backoff_s(spent, RULES, chance) <= min(plain * 1.201, 1800)


def test_a_conversation_that_stays_open_elsewhere_blocks_after_half_an_hour():
    busy = Ending(Outcome.CONVERSATION_BUSY)
    assert move_after(busy, 0, RULES, 0, busy_for_s=1799).to_tail
    assert move_after(busy, 0, RULES, 0, busy_for_s=1800).status == "blocked"


def test_every_outcome_but_success_has_words():
    assert [outcome for outcome in Outcome if not explain(outcome)] == [Outcome.COMPLETED]


NOW = time.mktime((2026, 12, 25, 10, 0, 0, 0, 0, -1))


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("22:30", "2026-12-25 22:30"),
        ("9:00", "2026-12-26 09:00"),
        (" ２２：３０ ", "2026-12-25 22:30"),
        ("9 PM", "2026-12-25 21:00"),
        ("12am", "2026-12-26 00:00"),
        ("Tomorrow at 6:15pm", "2026-12-26 18:15"),
        ("明天9点", "2026-12-26 09:00"),
        ("in 1h 30min", "2026-12-25 11:30"),
        ("+2h", "2026-12-25 12:00"),
        ("2027/1/2 3:04", "2027-01-02 03:04"),
        ("2027—01—02", "2027-01-02 00:00"),
        ("2027-01-02T03:04:05z", "2027-01-02 03:04:05+00:00"),
        ("2027-01-02T03:04:05 08:00", "2027-01-02 03:04:05+08:00"),
        (1_800_000_000_000, "2027-01-15 08:00+00:00"),
    ],
)
def test_times_as_people_type_them(typed, expected):
    assert parse_moment(typed, NOW) == datetime.fromisoformat(expected).timestamp()


@pytest.mark.parametrize(
    "typed", ["", "9", "25:00", "13pm", "1/2/2027", "2027-02-30", "soon", "9" * 500 + "h", -1]
)
def test_an_ambiguous_or_impossible_time_is_refused(typed):
    with pytest.raises(BadInput, match="Write it like"):
        parse_moment(typed, NOW)


@given(st.text("0123456789:-/+ TZapmhd.点") | st.text())
def test_no_text_breaks_the_parsers_of_times(text):
    for parse in (lambda: parse_moment(text, NOW) + 1, lambda: parse_date(text)):
        try:
            assert parse()
        except BadInput as error:
            assert error.remedy
