import sys

import pytest
from PySide6.QtWidgets import QDialog, QTextEdit

from tests.sandbox.conftest import web  # noqa: F401
from tests.sandbox.test_tasks import broken_bubblewrap  # noqa: F401

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="about bubblewrap")


@pytest.mark.slow
def test_a_refused_host_is_allowed_for_the_project_and_closed_again(web, desk, folder):  # noqa: F811
    web.pages["http://docs.test/"] = b"docs"
    fetch = "@bash curl -s http://docs.test/ > page"
    task_id = desk.add("\n".join([fetch, "@say I was told no", fetch, "@say done"]), agent="dsh")
    desk.window.show_task(desk.reaches(task_id, "done"))
    desk.reads("The sandbox refused: docs.test")
    desk.press("Allow for this project and run again")
    assert desk.shown(QDialog).findChild(QTextEdit).toPlainText().strip() == "docs.test"
    assert desk.shown(QDialog).focusWidget().text() == "Not now"
    desk.answer("Allow")
    desk.qtbot.waitUntil(lambda: (folder / "page").read_text() == "docs", timeout=60_000)

    desk.window.show_settings()
    desk.page.tabs.setCurrentIndex(desk.page.tabs.count() - 1)
    desk.reads("Host docs.test")
    desk.press("Remove")
    desk.until(lambda: not desk.link.settings.sandbox.projects)


def test_a_missing_sandbox_is_shown_and_agreed_to(broken_bubblewrap, desk):  # noqa: F811
    task_id = desk.add("@say done", agent="dsh")
    desk.window.show_task(desk.reaches(task_id, "blocked"))
    desk.press("Run without the sandbox…")
    desk.reads("A task can read all your files.")
    desk.answer("Agree")
    desk.reaches(task_id, "done")
