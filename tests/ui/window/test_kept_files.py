"""The ignored files that a task made, on its page."""

from tests.support.repositories import new_repository


def test_kept_files_are_listed_and_can_be_saved_or_added(desk, folder, tmp_path):
    new_repository(folder, {".gitignore": "*.csv\n"})
    task_id = desk.reaches(desk.add("echo a> labels.csv", delivery="branch"), "done")
    desk.window.show_task(task_id)
    desk.reads("kept outside its branch: labels.csv")

    desk.page.view.kept_files.save_to(str(tmp_path))
    desk.reads("Saved in")
    assert (tmp_path / "labels.csv").exists()

    desk.press("Add to the branch")
    desk.until(lambda: [file.path for file in desk.page.view.diff.text.files] == ["labels.csv"])
    assert desk.page.view.kept_files.isHidden()
