"""Notifications through the desktop's own service: org.freedesktop.Notifications, or that of macOS."""

import html
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import chain
from queue import Queue
from threading import Thread
from typing import Any, NamedTuple

from nightshift_desktop.system.macos.notifications import show_without_bundle
from nightshift_desktop.system.notification_bus import NotificationBus
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import printable

_DESKTOP_DECIDES_EXPIRY = -1
_CLICK = "default"
# It takes actions, but draws no buttons for them: only a click can be made.
_SERVICE_WITHOUT_BUTTONS = "mako"


class _Notice(NamedTuple):
    key: str
    title: str
    body: str
    choices: Sequence[str] | None = None
    """None for news, which a click opens."""
    expiry_ms: int = _DESKTOP_DECIDES_EXPIRY


class _Shown(NamedTuple):
    service: str
    """A restarted service counts from one again, so an id only means something beside its sender."""
    id: int
    choices: dict[str, str] | None
    """By the name of the action that makes each."""


class _Withdrawal(NamedTuple):
    key: str


class Notifier:
    """Shows notifications, and tells of clicks on them. The callbacks may come from any thread.

    `on_undelivered(key, title, body)` gets each notification that no service took, which on Windows and in
    Nightshift.app is every one, so that the caller can show it some other way.
    """

    def __init__(
        self,
        on_click: Callable[[str], None],
        on_undelivered: Callable[[str, str, str], None],
        on_choice: Callable[[str, str], None] = lambda key, choice: None,
    ) -> None:
        self._on_click = on_click
        self._on_undelivered = on_undelivered
        self._on_choice = on_choice
        # Notices to send and signals from the bus share one queue, so one sleeping thread serves both.
        self._inbox: Queue[Any] = Queue()
        self._bus = NotificationBus(signals=self._inbox)
        self._showing: dict[str, _Shown] = {}
        self._worker = Thread(target=self._serve, name="notifier", daemon=True)
        self._worker.start()

    def send(self, key: str, title: str, body: str) -> None:
        """Shows a notification.

        Returns at once. Replaces the notification with the same key, if that is still showing.
        """
        self._inbox.put(_Notice(key, printable(title), printable(body)))

    def offer(self, key: str, title: str, body: str, choices: Sequence[str], seconds: float) -> None:
        """Shows it for that long, with a button for each choice. With no buttons, a click makes the last."""
        expiry_ms = max(1, round(seconds * 1000))
        self._inbox.put(_Notice(key, printable(title), printable(body), choices, expiry_ms))

    def withdraw(self, key: str) -> None:
        """Takes it off the screen, if it is still there. Some services keep one past its time."""
        self._inbox.put(_Withdrawal(key))

    def close(self) -> None:
        """Sends what is waiting, but does not let a hung service hold up quitting."""
        self._inbox.put(None)
        self._worker.join(timeout=1)

    def _serve(self) -> None:
        while (item := self._inbox.get()) is not None:
            if isinstance(item, _Withdrawal):
                self._take_down(item.key)
            elif not isinstance(item, _Notice):
                self._handle_signal(item)
            elif not self._show(item):
                self._on_undelivered(item.key, item.title, item.body)
        self._bus.close()

    def _show(self, notice: _Notice) -> bool:
        if sys.platform == "darwin":
            return show_without_bundle(notice.title, notice.body)
        with suppress(ConnectionError):
            return sys.platform == "linux" and self._show_on_bus(notice)
        return False

    def _show_on_bus(self, notice: _Notice) -> bool:
        service, capabilities = self._bus.call("GetCapabilities")
        if notice.choices and "actions" not in capabilities:
            return False
        choices = None if notice.choices is None else self._by_action(notice.choices)
        actions = {_CLICK: tr("Open")} if choices is None else choices
        body = notice.body
        if choices and _CLICK in choices:
            # It comes first, since the end of a long body is cut off.
            body = tr("Click here: {choice}").format(choice=choices[_CLICK]) + "\n" + body
        earlier = self._showing.get(notice.key)
        service, shown_id = self._bus.call(
            "Notify",
            "susssasa{sv}i",
            "Nightshift",
            earlier.id if earlier and earlier.service == service else 0,
            "nightshift",
            notice.title,
            html.escape(body, quote=False) if "body-markup" in capabilities else body,
            list(chain(*actions.items())) if "actions" in capabilities else [],
            {"desktop-entry": ("s", "nightshift")},
            notice.expiry_ms,
        )
        self._showing[notice.key] = _Shown(service, shown_id, choices)
        return True

    def _by_action(self, choices: Sequence[str]) -> dict[str, str]:
        actions = list(choices)
        if actions and self._bus.call("GetServerInformation")[1] == _SERVICE_WITHOUT_BUTTONS:
            actions[-1] = _CLICK
        return dict(zip(actions, choices, strict=True))

    def _take_down(self, key: str) -> None:
        if shown := self._showing.pop(key, None):
            with suppress(ConnectionError):
                self._bus.call("CloseNotification", "u", shown.id, service=shown.service)

    def _handle_signal(self, message: Any) -> None:
        from jeepney import HeaderFields

        fields = message.header.fields
        for key, shown in list(self._showing.items()):
            if fields[HeaderFields.sender] == shown.service and message.body[:1] == (shown.id,):
                if fields[HeaderFields.member] == "ActionInvoked":
                    self._act(key, shown, message.body[1])
                elif fields[HeaderFields.member] == "NotificationClosed":
                    del self._showing[key]

    def _act(self, key: str, shown: _Shown, action: str) -> None:
        if shown.choices is None:
            self._on_click(key)
        elif action in shown.choices:
            self._on_choice(key, shown.choices[action])
