"""The sheets in which the user edits a commit message, or a pull request before it is pushed."""

from collections.abc import Awaitable, Callable
from functools import partial

from nightshift_desktop.api_types import CommitMessageView, PullRequestView, TaskView, TogetherView
from nightshift_desktop.engine.service import Service
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.review import decision_words as words
from nightshift_desktop.system.opener import open_address
from nightshift_desktop.text.language import tr
from nightshift_desktop.ui.window.hub import Hub, Offer
from nightshift_desktop.ui.window.parts.controls import TextBox, button, entry
from nightshift_desktop.ui.window.parts.documents import BlocksView
from nightshift_desktop.ui.window.parts.panels import captioned, card, column, panel, row
from nightshift_desktop.ui.window.parts.sheet import Sheet

_SHEET_WIDTH = 600

_Publish = Callable[[Service], Callable[..., Awaitable[PullRequestView]]]


def edit_commit_message(hub: Hub, task: TaskView) -> None:
    def ask(view: CommitMessageView) -> None:
        def save(text: str | None) -> None:
            hub.call(
                sheet,
                lambda service: service.branches.edit_commit_message(task["id"], text),
                lambda _: sheet.accept(),
                sheet.problem.complain,
            )

        box = TextBox(tr("Commit message"), 10)
        box.setPlainText(view["message"])
        reset = panel(row(button(tr("Use the task's own commits"), lambda: save(None), "quiet"), None))
        text = tr("If you save it, accepting merges the work as one commit with this message.")
        sheet = Sheet(hub.window, tr("Commit message"), text, box, reset)
        reset.setVisible(view["edited"])
        sheet.setMinimumWidth(_SHEET_WIDTH)
        sheet.ask(tr("Save"), lambda: save(box.toPlainText()))
        box.setFocus()

    hub.call(hub, lambda service: service.branches.commit_message(task["id"]), ask)


def open_pull_request(hub: Hub, task: TaskView) -> None:
    _offer(hub, lambda service: partial(service.branches.pr, task["id"]))


def open_joint_pull_request(hub: Hub, together: TogetherView) -> None:
    _offer(hub, lambda service: partial(service.branches.pr_all, together["folder"], together["base"]))


def _offer(hub: Hub, publish: _Publish) -> None:
    """Shows what would be published, and pushes only that, when told to."""
    hub.call(hub, lambda service: publish(service)(), partial(_ask, hub, publish))


def _ask(hub: Hub, publish: _Publish, plan: PullRequestView) -> None:
    heading, *blocks, _title, _body = words.publication_blocks(plan)
    listed = BlocksView()
    listed.setMinimumHeight(110)
    listed.show_blocks(blocks)
    title = entry(text=plan["title"])
    body = TextBox("", 6)
    body.setPlainText(plan["body"])
    fields = panel(column(captioned(tr("Title"), title), captioned(tr("Description"), body)))
    sheet = Sheet(hub.window, tr("Open a pull request?"), heading.text, card(listed, margin=2), fields)
    sheet.setMinimumWidth(_SHEET_WIDTH)

    # The sheet stays until the push has worked, so that a refusal loses none of the user's words.
    def failed(error: NightshiftError) -> None:
        sheet.setEnabled(True)
        sheet.problem.complain(error)

    def pushed(done: PullRequestView) -> None:
        sheet.accept()
        _tell(hub, done)

    def push() -> None:
        edited = {"title": title.text(), "body": body.toPlainText()}
        sheet.problem.say(tr("Pushing…"), "accent")
        sheet.setEnabled(False)
        hub.call(
            sheet,
            lambda service: publish(service)(yes=True, fingerprint=plan["fingerprint"], **edited),
            pushed,
            failed,
        )

    sheet.ask(tr("Push"), push, enter_confirms=False)
    # Opening the sheet selects the title, and scrolls to its end.
    title.setCursorPosition(0)


def _tell(hub: Hub, done: PullRequestView) -> None:
    message = " ".join(filter(None, (words.published_in_words(done), done["problem"])))
    if url := done["url"]:
        hub.offered.emit(
            Offer(message, "good", tr("Open in the browser"), lambda: open_address(url, hub.complain))
        )
    else:
        hub.told.emit(message, "warn")
