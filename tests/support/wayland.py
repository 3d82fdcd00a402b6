"""A throwaway Wayland desktop: sway, with waybar for a tray and mako for notifications, all real."""

import json
import os
import shutil
import subprocess
from typing import NamedTuple

from tests.support.desktop import _BUS, RIGHT, SCREEN, Window, XDesktop
from tests.support.waiting import eventually

PROGRAMS = ("sway", "waybar", "mako", "grim", "wl-copy")
BAR_HEIGHT = 36
# The only icon is at the bar's right end. Its menu, or the newest notification, opens just below it.
ICON = (SCREEN[0] - 24, BAR_HEIGHT // 2)
_POPUP_X = SCREEN[0] - 60

_SWAY = "xwayland disable\nswaybg_command -\noutput * resolution {}x{}\n".format(*SCREEN)
_WAYBAR = {"height": BAR_HEIGHT, "modules-right": ["tray"], "tray": {"icon-size": 28}}
_WATCHER = "org.kde.StatusNotifierWatcher"
_NOTIFICATIONS = "org.freedesktop.Notifications"
_BACKGROUND = (63, 63, 63)
_NOBODY = 65534


class Notification(NamedTuple):
    title: str
    body: str
    actions: dict[str, str]


class WaylandDesktop(XDesktop):
    """sway draws into an X server, since its headless back end has no pointer. Programs see only Wayland."""

    def windows(self):
        return [_described(node) for node in self._views()]

    def pointer(self, *actions):
        environment = self.environment | {"DISPLAY": self._x_display}
        subprocess.run(["xdotool", *map(str, actions)], env=environment, check=True)

    def run(self, *command):
        return subprocess.run(command, env=self.environment, check=True, stdout=subprocess.PIPE).stdout

    def copy(self, text):
        self.start("wl-copy", "--foreground", text)
        paste = {"args": ["wl-paste", "--no-newline"], "env": self.environment, "capture_output": True}
        eventually(lambda: subprocess.run(**paste).stdout == text.encode())

    def icon_colours(self):
        """The red, green and blue of each pixel on the screen where the icon is."""
        return self._pixels(ICON[0] - 14, ICON[1] - 14, 28, 28)

    def click_last_line_of_menu(self):
        self.click(*ICON, RIGHT)
        bottom = eventually(self._bottom_of_popup)
        self.click(_POPUP_X, bottom - 18)

    def click_notification(self):
        """The newest."""
        eventually(self._bottom_of_popup)
        self.click(_POPUP_X, BAR_HEIGHT + 30)

    def icon(self):
        """What the icon tells the tray about itself, by the name of each property."""
        [properties] = self._call(self._icon_owner(), "/StatusNotifierItem", *_all_of("StatusNotifierItem"))
        return {name: value for name, (_, value) in properties.items()}

    def menu(self):
        """Each line of the icon's menu, as the tray reads it, with its number."""
        _, (_, _, lines) = self._call_menu("GetLayout", "iias", 0, -1, [])
        return {line["label"][1]: number for _, (number, line, _) in lines if "label" in line}

    def choose(self, text):
        """As the tray does when the user clicks that line."""
        number = eventually(lambda: self.menu().get(text))
        self._call_menu("Event", "isvu", number, "clicked", ("s", ""), 0)

    def notifications(self):
        """Those that are showing."""
        [showing] = self._call(_NOTIFICATIONS, "/fr/emersion/Mako", "fr.emersion.Mako.ListNotifications")
        return [Notification(one["summary"][1], one["body"][1], one["actions"][1]) for one in showing]

    def notification(self, title):
        return next((one for one in self.notifications() if one.title == title), None)

    def invoke(self, action):
        """Picks an action of the newest notification, as `makoctl menu` does."""
        self._call(_NOTIFICATIONS, "/fr/emersion/Mako", "fr.emersion.Mako.InvokeAction", "us", 0, action)

    def _start_services(self):
        folder = self._folder
        (folder / "bus.xml").write_text(_BUS.format(address=self.variables["DBUS_SESSION_BUS_ADDRESS"]))
        (folder / "waybar.json").write_text(json.dumps(_WAYBAR))
        self._service("dbus-daemon", "--nofork", "--print-address", f"--config-file={folder}/bus.xml")
        self._start_sway()
        eventually(lambda: "unix:path" in (folder / "dbus-daemon.log").read_text())
        self._service("waybar", "--config", f"{folder}/waybar.json")
        self._service("mako")
        eventually(lambda: {_WATCHER, _NOTIFICATIONS} <= self._bus_names())
        eventually(lambda: self._ask_sway("get_workspaces")[0]["rect"]["y"] == BAR_HEIGHT)

    def _start_sway(self):
        own = self._folder / "sway"
        own.mkdir(mode=0o700)
        (own / "config").write_text(_SWAY)
        user = {}
        if os.geteuid() == 0:  # sway does not run as root.
            self._folder.chmod(0o755)
            shutil.chown(own, _NOBODY)
            user = {"user": _NOBODY, "group": _NOBODY, "extra_groups": []}
        drawing = ("WLR_BACKENDS=x11", "WLR_RENDERER=pixman", f"XDG_RUNTIME_DIR={own}")
        self._service("env", *drawing, "sway", "--config", f"{own}/config", **user)
        socket = eventually(lambda: next(own.glob("sway-ipc.*"), None))
        self._x_display = self.variables.pop("DISPLAY")
        del self.variables["QT_QPA_PLATFORM"]
        self.variables |= {
            "WAYLAND_DISPLAY": str(own / "wayland-1"),
            "SWAYSOCK": str(socket),
            "XDG_SESSION_TYPE": "wayland",
            "XDG_CURRENT_DESKTOP": "sway",
            "NO_AT_BRIDGE": "1",
        }
        eventually(lambda: self._ask_sway("get_outputs"))

    def _bottom_of_popup(self):
        """sway does not list menus and notifications, so this looks at the screen."""
        column = self._pixels(_POPUP_X, 0, 1, SCREEN[1])
        covered = [y for y in range(BAR_HEIGHT, SCREEN[1]) if column[y] != _BACKGROUND]
        return max(covered, default=None)

    def _pixels(self, x, y, width, height):
        image = self.run("grim", "-t", "ppm", "-g", f"{x},{y} {width}x{height}", "-")
        pixels = image[-width * height * 3 :]
        return [tuple(pixels[start : start + 3]) for start in range(0, len(pixels), 3)]

    def _ask_sway(self, question):
        return json.loads(self.run("swaymsg", "--type", question))

    def _views(self, node=None):
        node = node or self._ask_sway("get_tree")
        if node.get("visible") and node.get("pid"):
            yield node
        for child in node["nodes"] + node["floating_nodes"]:
            yield from self._views(child)

    def _icon_owner(self):
        def registered():
            [properties] = self._call(_WATCHER, "/StatusNotifierWatcher", *_all_of("StatusNotifierWatcher"))
            return properties["RegisteredStatusNotifierItems"][1]

        return eventually(registered)[0].partition("/")[0]

    def _call_menu(self, method, *arguments):
        return self._call(
            self._icon_owner(), self.icon()["Menu"], f"com.canonical.dbusmenu.{method}", *arguments
        )

    def _call(self, owner, path, method, signature=None, *arguments):
        from jeepney import DBusAddress, new_method_call
        from jeepney.wrappers import unwrap_msg

        interface, _, name = method.rpartition(".")
        request = new_method_call(DBusAddress(path, owner, interface), name, signature, arguments)
        with self.bus() as bus:
            return unwrap_msg(bus.send_and_get_reply(request, timeout=60))


def _all_of(interface):
    return "org.freedesktop.DBus.Properties.GetAll", "s", f"org.kde.{interface}"


def _described(node):
    area = (node["rect"][side] for side in ("x", "y", "width", "height"))
    return Window(node["id"], node["name"] or "", node["app_id"], node["type"], node["pid"], *area)
