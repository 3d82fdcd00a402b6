from contextlib import closing
from queue import Queue

import pytest

from nightshift_desktop.system.notifications import Notifier
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow


def test_a_later_one_replaces_the_earlier_and_a_click_names_it(desktop, monkeypatch):
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", desktop.variables["DBUS_SESSION_BUS_ADDRESS"])
    clicks = Queue()
    with closing(Notifier(clicks.put, lambda *lost: clicks.put(lost))) as notifier:
        notifier.send("report", "First", "1 of 1")
        notifier.send("report", "Second", "2 of 2")
        eventually(lambda: "Second" in dict(desktop.notifications()))
        window = eventually(desktop.notification_window)
        assert desktop.notifications_showing() == 1

        desktop.click(*window.centre)
        assert clicks.get(timeout=60) == "report"


def test_with_no_service_it_is_handed_back(tmp_path, monkeypatch):
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", f"unix:path={tmp_path}/none")
    lost = Queue()
    with closing(Notifier(print, lambda *notice: lost.put(notice))) as notifier:
        notifier.send("report", "Saved", "\x1b[31mred")
        assert lost.get(timeout=60) == ("report", "Saved", "red")
