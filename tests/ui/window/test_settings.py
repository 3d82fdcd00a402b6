import tomllib

from nightshift_desktop.system import autostart
from tests.support.config import KEY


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


def test_the_first_run_tests_a_key_before_it_stores_it(stored_keys, desk):
    desk.field("API key").setText("sk-wrong")
    desk.press("Test and store")
    desk.reads("refused this key")
    assert not stored_keys
    desk.field("API key").setText(f" {KEY} ")
    desk.press("Test and store")
    desk.reads("Balance: ¥110.00")
    assert stored_keys == {"deepseek": KEY}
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
