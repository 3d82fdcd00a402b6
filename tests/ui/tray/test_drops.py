import time
from pathlib import Path

import pytest
from PySide6.QtCore import QUrl
from PySide6.QtGui import QGuiApplication

from nightshift_desktop.text.plain import local_time
from nightshift_desktop.ui.tray import quick_add

MARKUP = "<h1>Tidy</h1> & <img src=x>"


def only_task(tray):
    [task] = tray.state()["queue"]
    return task


def at_peak(tray, config):
    ends = config.peak()
    tray.until(lambda: tray.link.state["window"] == "peak")
    return ends


def test_the_confirmation_says_what_where_and_when(tray, config, folder):
    config.set("queue.folder", str(folder))
    ends = at_peak(tray, config)
    tray.drop(MARKUP)

    words = tray.words_of(tray.toast())
    assert MARKUP in words
    assert folder.name in words
    assert f"It runs at {local_time(ends)}" in words
    assert only_task(tray)["target"]["cwd"] == str(folder)


def test_the_folder_last_used_comes_after_the_default_one(tray, config, folder, tmp_path):
    at_peak(tray, config)
    tray.add("true", folder)
    tray.drop("Second")
    tray.click(tray.toast(), "OK")
    tray.change("queue.folder", str(tmp_path))
    tray.drop("Third")
    tray.toast()

    assert [Path(task["target"]["cwd"]) for task in tray.state()["queue"]] == [folder, folder, tmp_path]


def test_undo_leaves_no_trace(tray, provider):
    dropped_at = time.time()
    tray.drop("A slip of the hand")
    assert "In a new, empty folder" in tray.words_of(tray.toast())
    task = only_task(tray)
    assert task["startsAt"] / 1000 - dropped_at >= 10

    tray.click(tray.toast(), "Undo")
    state = tray.state()
    assert state["queue"] == state["history"] == tray.tray_parts.toasts.showing == []
    assert not Path(task["target"]["cwd"]).exists()
    assert not tray.call(lambda service: service.reports.publish())


def test_edit_postpones_the_task_and_opens_it(tray):
    tray.drop("Nearly right")
    tray.click(tray.toast(), "Edit")

    assert tray.until(lambda: tray.opened) == [("edit_task", only_task(tray)["id"])]
    assert only_task(tray)["startsAt"] / 1000 > time.time() + 300


@pytest.mark.slow
def test_the_confirmation_goes_before_the_task_starts(tray, monkeypatch):
    monkeypatch.setattr(quick_add, "SECOND_THOUGHTS_S", 2.5)
    tray.change("queue.agent", "shell")
    tray.drop("true")
    tray.toast()

    tray.until(lambda: not tray.tray_parts.toasts.showing)
    gone_at = time.time()
    [task] = tray.until(lambda: tray.link.state["history"])
    assert task["startedAt"] / 1000 > gone_at


def test_each_drop_has_its_own_undo(tray):
    tray.drop("Keep me")
    first = tray.toast()
    tray.drop("Undo me")
    tray.until(lambda: tray.toast() is not first)
    assert not first.geometry().intersects(tray.toast().geometry())

    tray.click(tray.toast(), "Undo")
    assert only_task(tray)["prompt"] == "Keep me"


def test_a_text_file_gives_the_prompt_and_a_folder_opens_the_composer(tray, folder):
    (folder / "task.md").write_bytes("\ufeff整理\r\nthe notes\r\n".encode())
    tray.drop(urls=[QUrl.fromLocalFile(folder / "task.md")])
    tray.toast()
    tray.drop(urls=[QUrl.fromLocalFile(folder)])

    assert tray.until(lambda: tray.opened) == [("compose", folder)]
    assert only_task(tray)["prompt"] == "整理\nthe notes"


@pytest.mark.parametrize(
    ("contents", "reason"),
    [
        ([b"\x89PNG\xff\x00"], "not UTF-8"),
        ([b"x" * 200_000], "larger than 100 KB"),
        ([b" \n"], "empty"),
        ([b"one", b"two"], "one file or folder at a time"),
    ],
    ids=["binary", "oversized", "blank", "several"],
)
def test_a_bad_drop_is_refused_with_the_reason(tray, folder, contents, reason):
    for number, content in enumerate(contents):
        (folder / str(number)).write_bytes(content)
    tray.drop(urls=[QUrl.fromLocalFile(file) for file in folder.iterdir()])

    assert reason in tray.words_of(tray.toast())
    assert tray.state()["queue"] == []


def test_a_default_folder_that_has_gone_is_named(tray, folder):
    tray.change("queue.folder", str(folder))
    folder.rmdir()
    tray.drop("Anything")

    assert str(folder) in tray.words_of(tray.toast())
    assert tray.state()["queue"] == []


def test_a_drop_on_the_window_is_queued_too(tray):
    tray.drop("Through the window", on=tray.tray_parts.windows.raised())
    tray.toast()
    assert only_task(tray)["prompt"] == "Through the window"


def test_the_clipboard_is_queued_from_the_menu(tray):
    QGuiApplication.clipboard().clear()
    tray.choose("Queue the clipboard")
    assert "The clipboard is empty" in tray.words_of(tray.toast())
    tray.click(tray.toast(), "OK")

    QGuiApplication.clipboard().setText("Copied")
    tray.choose("Queue the clipboard")
    tray.toast()
    QGuiApplication.clipboard().clear()
    assert only_task(tray)["prompt"] == "Copied"


def test_the_pad_is_pinned_from_the_menu_and_remembered(tray, home):
    pad = tray.tray_parts.drops.pad
    assert "This desktop's tray does not support drag and drop" in tray.menu()
    tray.choose("Pin a drop pad")
    tray.until(pad.isVisible)
    assert "drop_pad = true" in home.config.read_text(encoding="utf-8")
    assert tray.menu()["Pin a drop pad"].isChecked()

    pad.unpinned.emit()
    tray.until(lambda: not pad.isVisible() and not tray.menu()["Pin a drop pad"].isChecked())
