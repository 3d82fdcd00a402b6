"""Notifications that offer a choice, on a service other than mako, and with none."""

import time
from contextlib import closing
from queue import Queue

import pytest
from PySide6.QtWidgets import QPushButton, QSystemTrayIcon, QWidget

from nightshift_desktop.system.notifications import Notifier
from nightshift_desktop.ui.tray import toasts
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow


def test_a_choice_is_told_by_its_name_and_an_offer_can_be_withdrawn(desktop, monkeypatch):
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", desktop.variables["DBUS_SESSION_BUS_ADDRESS"])
    heard = Queue()

    def hear(*words):
        heard.put(words)

    with closing(Notifier(hear, hear, hear)) as notifier:
        notifier.offer("first", "Task queued", "“Tidy up”", ["Undo"], seconds=600)
        desktop.click(*eventually(desktop.notification_window).centre)
        assert heard.get(timeout=60) == ("first", "Undo")
        assert desktop.notifications() == [("Task queued", "“Tidy up”")]
        eventually(lambda: desktop.notifications_showing() == 0)

        notifier.offer("second", "Task queued", "", ["Edit", "Undo"], seconds=600)
        eventually(lambda: desktop.notifications_showing() == 1)
        notifier.withdraw("second")
        eventually(lambda: desktop.notifications_showing() == 0)


def test_on_wayland_with_no_service_the_card_is_shown_after_all(qtbot, tmp_path, monkeypatch):
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", f"unix:path={tmp_path}/none")
    monkeypatch.setattr(toasts, "is_wayland", lambda: True)
    chosen = []
    with closing(toasts.Toasts(QSystemTrayIcon(), QWidget())) as cards:
        cards.confirm("Task queued", [], {"Undo": lambda: chosen.append("Undo")}, time.time() + 600)
        qtbot.waitUntil(lambda: bool(cards.showing), timeout=60_000)
        cards.showing[0].findChild(QPushButton).click()
    assert chosen == ["Undo"]
