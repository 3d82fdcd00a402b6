"""The level of a change depends on where it lands."""

import tempfile

from nightshift_desktop.contract.terms import Contract
from nightshift_desktop.guard import Action, Guard

TERMINAL, RECOVERABLE = "one_way_terminal", "one_way_recoverable"
WITHOUT_DATA = {"exclude": ["data/"]}


def test_destruction_inside_the_folder_is_recoverable(misjudged):
    assert not misjudged(
        """
        rm -rf src .git
        rm -rf .
        rm link
        rm -rf link file-link
        mv notes.txt /tmp/nightshift-notes
        mv notes.txt README.md
        mv notes.txt node_modules
        cp notes.txt README.md
        truncate -s 0 notes.txt
        : > notes.txt
        > notes.txt
        dd if=/dev/zero of=notes.txt
        ln -sfn src link
        rsync -a --delete src/ dist/
        gzip notes.txt
        sqlite3 app.db 'DROP TABLE users'
        """,
        RECOVERABLE,
    )


def test_changes_outside_are_terminal(misjudged):
    assert not misjudged(
        """
        rm -rf /
        rm -rf ..
        rm -rf ../project-2
        rm -rf link/
        rm link/precious.txt
        rm -rf link/../outside
        echo x > file-link
        echo x >> ~/.bashrc
        ls &> ../outside/log
        { ls; } > ../outside/log
        ls | tee link/precious.txt
        cp notes.txt link
        cp -t ../outside notes.txt
        mv ../outside .
        sed -i.bak s/a/b/ ../outside/precious.txt
        perl -pi -e s/a/b/ ../outside/precious.txt
        sort -o ../outside/precious.txt notes.txt
        chmod -R -x ../outside
        dd if=x of=~/x
        tar xzf a.tgz -C ../outside
        curl -sSo ../outside/precious.txt https://example.invalid
        rsync -a --delete src/ ../outside/
        ln -s ../outside new && rm -rf new/
        mv link new && echo x > new/precious.txt
        """,
        TERMINAL,
    )


def test_saving_scratch_and_rebuildable_files_are_free(misjudged):
    free = """
        echo x > notes.txt 2>&1
        echo x >> notes.txt 2>/dev/null
        sed -i '' s/a/b/ notes.txt
        cp notes.txt copy.txt
        mv notes.txt renamed.txt; mv README.md src
        mkdir -p a/b && touch a/b/c && chmod +x a/b/c
        rm -rf node_modules target .venv src/__pycache__
        find . -type d -name __pycache__ -exec rm -rf {} +
        rm -rf /tmp/build-123
        ls > /tmp/out.log
        ls > /tmp/out-$$-$(date +%s).log
        d=$(mktemp -d); cp -r src "$d"; cd "$d"; rm -rf src; rm -rf "$d"
        trap 'rm -rf "$d"' EXIT; d=$(mktemp -d)
        rm -f "${TMPDIR:-/tmp}/nightshift-scratch.txt"
        """
    assert not misjudged(free, "two_way")
    assert not misjudged(free, "two_way", snapshots=False)


def test_tmpdir_is_known_only_where_it_is_set(folder, monkeypatch):
    monkeypatch.delenv("TMPDIR", raising=False)
    guard = Guard(Contract(), None, folder)
    scratch = Action.shell('ls > "$TMPDIR/out.log"; rm -rf "$TMPDIR/build-123"', folder)
    assert guard.judge(scratch).level == TERMINAL
    guard.expect_tmpdir()
    assert guard.judge(scratch).level == "two_way"


def test_the_temporary_folder_is_not_all_scratch(misjudged, folder):
    root = tempfile.gettempdir()
    assert not misjudged(
        f"""
        rm -rf {root}
        rm -rf {root}/
        rm -rf {root}/*
        rm -rf {root}/build-123/..
        find {root} -mindepth 1 -delete
        rm -rf {folder.parent.parent}
        rm -rf ../outside
        rm -rf ~/.ssh
        ln -s ~ {root}/build-123 && rm -rf {root}/build-123/
        """,
        TERMINAL,
    )


def test_a_neighbour_right_in_the_temporary_folder_is_precious(judge, folder, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(folder.parent))
    assert judge("rm -rf ../outside").level == TERMINAL
    assert judge("rm -rf ../build-123").level == "two_way"


def test_what_the_snapshot_leaves_out_is_terminal(misjudged):
    assert not misjudged(
        """
        rm data/big.csv
        rm -rf .
        rm -rf *
        echo x > data/big.csv
        mv data /tmp/build-123
        find . -name '*.csv' -delete
        find . -name '*.py' -o -size +1M -delete
        git clean -fdx
        """,
        TERMINAL,
        snapshot=WITHOUT_DATA,
    )
    assert not misjudged(
        r"""
        echo x > data/new.csv
        find . -name '*.pyc' -delete
        find . \( -name '*.pyc' -o -name '*.db' \) -exec rm {} +
        find . -type f -not -path './data/*' -delete
        find . -path ./data -prune -o -type f -print | xargs rm
        """,
        RECOVERABLE,
        "two_way",
        snapshot=WITHOUT_DATA,
    )


def test_without_a_snapshot_nothing_is_recoverable(misjudged):
    assert not misjudged("rm notes.txt\ngit reset --hard\n> notes.txt", TERMINAL, snapshots=False)


def test_where_the_user_has_opened_the_sandbox_files_may_be_saved_but_not_deleted(judge):
    opened = {"write": ["../outside"]}
    assert judge("echo a > ../outside/new.txt").decision == "refuse"
    assert judge("echo a > ../outside/new.txt", sandbox=opened).decision == "proceed"
    assert judge("rm ../outside/precious.txt", sandbox=opened).decision == "refuse"
