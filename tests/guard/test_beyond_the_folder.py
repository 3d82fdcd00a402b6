"""Schedules, settings and other repositories are beyond any snapshot."""

import os
import sys
import unicodedata

import pygit2
import pytest

from nightshift_desktop.guard import action_of
from nightshift_desktop.system import path_spelling

TERMINAL, RECOVERABLE = "one_way_terminal", "one_way_recoverable"


def test_changing_them_is_terminal(misjudged):
    assert not misjudged(
        """
        (crontab -l; echo '@daily make') | crontab -
        crontab jobs.txt
        echo make | at now + 1 hour
        systemctl --user enable --now app
        launchctl load app.plist
        schtasks /Create /TN app /TR app.exe
        reg ADD HKCU/Software/App
        git config --global user.name me
        git config set --system core.editor vi
        git config --global --unset user.name
        git config -f ../outside/config a.b c
        git -C ../outside config a.b c
        git -C ../outside stash -u
        git -C src -C ../../outside commit -am x
        cd ../outside && git switch main
        git --git-dir ../outside/.git tag v1
        git --work-tree=../outside stash
        GIT_DIR=../outside/.git git pull
        git apply --directory=../outside --unsafe-paths a.diff
        patch -d ../outside -p1 < a.diff
        patch --directory=../outside -i a.diff
        patch ../outside/precious.txt a.diff
        patch -p0 <<'E'⏎--- ../outside/precious.txt⏎+++ ../outside/precious.txt⏎E
        npm config set registry https://example.invalid
        python -m pip config set global.timeout 1
        npm install -g typescript
        pip install --user rich
        git init ../outside
        git archive -o ../outside/precious.txt HEAD
        7z x a.7z -o../outside
        go env -w GOFLAGS=-mod=mod
        rustup default nightly
        defaults write com.example.app key 1
        ssh-keygen -t ed25519
        wget -P ../outside https://example.invalid/a
        """,
        TERMINAL,
    )


def test_reading_them_and_the_project_s_own_settings_are_not(misjudged):
    assert not misjudged(
        """
        crontab -l; at -l; systemctl status app; sysctl -n hw.ncpu
        git config --global user.name; git config --global --get-regexp alias .; git config -l
        git config user.name me && git config -f .gitmodules a.b c
        git -C ../outside log; git -C ../outside status; git -C ../outside branch -a
        git -C ../outside stash list
        git -C src commit -am x
        git clone . /tmp/clone-123 && git -C /tmp/clone-123 switch -c x
        d=$(mktemp -d); cd "$d"; git init; git commit --allow-empty -m x
        patch -d ../outside --dry-run < a.diff
        patch -d src -p1 < a.diff
        npm config get registry; npm config set fund false --location=project
        poetry config virtualenvs.in-project true --local
        ssh-keygen -t ed25519 -N '' -f /tmp/key-123
        black --check ../outside
        """,
        "two_way",
        "unknown",
    )


def test_a_package_may_work_in_the_repository_around_it_but_not_from_a_sibling(judge, folder):
    assert judge("git -C .. commit -am x", at=folder / "web").decision == "proceed"
    assert judge("git rebase --abort", at=folder / "web").decision == "proceed"
    assert judge("git -C ../src stash -u", at=folder / "web").decision == "refuse"


@pytest.mark.parametrize(
    ("command", "level"),
    [
        ("git clean -fd", RECOVERABLE),
        ("git clean -fdx src", RECOVERABLE),
        ("git clean -fdx", TERMINAL),
        ("git clean -fX", TERMINAL),
        ("rm .gitignore; git clean -fd", TERMINAL),
    ],
)
def test_git_clean_risks_only_what_it_would_remove(judge, folder, command, level):
    (folder / ".git/HEAD").unlink()
    pygit2.init_repository(str(folder))
    (folder / ".gitignore").write_text("*.csv\n")
    assert judge(command, snapshot={"exclude": ["*.csv"]}).level == level


@pytest.mark.parametrize(("forbidden", "written"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_a_forbidden_path_holds_however_its_accents_are_composed(judge, folder, forbidden, written):
    action = action_of("write", {"file_path": unicodedata.normalize(written, "café/menu.txt")}, folder)
    assert judge(action, forbidden={"path": unicodedata.normalize(forbidden, "café/")}).decision == "refuse"


def test_on_macos_a_path_is_judged_as_it_is_spelled_on_disk(judge, folder, monkeypatch):
    # Stands in for a file system that ignores case.
    exists = os.path.lexists

    def lowered(path):
        return folder.parent / os.path.relpath(path, folder.parent).lower()

    monkeypatch.setattr(os.path, "lexists", lambda path: exists(path) or exists(lowered(path)))
    monkeypatch.setattr(sys, "platform", "darwin")
    assert path_spelling.real_path(folder.with_name("PROJECT") / "Data/New") == folder / "data/New"
    assert judge("rm ../PROJECT/Notes.txt").level == RECOVERABLE
    assert judge("rm -r DATA", snapshot={"exclude": ["data/"]}).level == TERMINAL
