"""An answer is rendered Markdown, and stays text."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextTable

from nightshift_desktop.system import opener
from nightshift_desktop.ui.window.task.markdown import first_part, rendered
from nightshift_desktop.ui.window.task.prose import Prose


@pytest.fixture
def shown(qtbot):
    def show(markdown):
        view = Prose()
        qtbot.addWidget(view)
        view.show_markup(rendered(markdown))
        view.show()
        return view

    return show


def test_headings_lists_tables_and_code_are_rendered(shown):
    view = shown("# Plan\n\n- **one**\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n```py\nif a < b:\n    pass\n```")
    document = view.document()
    assert not set("#*|`") & set(view.toPlainText())
    assert document.find("Plan").blockFormat().headingLevel()
    assert document.find("one").currentList()
    assert isinstance(document.find("2").currentFrame(), QTextTable)
    assert "if a < b:\n    pass" in view.toPlainText()
    assert view.height() >= document.size().height()


def test_html_stays_text_and_no_image_is_loaded(shown, tmp_path):
    markup = '<h1>big</h1> <img src="x.png"> <a href="https://example.com">a</a> <!-- hidden -->'
    picture = (tmp_path / "a.png").as_posix()
    view = shown(f"{markup}\n\n![chart](https://example.com/c.png) ![local](<{picture}>)")
    assert markup in view.toPlainText()
    assert "chart (https://example.com/c.png)" in view.toPlainText()
    assert "<img" not in view.toHtml()
    assert "<a href" not in view.toHtml()


def test_a_link_shows_its_target_and_only_a_web_link_can_be_clicked(shown, qtbot):
    view = shown("[docs](https://example.com/a) [run](vscode://x) [notes](notes.md) [js](javascript:x)")
    assert view.toPlainText().startswith("docs (https://example.com/a) run (vscode://x) notes (notes.md)")
    clicked = []
    view.link_clicked.connect(clicked.append)
    for word in ("run", "notes", "js", "docs"):
        cursor = view.document().find(word)
        cursor.setPosition(cursor.selectionStart() + 1)
        qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=view.cursorRect(cursor).center())
    assert clicked == ["https://example.com/a"]


def test_only_a_web_address_reaches_the_browser(monkeypatch, qtbot):
    opened, refused = [], []
    monkeypatch.setattr(opener, "_hand_to_desktop", opened.append)
    for address in ("file:///notes", "-x", "https://example.com"):
        opener.open_address(address, refused.append)
    qtbot.waitUntil(lambda: opened == ["https://example.com"])
    assert len(refused) == 2


def test_a_long_answer_is_cut_by_length_and_by_lines():
    assert len(first_part("<b>" * 400_000)) < 20_000
    assert first_part("a\n" * 5000).count("\n") < 500
