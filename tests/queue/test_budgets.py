"""A budget bounds whatever has a price in either currency, and says so where there is none."""

import asyncio

import pytest

from nightshift_desktop.gate.calls import Call, Grant
from nightshift_desktop.pricing.tokens import Tokens
from nightshift_desktop.store.tables import from_pico
from nightshift_desktop.tasks.outcomes import Answer
from tests.support.app import cli
from tests.support.engine import Bench


@pytest.fixture
def bench(home, config):
    config.set("providers.other", {"openai_url": "http://127.0.0.1:9", "model": "mystery"})
    made = Bench(home)
    yield made
    made.service.close()


@pytest.mark.parametrize(
    ("currency", "tariff", "model", "counted"),
    [
        ("CNY", "none", "gpt-4o", 17.5),
        ("CNY", "ollama", "deepseek-v4-pro", 4.62),
        ("USD", "alibaba", "deepseek-v4.1-flash", 1 / 7),
    ],
)
def test_a_price_in_the_other_currency_counts_for_the_task_and_the_day(
    bench, folder, time_machine, currency, tariff, model, counted
):
    # A Saturday night in Beijing, which is off-peak for both.
    time_machine.move_to(1_798_300_800)
    bench.ask("save_settings", {("currency",): currency, ("providers", "other", "tariff"): tariff})
    task_id = bench.add(folder=folder, provider="other", model=model)
    billing = bench.parts.billing
    call = Call("other", "", model, False, True, None, Grant("other", "key", "", task_id), "", "")

    async def spend_a_million_tokens():
        await billing.follow_the_day()
        await billing.open(call, currency)
        bill = billing.price(call, Answer(200), Tokens(1_000_000))
        await billing.record(bill)
        return bill

    assert bench.ask("task", task_id)["warnings"] == []
    assert float(asyncio.run(spend_a_million_tokens()).counted.cost) == pytest.approx(counted)
    assert from_pico(bench.store.get(task_id).counted_cost) == pytest.approx(counted)
    assert from_pico(billing.counted_today) == pytest.approx(counted)

    bench.ask("save_settings", {("currency",): "USD" if currency == "CNY" else "CNY"})
    asyncio.run(billing.follow_the_day())
    assert from_pico(billing.counted_today) == pytest.approx(
        counted / 7 if currency == "CNY" else counted * 7
    )


@pytest.mark.slow
def test_the_default_budget_in_yuan_stops_a_model_that_is_priced_in_dollars(app, provider, config):
    provider.key = None
    config.set("providers.other", {"anthropic_url": provider.url, "model": "claude-opus-4-1"})
    # Each reply costs $0.435, so the twelfth passes $5.
    task = app.run(*(f"@bash echo {step}" for step in range(14)), provider="other", ends="blocked")
    assert (task["reasonCode"], task["maxCost"], len(provider.log)) == ("budget_spent", 35, 12)
    assert task["warnings"] == ["A budget counts $1 as ¥7."]


def test_add_and_tonight_say_that_no_budget_applies_to_a_model_with_no_price(bench, folder):
    added = cli("add", "Fix it", "--cwd", str(folder), "--provider", "other")
    for printed in (added.stderr, cli("tonight", expect=None).stdout):
        assert "No budget applies, because the model mystery has no price." in printed
        assert "[tariffs]" in printed
        assert "`tokens` under [budget]" in printed
    assert "¥35" not in added.stderr

    limited = bench.add(folder=folder, provider="other", contract={"budget": {"tokens": 10**6}})
    assert bench.ask("task", limited)["warnings"] == []
