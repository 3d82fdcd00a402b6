"""Presets in the window. Each is pointed at the scripted provider before anything is pressed."""

from dataclasses import replace

import pytest

from nightshift_desktop.demo.provider import ScriptedProvider
from nightshift_desktop.providers import presets
from tests.support.config import KEY


@pytest.fixture
def presets_on_loopback(provider, monkeypatch):
    moved = [replace(preset, server=provider.url) for preset in presets.presets()]
    monkeypatch.setattr(presets, "presets", lambda: moved)


def test_the_first_run_adds_a_preset_only_with_a_key_that_works(presets_on_loopback, stored_keys, desk):
    desk.reads("Welcome to Nightshift")
    desk.field("Provider").choose("openai")
    desk.field("API key").setText("sk-wrong")
    desk.press("Test and store")
    desk.reads("openai refused this key")
    assert "openai" not in desk.link.settings.all_providers
    desk.field("API key").setText(KEY)
    desk.press("Test and store")
    desk.press("Add your first task")
    assert stored_keys == {"openai": KEY}
    assert desk.link.settings.queue.provider == "openai"


def test_the_first_run_connects_to_a_local_server(presets_on_loopback, stored_keys, desk):
    desk.reads("Welcome to Nightshift")
    desk.field("Provider").choose("local")
    with ScriptedProvider() as server:
        desk.field("Server").setText(server.url)
        desk.press("Connect")
        desk.reads("Tasks will use deepseek-flash at local.")
    desk.press("Add your first task")
    assert desk.link.settings.queue.provider == "local"


def test_settings_add_a_preset_and_ask_for_flex(presets_on_loopback, desk):
    desk.window.show_settings()
    desk.press("Add a provider…")
    desk.field("Preset").choose("openai")
    desk.answer("Add")
    desk.reads("Connection to openai")
    desk.field("Ask for the flex tier").click()
    desk.press("Save")
    desk.until(lambda: desk.link.settings.provider("openai").flex)
