"""Notifications through the desktop's own service, org.freedesktop.Notifications."""

import html
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from queue import Queue
from threading import Thread
from typing import Any, NamedTuple

from nightshift_desktop.language import tr
from nightshift_desktop.text import printable

_SERVICE = "org.freedesktop.Notifications"
_OBJECT = "/org/freedesktop/Notifications"
_REPLY_TIME_LIMIT_S = 10
_DESKTOP_DECIDES_EXPIRY = -1


class _Notice(NamedTuple):
    key: str
    title: str
    body: str


class Notifier:
    """Both callbacks may come from any thread.

    `on_undelivered(key, title, body)` gets each notification that no service took, which on macOS and
    Windows is every one, so that the caller can show it some other way.
    """

    def __init__(
        self, on_click: Callable[[str], None], on_undelivered: Callable[[str, str, str], None]
    ) -> None:
        self._on_click = on_click
        self._on_undelivered = on_undelivered
        # Notices to send and signals from the bus share one queue, so one sleeping thread serves both.
        self._inbox: Queue[Any] = Queue()
        self._bus = _SessionBus(signals=self._inbox)
        # A restarted service counts from one again, so an id only means something beside its sender.
        self._showing: dict[str, tuple[str, int]] = {}
        self._worker = Thread(target=self._serve, name="notifier", daemon=True)
        self._worker.start()

    def send(self, key: str, title: str, body: str) -> None:
        """Returns at once. Replaces the notification with the same key, if that is still showing."""
        self._inbox.put(_Notice(key, printable(title), printable(body)))

    def close(self) -> None:
        """Sends what is waiting, but does not let a hung service hold up quitting."""
        self._inbox.put(None)
        self._worker.join(timeout=1)

    def _serve(self) -> None:
        while (item := self._inbox.get()) is not None:
            if not isinstance(item, _Notice):
                self._handle_signal(item)
            elif sys.platform != "linux" or not self._show(item):
                self._on_undelivered(*item)
        self._bus.close()

    def _show(self, notice: _Notice) -> bool:
        try:
            service, capabilities = self._bus.call("GetCapabilities")
            shown_by, shown_id = self._showing.get(notice.key, (None, 0))
            self._showing[notice.key] = self._bus.call(
                "Notify",
                "susssasa{sv}i",
                "Nightshift",
                shown_id if shown_by == service else 0,
                "nightshift",
                notice.title,
                html.escape(notice.body, quote=False) if "body-markup" in capabilities else notice.body,
                ["default", tr("Open")] if "actions" in capabilities else [],
                {"desktop-entry": ("s", "nightshift")},
                _DESKTOP_DECIDES_EXPIRY,
            )
        except ConnectionError:
            return False
        return True

    def _handle_signal(self, message: Any) -> None:
        from jeepney import HeaderFields

        fields = message.header.fields
        for key, (service, shown_id) in list(self._showing.items()):
            if fields[HeaderFields.sender] == service and message.body[:1] == (shown_id,):
                if fields[HeaderFields.member] == "ActionInvoked":
                    self._on_click(key)
                elif fields[HeaderFields.member] == "NotificationClosed":
                    del self._showing[key]


class _SessionBus:
    """Connects on first use, and again after a failure: at login the service may start after Nightshift."""

    def __init__(self, signals: Queue[Any]) -> None:
        self._signals = signals
        self._router: Any = None
        self._open = ExitStack()

    def call(self, method: str, signature: str | None = None, *arguments: object) -> tuple[str, Any]:
        """Returns who answered, and the answer. Raises ConnectionError for every kind of failure."""
        from jeepney import DBusAddress, DBusErrorResponse, HeaderFields, new_method_call
        from jeepney.io.common import RouterClosed
        from jeepney.wrappers import unwrap_msg

        request = new_method_call(DBusAddress(_OBJECT, _SERVICE, _SERVICE), method, signature, arguments)
        try:
            reply = self._connected().send_and_get_reply(request, timeout=_REPLY_TIME_LIMIT_S)
            return reply.header.fields[HeaderFields.sender], unwrap_msg(reply)[0]
        except DBusErrorResponse as error:
            raise ConnectionError from error
        # jeepney raises the last three for a bus address that is missing, malformed or of another kind.
        except (OSError, RouterClosed, KeyError, ValueError, RuntimeError) as error:
            self.close()
            raise ConnectionError from error

    def close(self) -> None:
        self._router = None
        with suppress(OSError):
            self._open.close()

    def _connected(self) -> Any:
        from jeepney import MatchRule, message_bus
        from jeepney.io.threading import open_dbus_router

        if self._router is None:
            self._router = self._open.enter_context(open_dbus_router())
            rule = MatchRule(type="signal", interface=_SERVICE, path=_OBJECT)
            self._open.enter_context(self._router.filter(rule, queue=self._signals))
            self._router.send_and_get_reply(message_bus.AddMatch(rule), timeout=_REPLY_TIME_LIMIT_S)
        return self._router
