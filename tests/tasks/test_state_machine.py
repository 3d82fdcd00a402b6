"""Seeded histories of every event against the real database, checked against a table written apart."""

import random
from contextlib import suppress
from functools import partial

import pytest

from nightshift_desktop.errors import WrongState
from nightshift_desktop.tasks import transitions
from nightshift_desktop.tasks.lifecycle import attempts, progress, undoing
from nightshift_desktop.tasks.outcomes import Outcome
from nightshift_desktop.tasks.status import Status
from nightshift_desktop.tasks.store import StaleAttempt

STOPPED = ("blocked", "failed", "cancelled", "done")
ORDERS = {
    "cancel": dict.fromkeys(("queued", "running", "paused", "blocked"), "cancelled"),
    "pause": {"queued": "paused", "paused": "paused", "running": "running"},
    "resume": {"paused": "queued", "running": "running"},
    "run_now": {"queued": "queued", "paused": "queued"},
    "retry": dict.fromkeys(STOPPED, "queued"),
    "reply": dict.fromkeys(STOPPED, "queued"),
    "keep": {status: status for status in STOPPED},
}
ENDINGS = {
    "done": "completed",
    "cancelled": "cancelled aborted",
    "paused": "paused_with_queue paused_for_peak paused_for_daily_budget",
    # An attempt ends as paused_by_hand, with no pause wanted, if the user resumed it while it stopped.
    "queued": "interrupted unreachable provider_down out_of_quota conversation_busy paused_by_hand",
    "retried": "provider_busy stream_broken agent_crashed",
    "failed": "cut_short request_rejected time_limit acceptance_failed command_failed",
    "blocked": "key_refused no_balance no_key budget_spent budget_blind needs_permission repeating "
    "no_sandbox "
    "conversation_lost command_interrupted cannot_start agent_needs_login no_answer",
}
AFTER = {Outcome(name): status for status, names in ENDINGS.items() for name in names.split()}
EVENTS = [*ORDERS, "rolled_back", "pause_lifted", *["claimed", "heard", "ended"] * 3]
MAX_RETRIES = 3


class History:
    """Plays events on one task, beside a model of what each should do."""

    def __init__(self, bench, chance, endings):
        self.bench = bench
        self.chance = chance
        self.endings = endings
        self.id = bench.add()
        self.status = "queued"
        self.retries = 0
        self.pause_wanted = False
        self.under_way = None
        self.holder = None
        self.ended_attempts = []
        self.unheard_replies = []

    def play(self, event):
        """Returns the event, and whether an attempt held the task, had lost it, or was not there."""
        met = "holder" if self.holder else "stale" if self.under_way else "none"
        self.order(event) if event in ORDERS else getattr(self, event)()
        task = self.bench.store.get(self.id)
        assert (task.status, task.attempt_id) == (self.status, self.holder)
        assert (task.retries, task.pause_wanted) == (self.retries, self.pause_wanted)
        assert (task.ended_at is not None) == (task.status in STOPPED)
        for reply in self.unheard_replies:
            assert reply in self.bench.next_words(self.id)
        return event, met

    def order(self, name):
        before = self.bench.store.get(self.id)
        text = f"reply {self.chance.random()}"
        is_added = name == "reply" and self.status in ("queued", "paused") and before.last_look is not None
        applies = is_added or self.status in ORDERS[name]
        if name == "resume" and self.status == "running":
            applies = self.pause_wanted
        if name == "run_now" and self.under_way:
            applies = False
        arguments = {"resume": [()], "retry": [None, None, False], "reply": [text, None]}.get(name, [])
        give = partial(getattr(self.bench.parts.controls, name), self.id, *arguments)
        if not applies:
            with pytest.raises(WrongState):
                give()
            assert self.bench.store.get(self.id) == before
            return
        give()
        self.status = self.status if is_added else ORDERS[name][self.status]
        self.pause_wanted = name == "pause" and self.status == "running"
        if name == "cancel":
            self.holder = None
        if name in ("retry", "reply") and not is_added:
            self.retries = 0
        if name == "reply":
            self.unheard_replies.append(text)

    def claimed(self):
        attempt_id = self.bench.claim(self.id)
        assert bool(attempt_id) == (self.status == "queued" and not self.under_way)
        if attempt_id:
            self.status = "running"
            self.under_way = self.holder = attempt_id

    def heard(self):
        attempt_id = self.under_way or self.chance.choice(self.ended_attempts or ["never claimed"])
        before = self.bench.store.get(self.id)
        events = (partial(progress.conversation_opened, session_id="talk"), progress.heard)
        if attempt_id == self.holder:
            assert self.bench.note(self.id, attempt_id, *events).message.answered
            self.unheard_replies.clear()
            return
        with pytest.raises(StaleAttempt):
            self.bench.note(self.id, attempt_id, *events)
        assert self.bench.store.get(self.id) == before

    def ended(self):
        if not self.under_way:
            if self.ended_attempts:
                self.bench.end(self.id, self.chance.choice(self.ended_attempts))
            return
        outcome = next(self.endings) if self.holder else self.chance.choice(list(AFTER))
        self.bench.end(self.id, self.under_way, outcome)
        if self.holder:
            self.status = self.status_after(outcome)
            self.pause_wanted = False
        self.ended_attempts.append(self.under_way)
        self.under_way = self.holder = None

    def status_after(self, outcome):
        status = AFTER[outcome]
        if status == "retried" and self.retries == MAX_RETRIES:
            return "failed"
        if status == "retried":
            self.retries += 1
            status = "queued"
        return "paused" if status == "queued" and self.pause_wanted else status

    def rolled_back(self):
        if not self.under_way:
            remains = self.chance.random() < 0.3
            event = partial(undoing.rolled_back_by_user, to_start=True, remains=remains)
            self.bench.store.change(self.id, event)

    def pause_lifted(self):
        for_peak = self.bench.store.get(self.id).outcome == Outcome.PAUSED_FOR_PEAK
        self.bench.store.change(self.id, partial(attempts.pause_lifted, paused_as=Outcome.PAUSED_FOR_PEAK))
        if self.status == "paused" and for_peak:
            self.status = "queued"


def play_histories(bench):
    """Plays until every ending has been met twice."""
    # Run-now needs an app, and a free slot.
    bench.parts.address.url = "http://127.0.0.1:1"
    chance = random.Random(9)
    endings = iter(chance.sample([*AFTER] * 2, 2 * len(AFTER)))
    played = set()
    with suppress(StopIteration):
        while True:
            history = History(bench, chance, endings)
            for _ in range(120):
                played.add(history.play(chance.choice(EVENTS)))
            if history.under_way:
                bench.end(history.id, history.under_way)
    return played


@pytest.mark.slow
def test_a_task_moves_only_as_the_table_says(bench):
    played = play_histories(bench)
    assert played >= {(event, met) for event in EVENTS for met in ("holder", "stale", "none")}


def test_the_table_has_every_ending():
    assert set(AFTER) == set(Outcome)


def test_retries_run_out(bench):
    history = History(bench, random.Random(0), iter([Outcome.AGENT_CRASHED] * 4))
    for event in ["claimed", "ended"] * 4:
        history.play(event)
    assert history.status == "failed"


def test_a_broken_table_is_noticed(bench, monkeypatch):
    monkeypatch.setattr(transitions, "_FINAL", dict.fromkeys(Outcome, Status.DONE))
    with pytest.raises(AssertionError):
        play_histories(bench)
