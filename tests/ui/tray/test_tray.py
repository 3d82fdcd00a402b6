import itertools
import sys

import pytest
from PySide6.QtWidgets import QSystemTrayIcon

from nightshift_desktop.system import opener
from nightshift_desktop.ui.icons import TrayState, tray_icon
from nightshift_desktop.ui.tray.dialogs import ask_before_quitting


def looks(tray, *look):
    return tray.until(lambda: tray.tray_parts.status.look == look)


def test_every_state_has_a_shape_of_its_own(qapp):
    def outline(*look):
        image = tray_icon(*look).pixmap(16).toImage()
        return [image.pixelColor(x, y).alpha() > 127 for x in range(16) for y in range(16)]

    outlines = [outline(state) for state in TrayState] + [outline(TrayState.PEAK, 1)]
    for one, other in itertools.combinations(outlines, 2):
        assert one != other


def test_the_icon_and_tooltip_follow_the_queue(tray, config, folder):
    assert looks(tray, TrayState.OFF_PEAK, 0, False)
    assert tray.icon.toolTip().endswith("The queue is empty")

    config.peak(ends_in_s=1800)
    looks(tray, TrayState.PEAK, 0, False)
    task_id = tray.add(f'"{sys.executable}" -c "import threading; threading.Event().wait()"', folder)
    tray.until(lambda: tray.icon.toolTip().endswith("1 waiting"))
    assert "Off-peak in 30 min, at " in tray.icon.toolTip()

    tray.choose("Pause the queue")
    tray.until(lambda: tray.tray_parts.status.look[0] is TrayState.PAUSED)
    tray.choose("Resume the queue")
    tray.until(lambda: tray.tray_parts.status.look[0] is TrayState.PEAK)

    tray.call(lambda service: service.run_now(task_id))
    tray.until(lambda: tray.tray_parts.status.look[0] is TrayState.RUNNING)
    assert "1 running" in tray.icon.toolTip()


def test_a_failure_is_badged_listed_and_announced(tray, folder):
    task_id = tray.add("false && echo '<b>no</b>'", folder)
    tray.until(lambda: tray.tray_parts.status.look[1] == 1)
    assert "<b>" not in tray.icon.toolTip()

    tray.choose("Failed: false &&&& echo '<b>no</b>'")
    assert tray.opened == [("show_task", task_id)]
    assert "<b>no</b>" in tray.until(lambda: dict(tray.balloons).get("A task has failed"))

    tray.call(lambda service: service.keep(task_id))
    tray.until(lambda: tray.tray_parts.status.look[1] == 0)


def test_a_report_is_announced_and_marked_until_it_is_read(tray, folder):
    assert not tray.menu()["Latest report"].isEnabled()
    tray.add("exit 0", folder)
    looks(tray, TrayState.OFF_PEAK, 0, True)
    assert tray.until(lambda: tray.balloons)[0][1].startswith("Tasks done: 1 of 1")

    tray.icon.messageClicked.emit()
    tray.choose("Latest report (new)")
    assert tray.opened == [("show_morning",), ("show_report",)]
    tray.call(lambda service: service.reports.mark_read())
    looks(tray, TrayState.OFF_PEAK, 0, False)


def test_the_notification_and_the_menu_lead_with_the_work_and_a_cancelled_task_is_no_news(tray, folder):
    never_run = tray.add("exit 0", folder, notBefore="in 2h")
    tray.call(lambda service: service.cancel(never_run))
    tray.add("echo new> a.txt", folder)
    tray.choose("Morning: 1 to review")
    assert tray.opened == [("show_morning",)]
    assert [title for title, _ in tray.until(lambda: tray.balloons)] == ["1 to review"]


def test_notifications_can_be_switched_off(tray, folder, home):
    tray.change("desktop.notifications", False)
    tray.add("exit 1", folder)
    looks(tray, TrayState.OFF_PEAK, 1, True)

    # Notifications keep their order, so one that does arrive shows that none is on its way.
    tray.change("desktop.notifications", True)
    home.config.write_text("port = [")
    [(title, body)] = tray.until(lambda: tray.balloons)
    assert title == "Nightshift needs your attention"
    assert "The last valid settings are still in use" in body


def test_the_menu_opens_each_page(tray):
    assert tray.tray_parts.windows.main is None
    for text in ("Open Nightshift", "Add a task…", "Settings…"):
        tray.choose(text)
    assert tray.opened == [("show_queue",), ("compose",), ("show_settings",)]


@pytest.mark.skipif(sys.platform == "darwin", reason="A click opens the menu there")
def test_a_click_brings_back_a_minimised_window(tray):
    window = tray.tray_parts.windows.raised()
    window.showMinimized()
    tray.icon.activated.emit(QSystemTrayIcon.ActivationReason.Trigger)
    assert window.isVisible()
    assert not window.isMinimized()


def test_the_demo_gets_a_process_of_its_own(tray, monkeypatch, tmp_path):
    script = f"import sys; open({str(tmp_path / 'asked')!r}, 'w').write(sys.argv[1]); sys.exit(1)"
    monkeypatch.setattr(opener, "own_command", lambda: [sys.executable, "-c", script])
    tray.tray_parts.windows.raised().demo_requested.emit()

    assert "The demo did not finish" in tray.words_of(tray.toast())
    assert (tmp_path / "asked").read_text() == "demo"


@pytest.mark.parametrize(("button", "answer"), [("Quit", "leave"), ("Keep running", "stay")])
def test_the_question_before_quitting_says_what_becomes_of_each_task(tray, button, answer):
    running, answers = [{"agent": "dsh", "prompt": "<i>Port</i>"}, {"agent": "shell", "prompt": "make"}], []
    question = ask_before_quitting(running, lambda: answers.append("leave"), lambda: answers.append("stay"))

    words = tray.words_of(question)
    assert "“<i>Port</i>” will stop now, and resume" in words
    assert "“make” will be stopped" in words
    tray.click(question, button)
    assert answers == [answer]
