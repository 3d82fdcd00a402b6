"""Where the window meets the desktop: its folders, its file manager and its colours."""

from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QFileDialog, QLineEdit

from nightshift_desktop.system import opener
from nightshift_desktop.ui import theme


def browse_to(desk, folder):
    """Returns the folder that the dialog began in."""
    desk.press("Browse…")
    dialog = desk.shown(QFileDialog)
    start = Path(dialog.directory().path())
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(folder))
    dialog.accept()
    return start


def test_browsing_for_the_folder_of_a_task_keeps_its_prompt(desk, folder):
    desk.page.composer.prompt.setPlainText("half typed")
    browse_to(desk, folder)
    draft = desk.page.composer.draft()
    assert (draft.prompt, Path(draft.folder).expanduser()) == ("half typed", folder)


def test_browsing_for_the_default_folder_begins_at_the_one_typed(desk, folder, private_home):
    (private_home / "code").mkdir()
    desk.window.show_settings()
    desk.page.tabs.setCurrentIndex(1)
    typed = desk.shown(QLineEdit, name="Default folder")
    typed.setText("~/code")
    assert browse_to(desk, folder) == private_home / "code"
    assert Path(typed.text()) == folder


def test_the_config_and_a_folder_are_opened_unless_it_has_gone(peak_desk, folder, home, monkeypatch):
    desk, opened = peak_desk, []
    monkeypatch.setattr(opener, "_hand_to_desktop", opened.append)
    desk.window.show_settings()
    desk.press("Open config.toml")
    desk.until(lambda: opened == [str(home.config)])
    desk.window.show_task(desk.add("echo hi"))
    desk.press("Open folder")
    desk.until(lambda: opened[1:] == [str(folder)])
    folder.rename(folder.with_name("moved"))
    desk.press("Open folder")
    desk.reads("no longer exists")


@pytest.fixture
def scheme_changed(qapp, monkeypatch):
    """The offscreen platform has no scheme, so the test sends the desktop's signal."""
    palette, signal = qapp.palette(), qapp.styleHints().colorSchemeChanged
    monkeypatch.setattr(theme, "_current", theme.LIGHT)
    theme.apply_theme(qapp)
    yield signal
    signal.disconnect()
    qapp.setStyleSheet("")
    qapp.setPalette(palette)


@pytest.mark.slow
def test_an_open_window_follows_the_colour_scheme(scheme_changed, peak_desk):
    desk = peak_desk
    desk.window.show_task(desk.add("echo hi"))
    summary = desk.page.view.summary
    desk.until(summary.toPlainText)

    def painted():
        picture, letters = desk.window.grab().toImage(), summary.document().find("echo hi").charFormat()
        return [
            picture.pixelColor(2, 2),
            picture.pixelColor(picture.width() - 2, 2),
            letters.foreground().color(),
        ]

    for scheme, colours in ((Qt.ColorScheme.Dark, theme.DARK), (Qt.ColorScheme.Unknown, theme.LIGHT)):
        scheme_changed.emit(scheme)
        wanted = [QColor(one) for one in (colours.sidebar, colours.window, colours.text)]
        desk.until(lambda wanted=wanted: painted() == wanted)
