import time

import pytest

from nightshift_desktop.settings.tariffs import OwnTariff, build_tariff

NOW = time.mktime((2026, 12, 25, 0, 0, 0, 0, 0, -1))
OWN = {
    "Qwen/Qwen9": {"uncached_input": 7, "output": 7},
    "pro/deepseek-flash": {"uncached_input": 9, "output": 9},
}


@pytest.mark.parametrize(
    ("model", "output"),
    [
        ("deepseek/deepseek-flash", 4),
        ("deepseek-ai/DeepSeek-V4-Flash", 4),
        ("deepseek-flash[1m]", 4),
        ("deepseek_flash:latest", 4),
        ("deepseek-v4-pro-20260910", 13.5),
        ("anthropic/claude-opus-5", 13.5),
        ("qwen9", 7),
        ("Pro/deepseek-flash", 9),
        ("deepseek/deepseek-flash:free", None),
        ("deepseek-flash-max", None),
        ("", None),
    ],
)
def test_a_model_is_priced_under_another_spelling_but_no_other_model_is(model, output):
    price = build_tariff("deepseek", OwnTariff(prices=OWN), "CNY").price(model, "CNY", NOW)
    assert (price and price.output) == output
