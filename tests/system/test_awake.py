import sys
from queue import Queue
from threading import Thread
from types import SimpleNamespace

import psutil
import pytest

from nightshift_desktop.system.awake import KeepAwake, on_mains_power
from tests.support.desktop import XDesktop

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="It needs a session bus")


@pytest.fixture
def bus(monkeypatch):
    with XDesktop(tray=False) as desktop, desktop.bus() as connection:
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", desktop.variables["DBUS_SESSION_BUS_ADDRESS"])
        yield connection


def play_session_manager(bus, calls):
    """Answers as GNOME's does, until it is told that the machine may sleep again."""
    from jeepney import HeaderFields, MessageType, new_method_return

    while True:
        message = bus.receive(timeout=60)
        if message.header.message_type is MessageType.method_call:
            calls.put((method := message.header.fields[HeaderFields.member], message.body))
            bus.send(new_method_return(message, *(("u", (7,)) if method == "Inhibit" else ())))
            if method == "Uninhibit":
                return


@linux_only
def test_sleep_is_held_off_and_then_allowed_again(bus):
    from jeepney import message_bus

    bus.send_and_get_reply(message_bus.RequestName("org.gnome.SessionManager"))
    calls, awake = Queue(), KeepAwake()
    Thread(target=play_session_manager, args=(bus, calls), daemon=True).start()

    awake.set(True)
    awake.set(True)
    assert awake.problem is None
    assert calls.get_nowait()[0] == "Inhibit"
    awake.set(False)
    assert calls.get_nowait() == ("Uninhibit", (7,))


@linux_only
def test_it_says_so_for_as_long_as_it_cannot(bus):
    awake = KeepAwake()
    awake.set(True)
    assert "cannot keep this computer awake" in awake.problem
    awake.set(False)
    assert awake.problem is None


@pytest.mark.parametrize(("plugged", "on_mains"), [(True, True), (False, False), (None, True)])
def test_only_a_battery_that_says_so_counts_as_unplugged(monkeypatch, plugged, on_mains):
    monkeypatch.setattr(psutil, "sensors_battery", lambda: SimpleNamespace(power_plugged=plugged))
    assert on_mains_power() is on_mains
