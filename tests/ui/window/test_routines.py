"""The routines page."""


def test_a_ready_made_chore_becomes_a_routine_that_is_edited_paused_and_removed(peak_desk, folder):
    desk = peak_desk
    desk.window.compose("", folder)
    desk.press("Routines")
    desk.field("Update the dependencies").click()
    desk.press("Add to queue")
    assert desk.until(lambda: desk.link.state["queue"])[0]["routine"]

    desk.press("Routines")
    desk.reads("Every week  ·  next queued")
    desk.press("Edit")
    desk.field("Repeat every").choose("tue, fri")
    desk.field("Budget").setText("2")
    desk.press("Save")
    desk.press("Pause")
    desk.reads("Every Tue, Fri  ·  paused  ·  at most ¥2.00 a run")
    desk.press("Remove…")
    desk.answer("Remove")
    desk.until(lambda: desk.page.routines == [])
