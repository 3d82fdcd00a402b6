"""A refused request, whether the gate or the provider refused it."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from nightshift_desktop.demo.provider import ErrorReply
from nightshift_desktop.providers.refusals import meaning_of
from tests.support.checks import begun, go

# It takes no notice of an error, and its requests have no tools that the gate could see.
CARELESS_AGENT = """
import json, os, sys, urllib.request as web

def ask():
    body = json.dumps({"model": "deepseek-flash", "messages": [{"role": "user", "content": "Hi"}]})
    key = {"Authorization": "Bearer " + os.environ["OPENAI_API_KEY"], "Content-Type": "application/json"}
    url = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
    try:
        web.urlopen(web.Request(url, body.encode(), key)).read()
    except OSError:
        pass

for request in map(json.loads, sys.stdin):
    if request["method"] == "session/prompt":
        for _ in range(3):
            ask()
    result = {"protocolVersion": 1, "sessionId": "only", "stopReason": "end_turn"}
    print(json.dumps({"jsonrpc": "2.0", "id": request.get("id"), "result": result}), flush=True)
"""
IN_FLIGHT = {
    "message": "Retry later, or add credits.",
    "metadata": {"limit_source": "openrouter_in_flight_budget"},
}
FLAGGED = {"message": "Your input was flagged.", "metadata": {"flagged_input": "Raise the daily limit"}}


def test_a_task_is_not_done_after_a_refusal_whatever_its_agent_says(app, config):
    config.set("agents.careless.command", [sys.executable, "-c", CARELESS_AGENT])
    task = app.run("Work", agent="careless", maxCost=0.03, ends="blocked")
    assert task["reasonCode"] == "budget_spent"


def test_a_script_that_ignores_a_rejected_request_has_failed(app, config, folder):
    shutil.copy(Path(__file__).parents[1] / "support/model_client.py", folder)
    waits = "touch begun; until [ -e go ]; do sleep 0.05; done"
    task_id = app.add(f'{waits}; "{sys.executable}" model_client.py Hi; true', agent="shell")
    begun(folder)
    config.peak()
    go(folder)
    app.control("cancel", app.held()[0]["id"])
    assert app.until(task_id, "failed")["reasonCode"] == "request_rejected"


@pytest.mark.slow
def test_a_402_for_requests_in_flight_is_waited_out(app, provider):
    provider.error_reply = ErrorReply(402, json.dumps({"error": IN_FLIGHT}), {"Retry-After": "1"})
    task_id = app.add("@say paid")
    app.until(task_id, lambda task: task["runs"] and task["status"] == "queued")
    provider.error_reply = None
    assert app.until(task_id, "done")["attempts"] == 0


@pytest.mark.slow
def test_a_403_for_moderation_fails_only_that_task(app, config, provider):
    config.set("queue.after_failure", "continue")
    provider.error_reply = ErrorReply(403, json.dumps({"error": FLAGGED}))
    assert app.run("@say never", ends="failed")["reasonCode"] == "request_rejected"
    provider.error_reply = None
    app.run("@say fine")


@pytest.mark.parametrize(
    ("status", "body", "meaning"),
    [
        (402, '{"message": "Insufficient credits", "limit_source": "openrouter_credits"}', None),
        (
            402,
            '{"limit_source": "openrouter_key_limit", "resets_at": "2030-01-01T00:00:00Z"}',
            "out_of_quota",
        ),
        (403, '{"message": "Project p does not have access to model m"}', "request_rejected"),
        (403, '{"message": "Budget limit exceeded"}', "out_of_quota"),
        (403, '{"message": "This key is disabled"}', None),
    ],
)
def test_other_402s_and_403s(status, body, meaning):
    assert meaning_of(status, body) == meaning
