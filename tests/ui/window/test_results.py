import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import date, timedelta

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel, QPushButton

from tests.support.app import http
from tests.support.config import KEY


@pytest.mark.slow
def test_the_morning_puts_a_failure_first_and_rolls_it_back(desk, folder):
    desk.press("Morning")
    desk.reads("Nothing has run yet")
    desk.reaches(desk.add("echo fine", check=["exit 0"]), "done")
    failed = desk.reaches(desk.add("echo new> a.txt && echo new> b.txt && echo oops && exit 1"), "failed")
    assert desk.page.list.tasks[0]["id"] == failed
    assert desk.window.body.sidebar.buttons["queue"].badge == "1"
    desk.reads("Done, changed nothing")
    desk.page.list.choose(failed)
    view = desk.page.view
    desk.until(lambda: "added: a.txt" in view.brief.toPlainText())
    view.sections.setCurrentWidget(view.log)
    desk.until(lambda: "oops" in view.log.toPlainText())
    view.sections.setCurrentWidget(view.diff)
    desk.until(lambda: "+new" in view.diff.text.toPlainText())
    (folder / "b.txt").write_text("my own edit")
    desk.press("Roll back…")
    desk.answer("Roll back")
    desk.reads("Conflicts left alone: 1")
    assert [path.name for path in folder.iterdir()] == ["b.txt"]


@pytest.mark.slow
def test_a_real_agent_gets_a_larger_budget_a_reply_and_a_report(desk, tmp_path):
    task_id = desk.add("@bash echo one\n@say first answer", agent="dsh", maxCost=0.01)
    desk.window.show_task(desk.reaches(task_id, "blocked"))
    desk.press("Raise budget…")
    desk.answer("Retry")
    desk.reaches(task_id, "done")
    desk.reads("Done, changed nothing")
    desk.call(lambda service: service.pause())
    desk.page.view.reply.setPlainText("And the rest?")
    desk.press("Reply")
    desk.reaches(task_id, "queued")

    desk.window.show_report()
    desk.reads("Saved ¥0.0")
    desk.until(lambda: desk.link.state["lastReport"] and not desk.link.state["lastReport"]["unread"])
    desk.press("Export…")
    desk.pick("Spreadsheet (CSV)")
    dialog = desk.shown(QFileDialog)
    dialog.fileSelected.emit(str(tmp_path / "night.csv"))
    dialog.reject()
    desk.reads("Saved as")
    assert task_id in (tmp_path / "night.csv").read_text(encoding="utf-8")


@pytest.mark.slow
@pytest.mark.parametrize(("decision", "sent"), [("Release", 1), ("Reject", 0)])
def test_a_held_request_is_released_or_rejected(peak_desk, provider, decision, sent):
    desk = peak_desk
    desk.press("Gate")
    desk.shown(QPushButton, name="Copy the lines for OpenAI SDK").click()
    url = QApplication.clipboard().text().split('"')[1]
    body = {"model": "deepseek-flash", "messages": [{"role": "user", "content": "hi"}]}
    with ThreadPoolExecutor() as pool:
        reply = pool.submit(http, f"{url}/chat/completions", body, {"Authorization": f"Bearer {KEY}"})
        desk.press(decision)
        desk.until(reply.done)
    assert len(provider.log) == sent
    desk.reads("Nothing is held")


def test_a_click_on_the_chart_turns_to_that_day(desk, home, qtbot):
    desk.reaches(desk.add("echo hi"), "done")
    today = desk.until(lambda: desk.link.state["lastReport"])["date"]
    earlier = (date.fromisoformat(today) - timedelta(days=3)).isoformat()
    with closing(sqlite3.connect(home.database, timeout=30)) as connection, connection:
        connection.execute(
            "INSERT INTO report (date, generated_at, unread, summary, per_task) "
            "SELECT ?, generated_at, 0, summary, per_task FROM report",
            [earlier],
        )
    desk.window.show_report()
    page, chart = desk.page, desk.field("Saved by day")

    def click(days_back):
        place = QPoint(int(chart.width() * (13.5 - days_back) / 14), chart.height() // 2)
        qtbot.mouseClick(chart, Qt.MouseButton.LeftButton, pos=place)

    click(3)
    desk.until(lambda: page.report["date"] == page.dates.value() == earlier)
    click(1)
    assert page.date == earlier, "a day with no report is not chosen"
    click(0)
    desk.until(lambda: page.report["date"] == today)


@pytest.mark.slow
def test_the_reports_page_follows_what_the_money_went_on(desk):
    task_id = desk.reaches(desk.add("@bash echo new > a.txt\n@say Done.", agent="dsh"), "done")
    desk.until(lambda: desk.link.state["lastReport"])
    desk.window.show_report()

    def count_lines(start):
        labels = desk.page.spending.findChildren(QLabel)
        return sum(label.isVisible() and label.text().startswith(start) for label in labels)

    # One line is for this report's tasks, and one for all tasks so far.
    desk.until(lambda: count_lines("Tasks not yet decided: 1, for ¥0.0") == 2)
    desk.call(lambda service: service.branches.accept(task_id))
    desk.until(lambda: count_lines("Accepted changes: 1, for ¥0.0") == 2)
    assert count_lines("Tasks not yet decided") == 0
