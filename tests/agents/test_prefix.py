"""Each real agent keeps the start of its requests, on which the provider's cache depends."""

import json
from itertools import pairwise
from pathlib import Path

import pytest

from nightshift_desktop.demo.cache import PrefixCache
from nightshift_desktop.gate.prefixes import blocks_of, first_change
from tests.support.checks import WAIT_FOR_GO, assert_ledger_equals_log, begun, go, step, task_processes
from tests.support.repositories import git, new_repository
from tests.support.waiting import eventually

COMMIT_NEW_INSTRUCTIONS = "@bash echo 'Be kind.' >> AGENTS.md && git commit -qam Kindness"
SECOND_WAIT = "@bash touch again; until [ -e on ]; do sleep 0.05; done; echo again >> steps"
# The dates in these two time zones always differ.
BEFORE_MIDNIGHT = {"TZ": "Etc/GMT+12"}
AFTER_MIDNIGHT = {"TZ": "Etc/GMT-14"}


def changes_in(requests):
    """The part that each request changed, by its number, if it did not start with the whole last one."""
    starts = [blocks_of(json.dumps(request).encode()) for request in requests]
    changes = [first_change(earlier, later) for earlier, later in pairwise(starts)]
    return {number: change.part for number, change in enumerate(changes, 2) if change}


def causes_found_by_the_gate(app):
    [task] = app.rows("SELECT cache_misses FROM task")
    return set(json.loads(task["cache_misses"])["causes"])


@pytest.mark.slow
def test_it_is_kept_across_a_hold_a_pause_past_midnight_a_repair_and_a_reply(
    agent, app, provider, requests, config, folder
):
    new_repository(folder, {"AGENTS.md": "Be brief.\n"})
    config.set(f"agents.{agent}.env", BEFORE_MIDNIGHT)
    provider.stand_ins["The work does not pass yet"] = f"{step('repair')}\n@say repaired"
    # Every request misses, so the gate must say whose doing each miss was.
    provider.cache = PrefixCache(remembers=False)
    script = [COMMIT_NEW_INSTRUCTIONS, WAIT_FOR_GO, SECOND_WAIT, step("last"), "@say finished"]
    task_id = app.add(*script, check=["grep -q repair steps"])
    copy = Path(app.until(task_id, lambda task: task["requests"])["delivery"]["workdir"])
    begun(copy)

    # A short peak is waited out at the gate.
    peak_end = config.peak(ends_in_s=6)
    sent = len(provider.log)
    go(copy)
    app.held()
    assert task_processes(app.home)
    eventually((copy / "again").exists)
    assert all(seen.at >= peak_end for seen in provider.log[sent:])

    # For a long one the agent is stopped.
    config.peak()
    sent = len(provider.log)
    (copy / "on").touch()
    assert app.until(task_id, "paused")["reasonCode"] == "paused_for_peak"
    assert not task_processes(app.home)
    assert len(provider.log) == sent

    config.set(f"agents.{agent}.env", AFTER_MIDNIGHT)
    config.off_peak()
    task = app.until(task_id, "done")
    assert (task["attempts"], task["answer"], len(task["runs"])) == (0, "repaired", 2)

    app.control("reply", task_id, text=f"{step('reply')}\n@say replied")
    branch = app.until(task_id, "done")["delivery"]["branch"]

    assert git(folder, "show", f"{branch}:steps").split() == ["waited", "again", "last", "repair", "reply"]
    assert_ledger_equals_log(app, provider)
    # With the reply it hears again what it can reach, since the user may have allowed more.
    assert json.dumps(requests[-1]).count("You and your commands run in a sandbox") == 2
    # No request was for a title or a summary.
    assert len(requests) == 9
    # opencode reads the instruction files into its system prompt for each request.
    changes = {2: "system"} if agent == "opencode" else {}
    assert changes_in(requests) == changes
    assert causes_found_by_the_gate(app) == {"provider", *changes.values()}
    # These choose the provider's cache.
    assert len({str((one.get("metadata"), one.get("prompt_cache_key"))) for one in requests}) == 1
