"""The composer's lists, memory and attachments, and the Tonight card."""

from pathlib import Path

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QGuiApplication, QImage
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QTextEdit

from tests.support.repositories import git

CHORES = [f"Chore number {number}" for number in range(1, 11)]


def paste(desk, data):
    QGuiApplication.clipboard().setMimeData(data)
    desk.qtbot.keyClick(desk.page.composer.prompt, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    QGuiApplication.clipboard().clear()


def text(words):
    data = QMimeData()
    data.setText(words)
    return data


def drop(widget, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    rest = (Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    for event in (QDragEnterEvent(QPointF(5, 5), *rest), QDropEvent(QPointF(5, 5), *rest)):
        QApplication.sendEvent(widget, event)


def queue_of(desk, count):
    desk.until(lambda: len(desk.link.state["queue"]) == count)
    return [
        desk.call(lambda service, task=task: service.task(task["id"])) for task in desk.link.state["queue"]
    ]


def test_from_the_first_run_ten_chores_are_a_paste_a_folder_and_two_clicks(stored_keys, desk, config, folder):
    config.peak()
    desk.press("Skip for now")
    desk.reads("Peak hours")
    (folder / "Makefile").write_text("test:\n\ttrue\n")
    paste(desk, text("Keep it small.\n" + "".join(f"- [ ] {chore}\n" for chore in CHORES) + "- [x] Done"))
    desk.reads("One task for each item: 10  ·  Skipped 1 (finished or cancelled)")
    desk.press("Add 10 tasks")
    desk.reads("A list needs a folder")
    drop(desk.page.composer, folder)
    desk.press("+ make test")
    desk.press("Add 10 tasks")

    tasks = queue_of(desk, 10)
    assert [task["prompt"].splitlines()[0] for task in tasks] == CHORES
    assert all(task["prompt"].endswith("Keep it small.") for task in tasks)
    assert {task["contract"]["acceptance"][0]["run"] for task in tasks} == {"make test"}
    desk.reads("Tonight: 10 tasks, from")
    desk.reads("No estimate yet")
    desk.reads("DEEPSEEK_API_KEY")

    paste(desk, text("1. First\n2. Then"))
    desk.press("As one task")
    desk.press("Add to queue")
    assert queue_of(desk, 11)[-1]["prompt"] == "1. First\n2. Then"


def test_each_folder_has_its_own_options_and_can_save_them(peak_desk, folder, tmp_path):
    desk, options = peak_desk, peak_desk.page.composer.options
    desk.window.compose("Tidy up", folder)
    desk.field("Checks that must pass").setPlainText("true")
    desk.press("Options")
    desk.field("Budget").setText("3")
    assert options.on_failure.currentText() == "Keep the changes"
    desk.press("Add to queue")
    queue_of(desk, 1)
    desk.reads("Budget: 3")

    desk.window.compose("", tmp_path)
    desk.until(lambda: options.checks.lines() == [] and options.budget.text() == "")
    options.budget.setText("9")
    desk.window.compose("", folder)
    desk.until(lambda: options.checks.lines() == ["true"])
    assert options.budget.text() == "9", "what the user has just typed stays"

    desk.press("Options")
    desk.press("Save as nightshift.toml")
    desk.reads("Checks from nightshift.toml: true")
    assert "cost = 9" in (folder / "nightshift.toml").read_text()
    assert options.on_failure.currentText() == "As the contract says"


def test_text_and_attachments_survive_a_restart_and_go_with_the_task(peak_desk, folder):
    desk, picture = peak_desk, QMimeData()
    picture.setImageData(QImage(8, 6, QImage.Format.Format_RGB32))
    for name in ("notes.txt", "wrong.txt"):
        (folder / name).write_text(name)
    desk.window.compose("Match the picture 图", folder)
    paste(desk, picture)
    drop(desk.page.composer.prompt.viewport(), folder / "notes.txt", folder / "wrong.txt")
    desk.press("wrong.txt  ×")
    desk.until(lambda: len(desk.page.composer.attachments.copies) == 2)
    (folder / "notes.txt").unlink()
    desk.window.close()

    desk.open().press("Add to queue")
    [task] = queue_of(desk, 1)
    notes, pasted = sorted(map(Path, task["attachments"]), key=lambda path: path.name)
    assert (task["prompt"], notes.read_text(), QImage(pasted).width()) == (
        "Match the picture 图",
        "notes.txt",
        8,
    )
    desk.window.close()
    assert desk.open().page.composer.prompt.toPlainText() == ""


def test_a_file_with_a_list_becomes_the_prompt_and_the_box_grows(desk, folder):
    prompt = desk.page.composer.prompt
    height = prompt.height()
    (folder / "TODO.md").write_text("".join(f"* {chore}\n" for chore in CHORES))
    drop(desk.page.composer, folder / "TODO.md")
    desk.reads("One task for each item: 10")
    desk.press("As one task")
    assert prompt.height() > 2 * height


@pytest.mark.slow
def test_a_repository_gets_a_branch_until_the_user_chooses_otherwise(peak_desk, folder):
    desk = peak_desk
    git(folder, "init", "--initial-branch", "main")
    git(folder, "-c", "user.name=A", "-c", "user.email=a@b.test", "commit", "--allow-empty", "-m", "First")
    desk.window.compose("First", folder)
    desk.press("Add to queue")
    [first] = queue_of(desk, 1)
    desk.reads("Budget: ¥35.00")

    git(folder, "switch", "--create", "experiment")
    desk.window.edit_task(first["id"])
    desk.press("Save")
    desk.shown(QAbstractButton, "Add to queue")
    desk.window.compose("Second")
    desk.field("Where it works").choose("in-place")
    desk.press("Add to queue")
    deliveries = [(task["delivery"]["mode"], task["delivery"]["base"]) for task in queue_of(desk, 2)]
    assert deliveries == [("branch", "main"), ("in-place", None)]
    desk.until(lambda: not desk.page.composer.prompt.toPlainText())
    desk.window.edit_task(first["id"])
    desk.press("Discard")
    desk.until(lambda: desk.field("Where it works").value() == "in-place")


@pytest.mark.slow
def test_a_chain_and_a_second_opinion_are_chosen_and_survive_an_edit(peak_desk, folder):
    desk = peak_desk
    parent = desk.add("echo first")
    desk.window.compose("Then this", folder)
    desk.press("Options")
    desk.field("After").setCurrentText("echo first")
    desk.field("Second opinion").setCurrentText("By a model")
    desk.press("Add to queue")
    child = queue_of(desk, 2)[1]["id"]
    desk.window.edit_task(child)
    desk.reads("Editing task")
    desk.page.composer.prompt.setPlainText("Then that")
    desk.press("Save")
    desk.until(lambda: desk.task(child)["title"] == "Then that")
    assert desk.task(child)["after"] == [parent]
    desk.window.show_task(child)
    desk.reads("A model will give a second opinion")


def test_a_setup_is_typed_and_can_be_edited(peak_desk, folder):
    desk = peak_desk
    git(folder, "init")
    git(folder, "-c", "user.name=A", "-c", "user.email=a@b.test", "commit", "--allow-empty", "-m", "First")
    desk.window.compose("Build it", folder)
    desk.press("Options")
    desk.field("Setup command").setText("make deps")
    desk.press("Add to queue")
    task_id = queue_of(desk, 1)[0]["id"]

    def stored_setup():
        return desk.call(lambda service: service.task(task_id))["order"].get("setup")

    assert stored_setup() == "make deps"
    desk.window.edit_task(task_id)
    desk.reads("Editing task")
    assert desk.page.composer.options.setup.text() == "make deps"
    desk.page.composer.options.setup.clear()
    desk.press("Save")
    desk.until(lambda: not stored_setup())


@pytest.mark.slow
def test_tries_are_compared_on_a_task_s_page(desk, folder):
    git(folder, "init")
    git(folder, "-c", "user.name=A", "-c", "user.email=a@b.test", "commit", "--allow-empty", "-m", "First")
    desk.window.compose("echo made> made.txt", folder)
    desk.press("Options")
    desk.field("Agent").choose("shell")
    desk.field("Tries").setCurrentText("Best of 2")
    desk.press("Add to queue")
    desk.until(lambda: len(desk.link.state["history"]) == 2)
    best, other = sorted(desk.link.state["history"], key=lambda task: task["rank"])
    desk.window.show_task(best["id"])
    desk.reads("Best of 2")
    desk.press("Show")
    desk.until(lambda: desk.page.view.task.get("id") == other["id"])


def test_the_composer_says_that_a_project_is_not_trusted_and_asks_for_consent(peak_desk, folder):
    desk = peak_desk
    (folder / "nightshift.toml").write_text(
        '[[acceptance]]\nrun = "make <b>test</b>"\n[policy]\npush = "proceed"\n[[checks]]\nrun = "tox"'
    )
    desk.window.compose("Tidy up", folder)
    desk.reads("change [[checks]] to [[acceptance]]")
    desk.window.resize(720, 500)
    desk.press("Options")
    options = desk.page.composer.options
    desk.until(lambda: options.height() >= options.minimumSizeHint().height())
    desk.reads("This project is not trusted")
    desk.press("Trust…")
    terms = desk.shown(QTextEdit, within=desk.shown(QDialog))
    assert 'acceptance.run = "make <b>test</b>"' in terms.toPlainText()
    desk.answer("Trust")
    desk.reads("You trust this project.")
    desk.press("Revoke trust…")
    desk.answer("Revoke trust")
    desk.reads("This project is not trusted")
