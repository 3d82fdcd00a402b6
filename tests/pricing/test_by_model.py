"""Tariffs that differ by model, end, and say where they were read."""

import tomllib
from datetime import datetime
from decimal import Decimal

import pytest

from nightshift_desktop.errors import BadInput
from nightshift_desktop.pricing.tokens import Tokens
from nightshift_desktop.providers.rates import Rates
from nightshift_desktop.settings.model import Settings
from nightshift_desktop.settings.tariffs import build_tariff
from nightshift_desktop.settings.toml_file import validated
from tests.support.config import window
from tests.support.engine import Bench

MILLION_OUT = Tokens(output=1_000_000)
RELAY = """
currency = "USD"
providers.relay = { openai_url = "http://127.0.0.1:1", model = "big", tariff = "mine" }
[tariffs.mine]
timezone = "Asia/Shanghai"
prices.big = { uncached_input = 1, output = 4 }
prices.small = { uncached_input = 1, output = 1 }
"""


def at(moment):
    return datetime.fromisoformat(moment).timestamp()


def settings_of(text):
    return validated(tomllib.loads(text), Settings, "config.toml")


@pytest.mark.parametrize(
    ("name", "model", "moment", "is_peak"),
    [
        ("ollama", "deepseek-v4.1-flash", "2026-12-28T12:00Z", True),
        ("ollama", "DeepSeek-V4-Pro:0813", "2026-12-28T17:59Z", True),
        ("ollama", "deepseek-v4.1-flash", "2026-12-28T18:00Z", False),
        ("ollama", "deepseek-v4.1-flash", "2026-12-27T13:00Z", False),
        ("ollama", "gemma4", "2026-12-28T13:00Z", False),
        ("alibaba", "deepseek-v4-pro-0813", "2026-12-27T08:00+08:00", True),
        ("alibaba", "deepseek-v4.1-flash", "2026-12-28T21:59+08:00", True),
        ("alibaba", "deepseek-v4.1-flash", "2026-12-28T22:00+08:00", False),
        ("alibaba", "qwen3.8-max", "2026-12-28T12:00+08:00", False),
    ],
)
def test_the_built_in_hours(name, model, moment, is_peak):
    tariff = build_tariff(name, None, "USD")
    assert tariff.for_model(model).is_peak(at(moment)) is is_peak
    assert tariff.origin.source.startswith("https://") and tariff.origin.checked


def test_each_model_is_charged_by_its_own_hours():
    settings = settings_of(RELAY + 'models."BI*" = { peak = "08:00-22:00", peak_multiplier = 3 }')
    tariff = settings.provider("relay").tariff
    noon = at("2026-12-28T12:00+08:00")
    assert tariff.is_peak(noon)
    costs = [tariff.charge(model, MILLION_OUT, "USD", noon).cost for model in ("big", "maker/big", "small")]
    assert costs == [12, 12, 1]


@pytest.mark.parametrize("until", ["2027-03-31", '"2027-03-31"', "2027-04-01T00:00:00+08:00"])
def test_a_tariff_ends_with_its_last_day(until):
    tariff = settings_of(RELAY + f'peak = "00:00-24:00"\nuntil = {until}').provider("relay").tariff
    end = at("2027-04-01T00:00+08:00")
    assert tariff.phase(end - 86_400).until == tariff.ends_at == end
    assert tariff.charge("big", MILLION_OUT, "USD", end - 1).cost == 8
    assert tariff.charge("big", MILLION_OUT, "USD", end) is None


def test_the_built_in_rules_return_when_an_offer_ends():
    offer = 'currency = "CNY"\n[tariffs.deepseek]\nuntil = 2027-01-31\nprices.deepseek-flash.output = 1'
    tariff = settings_of(offer).provider().tariff
    days = ("2027-01-31T23:59+08:00", "2027-02-01T00:00+08:00")
    assert [tariff.price("deepseek-flash", "CNY", at(day)).output for day in days] == [1, 4]


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ('until = "soon"', "last day like"),
        ("until = 2027-03-31T00:00:00", "last day like"),
        ("since = 2027-05-01T00:00:00Z\nuntil = 2027-03-31", "ends before it begins"),
        ('models.big.peek = "08:00-09:00"', 'Did you mean "peak"'),
    ],
)
def test_bad_rules_are_explained(lines, words):
    with pytest.raises(BadInput, match=words):
        settings_of(RELAY + lines)


def test_a_tariff_wins_over_the_price_list_in_any_currency():
    saturday = at("2026-12-26T10:00+08:00")
    settings = settings_of(
        'providers.a = { openai_url = "http://127.0.0.1:1", tariff = "alibaba" }\n'
        'providers.o = { openai_url = "http://127.0.0.1:1", tariff = "ollama" }'
    )
    ollama = Rates(settings.provider("o"), "CNY")
    assert ollama.charge("deepseek-v4-pro", MILLION_OUT, saturday) is None
    assert ollama.estimate("deepseek-v4-pro", MILLION_OUT, saturday).cost == Decimal("1.98")
    in_yuan = Rates(settings.provider("a"), "CNY").charge("deepseek-v4-pro-0813", MILLION_OUT, saturday)
    in_dollars = Rates(settings.provider("a"), "USD").estimate("deepseek-v4-pro-0813", MILLION_OUT, saturday)
    assert float(in_dollars.cost) == pytest.approx(float(in_yuan.cost) / 7)


def test_only_the_task_whose_model_is_at_peak_waits(home, config, folder):
    hours, end = window(-3600, 3600)
    config.set("tariffs.test.models.dear", {"peak": [hours]})
    config.set("tariffs.test.source", "https://relay.example/prices")
    config.set("tariffs.test.checked", "2026-12-01")
    bench = Bench(home)
    dear, usual = (bench.ask("task", bench.add(folder=folder, model=model)) for model in ("dear", None))
    assert (dear["reasonCode"], dear["startsAt"]) == ("peak", end * 1000)
    assert usual["reasonCode"] != "peak"
    shown = bench.ask("tariff")
    assert (shown["window"], shown["otherHours"]) == ("off-peak", {"dear": [hours]})
    assert (shown["source"], shown["checked"]) == ("https://relay.example/prices", "2026-12-01")
    assert bench.ask("tariff", model="dear")["window"] == "peak"
