from hypothesis import given
from hypothesis import strategies as st

from nightshift_desktop.settings.model import QueueSettings
from nightshift_desktop.tasks.outages import (
    Outage,
    as_its_own,
    has_retry_after,
    may_be_the_providers,
)
from nightshift_desktop.tasks.outcomes import Ending, Outcome
from nightshift_desktop.tasks.transitions import move_after

RULES = QueueSettings()
BUSY = Ending(Outcome.PROVIDER_BUSY, "HTTP 503")
failures = st.builds(Ending, st.sampled_from(Outcome), st.just(""), st.floats(0, 10**7)).filter(
    may_be_the_providers
)


def test_probes_are_paced_by_the_retry_settings():
    outage = Outage.begun_by(BUSY, 1000)
    waits = []
    for _ in range(7):
        due = outage.next_probe_at(RULES)
        waits.append(due - outage.seen_at)
        outage = outage.after_failed_probe(BUSY, due)
    assert waits == [60, 120, 240, 480, 960, 1800, 1800]
    assert outage.since == 1000


def test_a_named_reset_is_believed_once_and_for_a_day_at_most():
    soon = Ending(Outcome.OUT_OF_QUOTA, "", 5)
    outage = Outage.begun_by(soon, 0)
    assert outage.next_probe_at(RULES) == 5
    assert outage.after_failed_probe(soon, 5).next_probe_at(RULES) == 125
    next_month = Outage.begun_by(Ending(Outcome.OUT_OF_QUOTA, "", 30 * 86_400), 0)
    assert (next_month.resets_at, next_month.next_probe_at(RULES)) == (30 * 86_400, 86_400)


def test_a_refusal_is_believed_only_if_it_names_a_time():
    assert has_retry_after(Ending(Outcome.OUT_OF_QUOTA, "", 60))
    assert not has_retry_after(Ending(Outcome.OUT_OF_QUOTA))
    assert has_retry_after(Ending(Outcome.PROVIDER_BUSY, "", 60))
    assert not has_retry_after(BUSY)


@given(failures, st.integers(0, 5))
def test_the_providers_trouble_is_free_and_a_tasks_own_is_not(failure, spent):
    waits = move_after(Outage.begun_by(failure, 0).ending, spent, RULES, 0.5)
    assert (waits.status, waits.spends_retry) == ("queued", False)
    own = move_after(as_its_own(failure), spent, RULES, 0.5)
    assert own.spends_retry or own.status == "failed"
