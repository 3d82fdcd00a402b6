import json

import pytest

from tests.agents.conftest import needing
from tests.support.checks import step, steps

pytestmark = pytest.mark.parametrize("agent", [needing("opencode")], indirect=True)


def test_a_subagent_works_under_the_guard_and_searches_need_no_download(
    agent, app, provider, requests, folder
):
    (folder / "haystack.txt").write_text("a needle\n")
    provider.stand_ins["Help me"] = "\n".join([step("helped"), "@bash rm haystack.txt", "@say I helped"])
    subagent = {"description": "Help", "prompt": "Help me", "subagent_type": "general"}

    task = app.run(
        f"@tool task {json.dumps(subagent)}",
        '@tool grep {"pattern": "needle"}',
        "@say done",
        forbid=["rm haystack.txt"],
    )

    assert steps(folder) == ["helped"]
    recorded = [(one["kind"], one["state"]) for one in app.get("steps", id=task["id"])]
    assert {("command", "ok"), ("refusal", "failed")} <= set(recorded)
    assert "a needle" in requests[-1]["messages"][-1]["content"]
    assert task["denied"] == []
