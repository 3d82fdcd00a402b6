"""Starting and ending the tray app, when things go well and when they do not."""

import os
import signal
import socket
import subprocess

import pytest

from tests.support.app import NIGHTSHIFT
from tests.support.desktop import XDesktop
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow


def test_of_two_launches_at_once_one_stays_and_shows_its_window(desktop):
    both = [desktop.start(*NIGHTSHIFT), desktop.start(*NIGHTSHIFT)]

    [loser] = eventually(lambda: [one for one in both if one.poll() is not None])
    [winner] = [one for one in both if one is not loser]
    assert loser.returncode == 0
    assert eventually(desktop.app_window).pid == winner.pid
    assert desktop.docked_icon(winner.pid)
    winner.send_signal(signal.SIGINT)
    assert winner.wait(60) == 0


def test_a_second_launch_raises_the_first(desktop, launch):
    app = launch("--hidden")

    assert desktop.start(*NIGHTSHIFT).wait(60) == 0
    assert eventually(desktop.app_window).pid == app.process.pid


def test_sigterm_while_the_engine_is_loading_quits_cleanly(desktop, home):
    process = desktop.start(*NIGHTSHIFT, stderr=subprocess.PIPE, text=True)
    eventually(lambda: desktop.docked_icon(process.pid))

    process.terminate()
    assert (process.stderr.read(), process.wait(60)) == ("", 0)
    assert not home.server_file.exists()


def test_it_ends_when_the_display_is_gone(desktop):
    process = desktop.start(*NIGHTSHIFT, stderr=subprocess.PIPE, text=True)
    eventually(desktop.app_window)

    desktop.end_screen()

    _, complaints = process.communicate(timeout=60)
    assert "Traceback" not in complaints
    # If it was drawing just then, Xlib ends the process with 1.
    assert process.returncode in (0, 1)


def test_with_no_tray_the_window_is_the_app(stopped_app):
    with XDesktop(tray=False) as desktop:
        app = stopped_app.start([*NIGHTSHIFT, "--hidden"], env=desktop.environment)
        desktop.press(eventually(desktop.app_window), "alt+F4")
        assert app.process.wait(60) == 0


def test_a_failed_start_can_be_mended_and_tried_again(desktop, home, config):
    with socket.create_server(("127.0.0.1", 0)) as squatter:
        config.set("port", squatter.getsockname()[1])
        process = desktop.start(*NIGHTSHIFT, "--hidden", stderr=subprocess.PIPE, text=True)
        dialog = eventually(desktop.app_window)
    assert "Set another port in config.toml" in process.stderr.readline()

    desktop.press(dialog, "Return")
    eventually(home.server_file.exists)
    process.terminate()
    assert (process.stderr.read(), process.wait(60)) == ("", 0)


@pytest.mark.parametrize(("file", "words"), [("config", "config.toml"), ("database", "damaged")])
def test_giving_up_after_a_failed_start_changes_nothing(desktop, home, file, words):
    garbage = "not = [what it should be\n" * 100
    getattr(home, file).write_text(garbage)
    process = desktop.start(*NIGHTSHIFT, stderr=subprocess.PIPE, text=True)

    desktop.press(eventually(desktop.app_window), "Escape")
    [message] = process.stderr.read().splitlines()
    assert words in message
    assert process.wait(60) in (1, 2)
    assert getattr(home, file).read_text() == garbage


def failed_launch(**variables):
    environment = {name: value for name, value in os.environ.items() if name != "QT_QPA_PLATFORM"}
    result = subprocess.run(NIGHTSHIFT, env=environment | variables, capture_output=True, text=True)
    assert result.returncode == 1, result.stderr
    [message] = result.stderr.splitlines()
    return message


def test_no_display_names_the_remedy():
    assert "nightshift serve" in failed_launch()


def test_a_display_that_does_not_answer_names_the_remedy(tmp_path):
    message = failed_launch(WAYLAND_DISPLAY=str(tmp_path / "gone"), XDG_RUNTIME_DIR=str(tmp_path))
    assert "cannot open the display" in message
    assert "nightshift serve" in message


@pytest.mark.parametrize(
    ("library", "package"), [("libxcb-cursor.so.0", "libxcb-cursor0"), ("libEGL.so.1", "libegl1")]
)
def test_a_library_that_does_not_load_names_its_package(desktop, tmp_path, library, package):
    (tmp_path / library).touch()
    message = failed_launch(**desktop.variables, LD_LIBRARY_PATH=str(tmp_path))
    assert message.endswith(f"sudo apt install {package}")
