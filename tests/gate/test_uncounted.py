"""No budget runs blind, and what is unknown is never shown as zero."""

import base64

import pytest

from tests.providers.test_outages import CLIENT
from tests.support.app import cli, cli_json
from tests.support.checks import assert_ledger_equals_log

PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="


@pytest.mark.slow
def test_a_model_with_no_price_is_stopped_after_three_and_the_day_says_so(app, config, provider):
    config.set("queue.daily_budget", 5)
    task = app.run(f"{CLIENT} --model mystery --times 40 @say hi", agent="shell", ends="blocked")
    assert (task["reasonCode"], len(provider.log)) == ("budget_blind", 3)
    app.stop()
    app.start()
    assert "Spent today: ¥0.00 + unknown of ¥5.00" in cli("status").stdout


@pytest.mark.slow
def test_a_script_that_hangs_up_on_every_reply_is_stopped_after_three(app, provider):
    task = app.run(f"{CLIENT} --hang-up --times 200 @slow 60", agent="shell", maxCost=5, ends="blocked")
    assert (task["reasonCode"], len(provider.log)) == ("budget_blind", 3)


def test_a_budget_on_tokens_needs_no_price(app):
    script = f"{CLIENT} --model mystery --times 5 @say hi"
    assert app.run(script, agent="shell", contract={"budget": {"tokens": 10**7}})["requests"] == 5


@pytest.mark.real_dsh
@pytest.mark.slow
def test_images_that_an_agent_uploads_cost_nothing(app, provider, folder):
    for number in range(3):
        (folder / f"{number}.png").write_bytes(base64.b64decode(PIXEL))
    looks = [f'@tool read_image {{"file_path": "{number}.png"}}' for number in range(3)]
    task = app.run(*looks, "@say seen", maxCost=5)
    assert provider.uploads
    assert (task["cost"], task["unpricedRequests"]) == (0.0792, 0)
    assert_ledger_equals_log(app, provider)


def test_doctor_does_not_call_a_negative_balance_ok(config, provider):
    provider.balance = "-3.20"
    key = next(one for one in cli_json("doctor", expect=1)["findings"] if one["check"] == "key deepseek")
    assert (key["result"], "Top it up" in key["detail"]) == ("error", True)
