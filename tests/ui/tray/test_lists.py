from nightshift_desktop.ui.window.main import MainWindow

LIST = "  - Fix the login\n  - Update the README\n  - [x] Done already\n  - <b>Tidy</b> up"


def test_a_dropped_list_is_shown_split_and_can_be_joined_or_undone(tray, config, folder):
    config.peak()
    tray.change("queue.folder", str(folder))
    tray.call(lambda service: service.projects.remember(None, {"check": ["true"], "agent": "shell"}))
    tray.drop(LIST)
    words = tray.words_of(tray.toast())
    assert "Tasks queued: 3\n1. Fix the login\n2. Update the README\n3. <b>Tidy</b> up" in words
    assert "Checks: true  ·  Budget: ¥35.00" in words
    assert tray.until(lambda: [line for line in tray.menu() if line.startswith("Tonight: 3 tasks, from")])

    tray.click(tray.toast(), "As one task")
    card = tray.toast()
    assert [task["prompt"] for task in tray.state()["queue"]] == [LIST.strip()]
    tray.click(card, "OK")

    tray.drop(LIST)
    tray.click(tray.toast(), "Undo")
    tray.until(lambda: len(tray.state()["queue"]) == 1)


def test_a_dropped_list_with_no_folder_to_go_to_opens_in_the_composer(tray, monkeypatch):
    composed = []
    monkeypatch.setattr(MainWindow, "compose", lambda _, prompt: composed.append(prompt))
    tray.drop(LIST)
    assert tray.until(lambda: composed) == [LIST]
    assert tray.state()["queue"] == []
