"""The connection to the notification service on Linux's session bus.

jeepney's router would do this job, but it dies when a call is answered twice, as mako 1.7 answers.
"""

from contextlib import suppress
from queue import Empty, Queue
from threading import Thread
from typing import Any

_SERVICE = "org.freedesktop.Notifications"
_OBJECT = "/org/freedesktop/Notifications"
_REPLY_TIME_LIMIT_S = 10


class NotificationBus:
    """Calls the service from one thread, and puts its signals in a queue.

    It connects on first use, and again after a failure: at login the service may start after Nightshift.
    """

    def __init__(self, signals: Queue[Any]) -> None:
        self._signals = signals
        self._replies: Queue[Any] = Queue()
        self._connection: Any = None
        self._reader: Thread | None = None

    def call(
        self, method: str, signature: str | None = None, *arguments: object, service: str = _SERVICE
    ) -> tuple[str, Any]:
        """Calls a method of the notification service.

        Returns who answered, and the answer's first value. Raises ConnectionError for every failure.
        """
        from jeepney import DBusAddress, DBusErrorResponse, HeaderFields, new_method_call
        from jeepney.wrappers import unwrap_msg

        request = new_method_call(DBusAddress(_OBJECT, service, _SERVICE), method, signature, arguments)
        try:
            if self._connection is None:
                self._connect()
            reply = self._reply_to(request)
            return reply.header.fields[HeaderFields.sender], next(iter(unwrap_msg(reply)), None)
        except DBusErrorResponse as error:
            raise ConnectionError from error
        # jeepney raises the last three for a bus address that is missing, malformed or of another kind.
        except (OSError, Empty, KeyError, ValueError, RuntimeError) as error:
            self.close()
            raise ConnectionError from error

    def close(self) -> None:
        """Leaves the bus. The next call connects again."""
        if self._reader:
            self._connection.interrupt()
            self._reader.join()
            with suppress(OSError):
                self._connection.close()
        self._connection = None
        self._reader = None

    def _connect(self) -> None:
        from jeepney import MatchRule, message_bus
        from jeepney.io.threading import open_dbus_connection

        self._connection = open_dbus_connection()
        self._replies = Queue()
        self._reader = Thread(target=self._read, name="notification-bus", daemon=True)
        self._reader.start()
        self._reply_to(message_bus.AddMatch(MatchRule(type="signal", interface=_SERVICE, path=_OBJECT)))

    def _reply_to(self, request: Any) -> Any:
        from jeepney import HeaderFields

        serial = next(self._connection.outgoing_serial)
        self._connection.send(request, serial=serial)
        while True:
            reply = self._replies.get(timeout=_REPLY_TIME_LIMIT_S)
            if reply.header.fields.get(HeaderFields.reply_serial) == serial:
                return reply

    def _read(self) -> None:
        from jeepney import HeaderFields, MessageType
        from jeepney.io.threading import ReceiveStopped

        with suppress(ReceiveStopped, OSError):
            while True:
                message = self._connection.receive()
                if message.header.message_type is not MessageType.signal:
                    self._replies.put(message)
                elif message.header.fields[HeaderFields.interface] == _SERVICE:
                    self._signals.put(message)
