"""Setting the folder, checks or budget of several selected tasks."""

from PySide6.QtWidgets import QDialog


def ask_about_all(desk, count):
    desk.until(lambda: len(desk.page.list.tasks) == count)
    desk.page.list.selectAll()
    desk.press(f"Edit {count}…")


def test_what_is_filled_in_is_set_on_each_task_and_the_rest_stays(peak_desk, tmp_path):
    desk = peak_desk
    other = tmp_path / "other"
    other.mkdir()
    ids = [desk.add(f"echo {at}", check=["exit 1"], priority=at, maxCost=at) for at in (1, 2)]
    ask_about_all(desk, 2)
    desk.answer("Save")
    desk.reads("You did not say what to change.")
    desk.field("Folder").setText(str(tmp_path / "missing"))
    desk.answer("Save")
    desk.reads("Not changed: echo 2, echo 1.")

    desk.field("Folder").setText(str(other))
    desk.field("Checks, one per line, to replace the current ones").setPlainText("exit 0\necho fine")
    desk.answer("Save")
    desk.reads("Tasks changed: 2")
    for at, task_id in enumerate(ids, 1):
        task = desk.call(lambda service, task_id=task_id: service.task(task_id))
        assert [check["run"] for check in task["contract"]["acceptance"]] == ["exit 0", "echo fine"]
        assert (task["target"]["cwd"], task["priority"], task["maxCost"]) == (str(other), at, at)


def test_tasks_that_have_begun_get_a_budget_and_keep_their_folder(desk):
    ids = [desk.reaches(desk.add(f"exit {code}"), "failed") for code in (1, 2)]
    ask_about_all(desk, 2)
    desk.reads("the folder cannot change")
    desk.field("Budget for each, in CNY").setText("lots")
    desk.answer("Save")
    desk.reads('"lots" is not a number')
    desk.field("Budget for each, in CNY").setText("2.5")
    desk.answer("Save")
    desk.until(lambda: [desk.task(one)["maxCost"] for one in ids] == [2.5, 2.5])
    desk.until(lambda: not desk.window.findChildren(QDialog))
