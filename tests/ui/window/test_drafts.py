"""What was typed to a task and not sent."""

import pytest

from nightshift_desktop.ui.window.diff.comments import Place
from nightshift_desktop.ui.window.drafts import Draft, Drafts

COMMENTS = {Place("a.txt", 1, False, "new"): "为什么？"}


@pytest.mark.slow
def test_a_draft_follows_its_task_to_another_page_and_to_the_next_start(desk):
    task_id = desk.reaches(desk.add("echo new> a.txt"), "done")
    desk.window.show_morning()
    in_the_inbox = desk.until(lambda: desk.page.view.diff.text.files and desk.page.view)
    in_the_inbox.diff.text.show_comments(COMMENTS)
    desk.window.show_task(task_id)
    desk.page.view.reply.setPlainText("Half a thought")
    desk.window.show_morning()
    assert in_the_inbox.reply.toPlainText() == "Half a thought"

    desk.window.close()
    desk.open().window.show_task(task_id)

    view = desk.until(lambda: desk.page.view.diff.text.files and desk.page.view)
    assert (view.reply.toPlainText(), view.diff.text.comments) == ("Half a thought", COMMENTS)


def test_a_damaged_file_is_replaced_and_an_emptied_draft_is_forgotten(qapp, tmp_path):
    path = tmp_path / "drafts.json"
    path.write_text("[1, 2")
    drafts = Drafts(path, qapp)
    drafts.keep("kept", Draft("Yes"))
    drafts.keep("sent", Draft("No", COMMENTS))
    drafts.save()
    drafts.keep("sent", Draft())
    drafts.save()
    again = Drafts(path, qapp)
    assert (again.of("kept"), again.of("sent")) == (Draft("Yes"), Draft())


def test_the_user_is_told_if_drafts_cannot_be_saved(qapp, qtbot, tmp_path):
    drafts = Drafts(tmp_path / "gone" / "drafts.json", qapp)
    drafts.keep("kept", Draft("Yes"))
    with qtbot.waitSignal(drafts.not_saved) as told:
        drafts.save()
    assert "cannot be written" in str(told.args[0])
