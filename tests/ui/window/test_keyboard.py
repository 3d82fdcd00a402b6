import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QMenu, QPlainTextEdit


def tab_through(desk, count):
    names = []
    for _ in range(count):
        desk.key(Qt.Key.Key_Tab)
        focus = desk.focus()
        names.append(focus.accessibleName() or focus.text())
    return names


@pytest.mark.slow
def test_the_morning_is_worked_from_its_list_to_its_buttons(desk):
    for prompt in ("echo one", "echo two"):
        desk.reaches(desk.add(prompt), "done")
    desk.press("Morning")
    desk.key(Qt.Key.Key_Down)
    desk.until(lambda: desk.page.view.task.get("id") == desk.page.list.tasks[1]["id"])
    desk.shown(QAbstractButton, "Roll back…")
    assert tab_through(desk, 4) == ["Run again", "More…", "Roll back…", "Accept and next"]


@pytest.mark.slow
def test_tab_comes_round_to_the_sidebar_whose_keys_count_from_its_top(desk):
    desk.reaches(desk.add("echo one"), "done")
    pages = ["Queue", "Morning", "Routines", "Reports", "Gate", "Settings"]
    desk.press("Morning")
    desk.shown(QAbstractButton, "Details")
    desk.shown(QPlainTextEdit, name="Output")
    names = tab_through(desk, 18)
    assert names[names.index("Details") + 1 :][:7] == [*pages, "Tasks"]
    keys = [desk.shown(QAbstractButton, page).shortcut().toString() for page in pages]
    assert keys == [f"Ctrl+{number}" for number in range(1, 7)]


def test_tab_reaches_the_settings_in_the_order_shown(desk):
    desk.window.show_settings()
    desk.key(Qt.Key.Key_Right)
    assert tab_through(desk, 4) == ["Language", "Currency", "Default folder", "Browse…"]


def test_the_row_that_keys_act_on_is_marked_and_offers_only_possible_moves(peak_desk):
    desk, tasks = peak_desk, peak_desk.page.list
    desk.add("echo one")
    desk.add("echo two")
    assert tab_through(desk, 7)[-1] == "Tasks"
    assert [index.row() for index in tasks.selectedIndexes()] == [0]
    desk.key(Qt.Key.Key_Space)
    menu = desk.shown(QMenu)
    assert [one.text() for one in menu.actions() if "Move" in one.text()] == ["Move down\tAlt+↓"]
    menu.close()
