import sys

from PySide6.QtWidgets import QDialog, QTextEdit


def test_a_partial_rollback_says_what_stays_and_can_be_taken_back(desk, folder):
    (folder / "data.bin").write_bytes(b"\0the only copy" * 10)
    move = "move" if sys.platform == "win32" else "mv"
    script = f"echo first> page && {move} data.bin packed && echo n> note"
    first = desk.add(script, contract={"snapshot": {"exclude": ["*.bin"]}})
    desk.reaches(first, "done")
    second = desk.reaches(desk.add("echo second> page"), "done")
    desk.window.show_task(first)

    desk.press("Roll back…")
    plan = desk.shown(QDialog).findChild(QTextEdit).toPlainText()
    assert f"conflict: page, also changed by task {second} (echo second> page)" in plan
    assert "Deleted, and not in any snapshot: data.bin" in plan
    desk.answer("Roll back")
    desk.reads("Partly rolled back.")
    assert sorted(path.name for path in folder.iterdir()) == ["packed", "page"]

    desk.press("Restore the work")
    desk.reads("The work is restored.")
    assert (folder / "note").exists()
