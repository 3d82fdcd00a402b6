"""The tray app in a real desktop, worked with the real pointer."""

import subprocess

import pytest

from tests.support.app import NIGHTSHIFT
from tests.support.config import KEY
from tests.support.desktop import RIGHT
from tests.support.drag import dragging
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow


def choose_quit(desktop, app):
    desktop.click(*desktop.docked_icon(app.process.pid).centre, RIGHT)
    menu = eventually(desktop.menu)
    last_line = menu.centre[0], menu.y + menu.height - 16
    desktop.click(*last_line)


def test_a_click_shows_and_hides_the_window_and_closing_it_leaves_the_app_running(desktop, launch):
    app = launch("--hidden")
    icon = desktop.docked_icon(app.process.pid)
    assert not desktop.app_window()

    desktop.click(*icon.centre)
    eventually(desktop.app_window)
    # Elsewhere on the icon, or two quick clicks would make a double click.
    desktop.click(icon.x + 2, icon.y + 2)
    eventually(lambda: not desktop.app_window())
    desktop.click(*icon.centre)
    desktop.press(eventually(desktop.app_window), "alt+F4")
    eventually(lambda: not desktop.app_window())

    assert app.get("state")["appRunning"]
    choose_quit(desktop, app)
    assert app.process.wait(60) == 0


def test_text_dropped_on_the_icon_is_run_and_reported(desktop, launch, config, folder):
    config.set("queue.folder", str(folder))
    app = launch("--hidden")
    prompt = "写 <b>this</b> down\n@bash echo dropped > note.txt\n@say Written."

    with dragging(desktop, prompt, desktop.docked_icon(app.process.pid).centre):
        assert desktop.window("drop-window")
    eventually(lambda: desktop.window("Task queued"))
    eventually(lambda: not desktop.window("drop-window"))
    [task] = app.get("state")["queue"]
    assert task["prompt"] == prompt

    done = app.until(task["id"], "done")
    assert done["startedAt"] - done["createdAt"] >= 10_000
    assert (folder / "note.txt").read_text() == "dropped\n"
    assert eventually(desktop.notifications) == [
        ("1 to review; saved ¥0.0396", "Tasks done: 1 of 1, for ¥0.0396.")
    ]
    assert app.get("state")["lastReport"]["unread"]

    desktop.click(*eventually(desktop.notification_window).centre)
    eventually(desktop.app_window)
    eventually(lambda: not app.get("state")["lastReport"]["unread"])


def test_a_drop_on_the_pad_is_undone_with_the_pointer(desktop, launch, config):
    config.peak()
    config.set("desktop.drop_pad", True)
    app = launch("--hidden")
    pad = eventually(lambda: desktop.window("drop-pad"))

    # The second also shows that the first one's card leaves the pad free.
    for text, answer in (("A slip of the hand", "Task queued"), ("x" * 110_000, "Nothing was queued")):
        with dragging(desktop, text, pad.centre):
            pass
        eventually(lambda answer=answer: desktop.window(answer))
    card, refusal = desktop.window("Task queued"), desktop.window("Nothing was queued")
    assert refusal.y + refusal.height < card.y or card.y + card.height < refusal.y

    undo_button = card.x + card.width - 95, card.y + card.height - 26
    desktop.click(*undo_button)
    eventually(lambda: not app.get("state")["queue"])


def test_a_failure_is_announced_with_its_prompt_as_text(desktop, launch):
    app = launch("--hidden")
    app.run("exit 3 # <b>a</b> & <img src=x>", agent="shell", ends="failed")

    body = eventually(lambda: dict(desktop.notifications()).get("A task has failed"))
    assert body.startswith("exit 3 # &lt;b&gt;a&lt;/b&gt; &amp; &lt;img src=x&gt;\n")


def test_the_key_goes_into_and_out_of_the_secret_service(desktop, launch, home, monkeypatch):
    monkeypatch.delenv("DEEPSEEK_API_KEY")

    def run(*command, stdin=""):
        return subprocess.run(command, input=stdin, env=desktop.environment, capture_output=True, text=True)

    assert run(*NIGHTSHIFT, "key", "set", "deepseek", stdin=f"{KEY}\n").returncode == 0
    assert desktop.secrets(service="nightshift") == [KEY]
    # The provider takes no other key.
    launch("--hidden").run("@say Hello.")
    assert not [file for file in home.root.rglob("*") if file.is_file() and KEY.encode() in file.read_bytes()]

    assert run(*NIGHTSHIFT, "key", "delete", "deepseek").returncode == 0
    assert desktop.secrets(service="nightshift") == []


def test_quitting_during_a_task_asks_first_and_the_task_resumes(desktop, launch, folder):
    app = launch("--hidden")
    task_id = app.add("@bash touch begun; until [ -e go ]; do sleep 0.1; done", "@say Finished.")
    eventually((folder / "begun").exists)

    choose_quit(desktop, app)
    desktop.press(eventually(desktop.app_window), "Escape")
    eventually(lambda: not desktop.app_window())
    assert app.task(task_id)["status"] == "running"

    choose_quit(desktop, app)
    desktop.press(eventually(desktop.app_window), "Tab", "space")
    assert app.process.wait(60) == 0
    (folder / "go").touch()
    assert launch("--hidden").until(task_id, "done")["attempts"] == 0


def test_the_demo_runs_in_the_window_and_stays_open(desktop):
    demo = desktop.start(*NIGHTSHIFT, "demo", stdout=subprocess.PIPE, text=True)

    assert any("nothing was really spent" in line for line in demo.stdout)
    assert "demo" in desktop.app_window().title
    demo.terminate()
    assert demo.wait(60) == 0
