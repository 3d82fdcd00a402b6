"""May it start, and may it spend? The rules are pure, so each case is a picture and an answer."""

from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nightshift_desktop.contract.terms import Budget
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.budget import Spent, overrun
from nightshift_desktop.tasks.eligibility import QueueState, why_not_spend, why_not_start
from nightshift_desktop.tasks.folders import FolderIndex, overlap

NOW = 1_000_000.0
HERE = str(Path("/work/garden"))
CALM = QueueState(
    now=NOW,
    openings={"deepseek": NOW},
    app_running=True,
    slots=2,
    busy=FolderIndex({}),
    kept=FolderIndex({}),
    refused_keys={},
    gap_ends_at=0,
    quiet_at={},
)


def task(**columns):
    return Task(id="a1", status="queued", folder=HERE, provider="deepseek", **columns)


def cause(wait):
    return wait and wait.cause


@pytest.mark.parametrize(
    ("facts", "to_start", "to_spend", "with_run_now"),
    [
        ({}, None, None, None),
        ({"queue_paused_at": NOW - 10}, "queue_paused", "queue_paused", None),
        ({"queue_paused_at": NOW}, "queue_paused", "queue_paused", "queue_paused"),
        ({"daily_budget_spent": True}, "daily_budget", "daily_budget", "daily_budget"),
        ({"openings": {"deepseek": NOW + 60}}, "peak", "peak", None),
        ({"refused_keys": {"deepseek": "b2"}}, "provider_blocked", None, None),
        ({"kept": FolderIndex({"b2": str(Path("/work"))})}, "folder_kept", None, None),
        ({"busy": FolderIndex({"b2": str(Path(HERE, "beds"))})}, "folder_busy", None, "folder_busy"),
        ({"busy": FolderIndex({"b2": "/one", "c3": "/two"})}, "slot", None, "slot"),
        ({"gap_ends_at": NOW + 1}, "gap", None, None),
        ({"quiet_at": {"a1": NOW + 1}}, "folder_edited", None, None),
    ],
)
def test_each_reason_to_wait(facts, to_start, to_spend, with_run_now):
    queue_state = replace(CALM, **facts)
    assert cause(why_not_start(task(), queue_state)) == to_start
    assert cause(why_not_spend(task(), queue_state)) == to_spend
    assert cause(why_not_start(task(run_now_at=NOW - 1), queue_state)) == with_run_now


folders = st.lists(st.sampled_from(["a", "ab", "b"]), max_size=3).map(lambda parts: str(Path("/", *parts)))


@given(st.lists(folders, max_size=6), folders)
def test_the_index_finds_what_comparing_every_folder_would(others, folder):
    by_id = {str(number): other for number, other in enumerate(others)}
    found = FolderIndex({**by_id, "own": folder}).in_the_way(folder, "own")
    assert found in ([task_id for task_id, other in by_id.items() if overlap(other, folder)] or [None])


@pytest.mark.parametrize(
    ("limit", "within", "reached"),
    [
        ({"cost": 0.3}, Spent(cost=0.29), Spent(cost=0.3)),
        ({"tokens": 10}, Spent(tokens=9), Spent(tokens=10)),
        ({"context_tokens": 10}, Spent(largest_context=10), Spent(largest_context=11)),
        ({"minutes": 2}, Spent(minutes=1.9), Spent(minutes=2)),
        ({"steps": 3}, Spent(steps=2), Spent(steps=3)),
    ],
)
def test_a_budget_is_spent_when_its_limit_is_reached(limit, within, reached):
    assert overrun(Budget(**limit), within) is None
    assert overrun(Budget(**limit), reached)
