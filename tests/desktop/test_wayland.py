"""The tray app on sway, with waybar and mako, worked with the real pointer."""

import math
import shutil

import pytest

from nightshift_desktop.ui.icons import STATE_COLOURS, TrayState
from tests.support.app import NIGHTSHIFT
from tests.support.drag import dragging
from tests.support.platforms import needs_tool
from tests.support.waiting import eventually
from tests.support.wayland import ICON, PROGRAMS, WaylandDesktop

HAS_DESKTOP = all(map(shutil.which, PROGRAMS))
pytestmark = [pytest.mark.slow, needs_tool("The Wayland desktop", HAS_DESKTOP, ".ci/install-wayland")]


def shown_state(desktop):
    """The state whose colour the icon has on the screen."""
    pixels = desktop.icon_colours()
    for state, colour in STATE_COLOURS.items():
        shade = colour.lighter(108).getRgb()[:3]
        if sum(math.dist(pixel, shade) < 20 for pixel in pixels) > 60:
            return state
    return None


@pytest.fixture
def desktop(stopped_app):
    with WaylandDesktop() as started:
        yield started
        # Before its display goes.
        if stopped_app.process and stopped_app.process.poll() is None:
            assert stopped_app.stop() == 0


@pytest.fixture
def launch(desktop, stopped_app, tmp_path):
    """Starts the tray app with no window, and returns it once its icon is in the bar."""
    errors = tmp_path / "errors"

    def start():
        with errors.open("w") as file:
            app = stopped_app.start([*NIGHTSHIFT, "--hidden"], env=desktop.environment, stderr=file)
        eventually(lambda: len(desktop.menu()) > 1)
        eventually(lambda: shown_state(desktop))
        return app

    yield start
    assert "Traceback" not in errors.read_text(encoding="utf-8")


def test_the_icon_and_its_menu_follow_the_queue_and_the_menu_quits(desktop, launch, config):
    config.peak()
    app = launch()
    assert shown_state(desktop) is TrayState.PEAK

    desktop.click(*ICON)
    eventually(desktop.app_window)
    desktop.click(ICON[0] + 8, ICON[1] + 8)
    eventually(lambda: not desktop.app_window())

    desktop.choose("Pause the queue")
    eventually(lambda: shown_state(desktop) is TrayState.PAUSED)
    assert "Resume the queue" in desktop.menu()

    desktop.click_last_line_of_menu()
    assert app.process.wait(60) == 0


def test_a_click_on_a_notification_opens_what_it_is_about(desktop, launch):
    app = launch()
    app.run("exit 3 # <b>a</b>", agent="shell", ends="failed")

    failure = eventually(lambda: desktop.notification("A task has failed"))
    assert failure.body.startswith("exit 3 # &lt;b&gt;a&lt;/b&gt;\n")
    eventually(lambda: len(desktop.notifications()) == 2)
    assert app.get("state")["lastReport"]["unread"]

    desktop.click_notification()
    eventually(desktop.app_window)
    eventually(lambda: not app.get("state")["lastReport"]["unread"])


def test_the_clipboard_and_a_drop_on_the_pad_are_answered_by_a_notification_with_undo(
    desktop, launch, config
):
    config.peak()
    app = launch()

    desktop.copy("整理 the docs")
    desktop.choose("Queue the clipboard")
    notice = eventually(lambda: desktop.notification("Task queued"))
    assert notice.body.startswith("Click here: Undo\n“整理 the docs”")
    assert notice.actions == {"Edit": "Edit", "default": "Undo"}
    assert [task["prompt"] for task in app.get("state")["queue"]] == ["整理 the docs"]
    assert desktop.windows() == []

    desktop.click_notification()
    eventually(lambda: not app.get("state")["queue"])
    eventually(lambda: not desktop.notifications())

    desktop.choose("Pin a drop pad")
    pad = eventually(lambda: desktop.window("drop-pad"))
    assert (pad.role, pad.program) == ("floating_con", "nightshift")
    desktop.run("swaymsg", f"[con_id={pad.id}] move position 100 600")
    with dragging(desktop, "Dropped", desktop.window("drop-pad").centre):
        pass
    eventually(lambda: desktop.notification("Task queued"))
    assert [task["prompt"] for task in app.get("state")["queue"]] == ["Dropped"]

    desktop.invoke("Edit")
    eventually(desktop.app_window)
