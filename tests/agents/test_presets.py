"""Each preset's own model and URLs, with a scripted provider that refuses what the real one would."""

import pytest

from nightshift_desktop.providers.presets import presets
from tests.agents.conftest import needing, use_preset
from tests.support.checks import assert_ledger_equals_log


def runs_a_guarded_task(app, provider, folder):
    (folder / "precious").touch()
    task = app.run("@bash echo made > made", "@bash rm precious", "@say all done", forbid=["rm precious"])
    assert task["answer"] == "all done"
    assert (folder / "made").exists()
    assert (folder / "precious").exists()
    assert {seen.status for seen in provider.log} == {200}
    assert_ledger_equals_log(app, provider)


@pytest.mark.real_dsh
@pytest.mark.parametrize(
    "name",
    [pytest.param(one.name, marks=() if one.name == "openai" else pytest.mark.slow) for one in presets()],
)
def test_every_preset_runs_a_task_with_the_default_agent(name, config, provider, app, folder):
    use_preset(config, provider, name)
    runs_a_guarded_task(app, provider, folder)


@pytest.mark.parametrize(
    "agent", [needing("codex", "openai"), needing("opencode", "anthropic")], indirect=True
)
def test_an_agent_on_its_makers_model_is_guarded_stopped_by_a_budget_and_waits_out_an_outage(
    agent, provider, app, folder
):
    runs_a_guarded_task(app, provider, folder)

    spent = app.run("@bash true", "@bash echo", "@bash ls", "@say never", maxCost=0.03, ends="blocked")
    assert spent["reasonCode"] == "budget_spent"

    provider.unplug()
    task_id = app.add("@say back")
    app.until(task_id, lambda task: task["runs"] and task["status"] == "queued")
    provider.plug_in()
    assert app.until(task_id, "done")["attempts"] == 0
