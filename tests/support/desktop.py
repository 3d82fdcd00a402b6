"""A throwaway X11 desktop: a window manager, a tray, notifications and a Secret Service, all real."""

import os
import re
import subprocess
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from tests.support.waiting import eventually

SCREEN = (1280, 800)
LEFT, RIGHT = 1, 3

# With no service folders the bus starts nothing by itself, so no process is left behind.
_BUS = """<busconfig>
  <type>session</type>
  <listen>{address}</listen>
  <policy context="default">
    <allow own="*"/> <allow send_destination="*"/> <allow receive_sender="*"/>
  </policy>
</busconfig>"""
_DUNST = """[global]
markup = full
mouse_left_click = do_action, close_current
[urgency_normal]
timeout = 0
"""


class Window(NamedTuple):
    id: int
    title: str
    program: str
    role: str
    pid: int | None
    x: int
    y: int
    width: int
    height: int

    @property
    def centre(self):
        return self.x + self.width // 2, self.y + self.height // 2


class XDesktop:
    """Give its programs `environment`."""

    def __init__(self, tray=True, panel_colour="0x20222a"):
        self._tray, self._panel_colour = tray, panel_colour
        self._cleanup = ExitStack()
        self.variables = {}

    def __enter__(self):
        with ExitStack() as on_failure:
            on_failure.enter_context(self._cleanup)
            # Not under pytest's folder: a socket's path must be short.
            self._folder = Path(self._cleanup.enter_context(tempfile.TemporaryDirectory(prefix="desk-")))
            self._start_screen()
            self._start_services()
            on_failure.pop_all()
        return self

    def __exit__(self, *_):
        self._cleanup.close()

    @property
    def environment(self):
        foreign = ("WAYLAND_DISPLAY", "PYTHON_KEYRING_BACKEND", "XDG_", "QT_")
        return {
            name: one for name, one in os.environ.items() if not name.startswith(foreign)
        } | self.variables

    def start(self, *command, **options):
        options = {"env": self.environment, "stdin": subprocess.DEVNULL} | options
        process = self._cleanup.enter_context(subprocess.Popen(command, **options))
        self._cleanup.callback(_end, process)
        return process

    def end_screen(self):
        """Ends the X server, as logging out does."""
        _end(self._server)

    def windows(self, parent=None):
        """Every window in sight, at any depth."""
        from Xlib import X
        from Xlib.error import XError

        root, found = self._display.screen().root, []
        with suppress(XError):
            for child in (parent or root).query_tree().children:
                with suppress(XError):
                    if child.get_attributes().map_state == X.IsViewable:
                        found += self._described(child, root) + self.windows(child)
        return found

    def window(self, title):
        return next((one for one in self.windows() if one.title == title), None)

    def app_window(self):
        """Nightshift's window or dialog. Its icon and its menu have the same title."""
        found = (one for one in self.windows() if one.title.startswith("Nightshift") and one.width > 400)
        return next((one for one in found if one.role != "POPUP_MENU"), None)

    def menu(self):
        return next((one for one in self.windows() if one.role == "POPUP_MENU"), None)

    def docked_icon(self, pid):
        return next((one for one in self.windows(self._panel) if one.pid == pid), None)

    def pointer(self, *actions):
        subprocess.run(["xdotool", *map(str, actions)], env=self.environment, check=True)

    def click(self, x, y, button=LEFT):
        self.pointer("mousemove", x, y, "click", button)

    def press(self, window, *keys):
        self.pointer("windowactivate", "--sync", window.id, "key", *keys)

    def notifications(self):
        """The title and the markup of each that has arrived."""
        printed = (self._folder / "dunst.log").read_text(encoding="utf-8")
        return re.findall(r"summary: '(.*?)'\n\s*body: '(.*?)'\n\s*icon", printed, re.DOTALL)

    def notifications_showing(self):
        from jeepney import DBusAddress, Properties

        dunst = DBusAddress(
            "/org/freedesktop/Notifications", "org.freedesktop.Notifications", "org.dunstproject.cmd0"
        )
        with self.bus() as bus:
            return bus.send_and_get_reply(Properties(dunst).get("displayedLength")).body[0][1]

    def notification_window(self):
        return next((one for one in self.windows() if one.program == "Dunst"), None)

    def bus(self):
        from jeepney.io.blocking import open_dbus_connection

        return open_dbus_connection(self.variables["DBUS_SESSION_BUS_ADDRESS"])

    def secrets(self, **attributes):
        """Read past Nightshift and past keyring, from the Secret Service itself."""
        import secretstorage

        with self.bus() as bus:
            return [item.get_secret().decode() for item in secretstorage.search_items(bus, attributes)]

    def _described(self, window, root):
        if not (names := window.get_wm_class()):
            return []
        title, pid, roles = (
            getattr(window.get_full_property(self._display.get_atom(name), 0), "value", None)
            for name in ("_NET_WM_NAME", "_NET_WM_PID", "_NET_WM_WINDOW_TYPE")
        )
        size, place = window.get_geometry(), root.translate_coords(window, 0, 0)
        area = (place.x, place.y, size.width, size.height)
        role = self._display.get_atom_name(roles[0]).removeprefix("_NET_WM_WINDOW_TYPE_") if roles else ""
        return [Window(window.id, (title or b"").decode(), names[1], role, pid and pid[0], *area)]

    def _start_screen(self):
        from Xlib.display import Display

        size = "{}x{}x24".format(*SCREEN)
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
        server = self.start("Xvfb", "-displayfd", "1", "-screen", "0", size, "-nolisten", "tcp", **options)
        self._server = server
        self.variables = {
            "DISPLAY": f":{int(server.stdout.readline())}",
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={self._folder}/bus",
            "XDG_RUNTIME_DIR": str(self._folder),
            "QT_QPA_PLATFORM": "xcb",
        }
        self._display = Display(self.variables["DISPLAY"])
        self._cleanup.callback(self._disconnect)

    def _disconnect(self):
        from Xlib.error import ConnectionClosedError

        with suppress(ConnectionClosedError):
            self._display.close()

    def _start_services(self):
        folder = self._folder
        (folder / "bus.xml").write_text(_BUS.format(address=self.variables["DBUS_SESSION_BUS_ADDRESS"]))
        (folder / "dunstrc").write_text(_DUNST)
        (folder / "password").write_text("for the login keyring")
        self._service("dbus-daemon", "--nofork", "--print-address", f"--config-file={folder}/bus.xml")
        eventually(lambda: "unix:path" in (folder / "dbus-daemon.log").read_text())
        # It runs this once it is ready to manage windows, which is later than it claims the screen.
        self._service("openbox", "--startup", f"touch {folder}/managing")
        self._service("dunst", "-print", "-config", f"{folder}/dunstrc")
        with (folder / "password").open() as password:
            self._service(
                "gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets", stdin=password
            )
        eventually((folder / "managing").exists)
        if self._tray:
            self._start_tray()
        eventually(lambda: {"org.freedesktop.Notifications", "org.freedesktop.secrets"} <= self._bus_names())

    def _start_tray(self):
        place = "--edge bottom --align right --widthtype pixel --width 240 --height 32"
        self._service("trayer", *f"{place} --transparent true --alpha 0 --tint {self._panel_colour}".split())
        panel = eventually(lambda: next((one for one in self.windows() if one.program == "trayer"), None))
        self._panel = self._display.create_resource_object("window", panel.id)
        eventually(lambda: self._display.get_selection_owner(self._display.get_atom("_NET_SYSTEM_TRAY_S0")))

    def _service(self, program, *arguments, **options):
        environment = self.environment | {"HOME": str(self._folder), "LC_ALL": "C.UTF-8"}
        with (self._folder / f"{program}.log").open("w") as log:
            self.start(program, *arguments, env=environment, stdout=log, stderr=log, **options)

    def _bus_names(self):
        from jeepney import message_bus

        with self.bus() as bus:
            return set(bus.send_and_get_reply(message_bus.ListNames()).body[0])


def _end(process):
    process.terminate()
    try:
        process.wait(30)
    except subprocess.TimeoutExpired:
        process.kill()
