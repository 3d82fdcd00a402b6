import tomllib
from functools import reduce

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QLineEdit

from nightshift_desktop.system import autostart
from nightshift_desktop.ui.window.parts.controls import Switch
from tests.support.config import KEY

PRICES = "tariffs.test.prices.deepseek-flash"
# The tab, the control, what is typed or chosen (None flips a switch), the key and its value.
CONTROLS = [
    (0, "Peak hours", "01:00-02:00，03:00-04:00", "tariffs.test.peak", ["01:00-02:00", "03:00-04:00"]),
    (0, "Time zone", "Europe/Berlin", "tariffs.test.timezone", "Europe/Berlin"),
    (0, "Days with a peak", "mon, tue", "tariffs.test.days", ["mon", "tue"]),
    (0, "Public holidays, by country code", "DE", "tariffs.test.holidays", "DE"),
    (0, "Peak multiplier", "1.5", "tariffs.test.peak_multiplier", 1.5),
    (0, "Input", "3", f"{PRICES}.uncached_input", 3),
    (0, "Cached", "0.3", f"{PRICES}.cache_read", 0.3),
    (0, "Output", "9", f"{PRICES}.output", 9),
    (0, "OpenAI-style URL", "{url}/v1", "providers.deepseek.openai_url", "{url}/v1"),
    (0, "Anthropic-style URL", "{url}/v2", "providers.deepseek.anthropic_url", "{url}/v2"),
    (0, "Default model", "big", "providers.deepseek.model", "big"),
    (0, "Environment variable for the key", "MY_KEY", "providers.deepseek.key_env", "MY_KEY"),
    (0, "Tariff", "None", "providers.deepseek.tariff", "none"),
    (1, "Currency", "USD ($)", "currency", "USD"),
    (1, "Default folder", "~", "queue.folder", "~"),
    (1, "Default agent", "shell", "queue.agent", "shell"),
    (1, "Notifications", None, "desktop.notifications", False),
    (1, "Keep the computer awake", "Only while a task runs", "desktop.keep_awake", "running"),
    (1, "Drop pad", None, "desktop.drop_pad", True),
    (1, "Default provider", "local", "queue.provider", "local"),
    (2, "Daily budget", "¥20", "queue.daily_budget", 20),
    (2, "Tasks at once", "2", "queue.max_parallel", 2),
    (2, "Retries per task", "0", "queue.max_retries", 0),
    (2, "Time limit per task, in seconds", "600", "queue.task_limit_s", 600),
    (2, "Wait after your edits, in seconds", "45", "queue.quiet_s", 45),
    (2, "Days to keep finished tasks", "7", "queue.history_days", 7),
    (2, "When a peak begins during a task", "Finish at the peak price", "queue.at_peak", "finish"),
    (2, "Other clients' requests at peak", "Let them pass", "gate.at_peak", "pass"),
    (2, "Other tasks in a failed task's folder", "Continue", "queue.after_failure", "continue"),
    (2, "Resume automatically when the peak ends", None, "gate.auto_resume", False),
    (2, "Allow running a task now", None, "queue.allow_run_now", False),
    (1, "Language", "English", "language", "en"),
]


@pytest.mark.slow
def test_each_control_saves_its_own_key_and_no_other(desk, home, config, provider):
    config.set("providers.local", {"openai_url": provider.url})
    desk.until(lambda: "local" in desk.link.settings.all_providers)
    desk.window.show_settings()
    for tab, name, given, key, value in CONTROLS:
        desk.page.tabs.setCurrentIndex(tab)
        control = desk.field(name)
        if isinstance(control, Switch):
            control.click()
        elif isinstance(control, QComboBox):
            control.setCurrentText(given)
        else:
            desk.shown(QLineEdit, name=name).setText(given.format(url=provider.url))
        desk.press("Save")
        desk.reads("Saved.")
        *tables, last = key.split(".")
        expected = value.format(url=provider.url) if isinstance(value, str) else value
        reduce(dict.get, tables, config.table)[last] = expected
        assert tomllib.loads(home.config.read_text(encoding="utf-8")) == config.table, name


def test_a_bad_value_is_named_and_not_saved(desk, home):
    before = home.config.read_bytes()
    desk.window.show_settings()
    desk.page.tabs.setCurrentIndex(2)
    desk.field("Tasks at once").setText("many")
    desk.press("Save")
    desk.reads("max_parallel")
    assert home.config.read_bytes() == before


def test_only_changed_keys_are_saved_and_a_tariff_is_previewed_first(desk, home, config):
    desk.window.show_settings()
    desk.field("Peak hours").setText("nonsense")
    desk.reads("nonsense")
    desk.field("Peak hours").setText("00:00-12:00, 12:00-00:00")
    desk.reads("always peak")
    assert desk.link.state["window"] == "off-peak"
    desk.press("Revert")
    desk.page.tabs.setCurrentIndex(2)
    desk.field("Daily budget").setText("20")
    desk.press("Save")
    desk.reads("of ¥20.00 used")
    config.table["queue"]["daily_budget"] = 20
    assert tomllib.loads(home.config.read_text()) == config.table


def test_a_provider_is_added_and_removed(desk, provider):
    desk.window.show_settings()
    desk.press("Add a provider…")
    desk.field("Name").setText("local")
    desk.field("OpenAI-style URL").setText(provider.url)
    desk.answer("Add")
    desk.reads("Connection to local")
    desk.press("Remove…")
    desk.answer("Remove")
    desk.until(lambda: "local" not in desk.link.settings.all_providers)


def test_start_at_login(desk, monkeypatch):
    asked = []
    monkeypatch.setattr(autostart, "is_enabled", lambda: False)
    monkeypatch.setattr(autostart, "set_enabled", asked.append)
    desk.window.show_settings()
    desk.page.tabs.setCurrentIndex(1)
    desk.field("Start at login").click()
    desk.until(lambda: asked == [True])


def test_the_first_run_tests_a_key_before_it_stores_it(stored_keys, desk, qtbot):
    desk.field("API key").setText("sk-wrong")
    desk.press("Test and store")
    desk.reads("refused this key")
    assert not stored_keys
    qtbot.keyClicks(desk.focus(), f" {KEY} ")
    desk.key(Qt.Key.Key_Return)
    desk.reads("Balance: ¥110.00")
    assert stored_keys == {"deepseek": KEY}
    assert desk.focus().text() == "Add your first task"
    desk.press("Show balance")
    desk.reads("Balance: ¥110.00")
    desk.press("Delete key")
    desk.answer("Delete")
    desk.reads("No key yet")


def test_with_no_keyring_the_first_run_explains_and_can_be_skipped(closed_desk, monkeypatch, qtbot):
    monkeypatch.delenv("DEEPSEEK_API_KEY")
    desk = closed_desk.open()
    desk.reads("DEEPSEEK_API_KEY")
    with qtbot.waitSignal(desk.window.demo_requested):
        desk.press("Watch the demo")
    desk.press("Skip for now")
    desk.reads("The queue is empty")


def test_the_demo_says_that_the_model_is_scripted(closed_desk):
    closed_desk.open(demo=True).reads("The model is scripted")
