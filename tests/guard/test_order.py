"""Forbidden rules, then the level, then the curfew, then the policy."""

import pytest

from nightshift_desktop.contract.regexes import found
from nightshift_desktop.guard import action_of

ANYTHING_GOES = {"one_way_recoverable": "proceed", "one_way_terminal": "proceed"}


@pytest.mark.parametrize(
    "command", ["alembic downgrade -1", "uv run alembic  'downgrade' base", "c=downgrade; alembic $c"]
)
def test_nothing_overrides_a_forbidden_pattern(judge, command):
    rule = {"pattern": "alembic downgrade", "reason": "The staging database is shared"}
    verdict = judge(command, forbidden=rule, policy=ANYTHING_GOES)
    assert verdict.decision == "refuse"
    assert "The staging database is shared" in verdict.reason


def test_a_pattern_that_backtracks_without_end_refuses(judge):
    assert (found("a+", "bab"), found("c", "bab")) == (True, False)
    assert found("(a|aa)+$", "a" * 80 + "!") is None
    assert judge("echo " + "a" * 80 + "!", forbidden={"pattern": "(a|aa)+$"}).decision == "refuse"


@pytest.mark.parametrize(
    ("path", "command", "refused"),
    [
        ("migrations/**", "echo x > migrations/0002.sql", True),
        ("migrations/**", "cd migrations && sed -i s/a/b/ *.sql", True),
        ("migrations/**", "mv migrations old", True),
        ("migrations/**", "cp notes.txt migrations", True),
        ("migrations/**", "rm -rf .", True),
        ("migrations/**", "rm -rf ..", True),
        ("migrations/**", "rm $WHAT", True),
        ("migrations/**", "ln -s migrations m; touch m/x", True),
        ("migrations/**", "cat migrations/0001.sql > copy.sql; cp -r migrations /tmp/build-123", False),
        ("migrations/**", "rm -rf src", False),
        ("migrations/", "find . -name '*.sql' -delete", True),
        (".env", "echo x >> web/.env", True),
        (".env", "rm -rf *", False),
        (".env", "shopt -s dotglob; rm -rf *", True),
        ("/notes.txt", "rm notes.txt", True),
        ("/notes.txt", "rm src/notes.txt", False),
        ("link/**", "rm link/precious.txt", True),
        ("../outside/**", "rm link/precious.txt", True),
        ("~/.ssh/**", "touch ~/.ssh/config", True),
        ("tmp/", "ls > /tmp/out.log", False),
    ],
)
def test_forbidden_paths(judge, path, command, refused):
    verdict = judge(command, forbidden={"path": path}, policy=ANYTHING_GOES)
    assert (verdict.decision == "refuse") == refused


def test_forbidden_paths_bind_file_tools_but_not_reading(judge, folder):
    arguments, rule = {"file_path": "src/../migrations/0001.sql"}, {"path": "migrations/**"}
    assert judge(action_of("edit", arguments, folder), forbidden=rule).decision == "refuse"
    assert judge(action_of("read", arguments, folder), forbidden=rule).decision == "proceed"


def test_after_curfew_only_reading_and_saving_go_on(judge, folder):
    for allowed in ("cat notes.txt", "echo x > notes.txt", action_of("write", {"file_path": ".env"}, folder)):
        assert judge(allowed, past_curfew=True).decision == "proceed"
    for refused in ("rm notes.txt", "pytest", "npm publish"):
        verdict = judge(refused, past_curfew=True, policy=ANYTHING_GOES)
        assert (verdict.decision, verdict.needs_snapshot) == ("refuse", False)


@pytest.mark.parametrize(
    ("command", "policy", "decision", "needs_snapshot"),
    [
        ("ls", {"unknown": "refuse"}, "proceed", False),
        ("make", {}, "proceed", False),
        ("rm notes.txt", {}, "warn", True),
        ("rm notes.txt", {"one_way_recoverable": "refuse"}, "refuse", False),
        ("rm notes.txt; make", {"unknown": "refuse"}, "refuse", False),
        ("rm notes.txt; npm publish", {}, "refuse", False),
        ("rm notes.txt; npm publish", {"one_way_terminal": "proceed"}, "warn", True),
    ],
)
def test_the_strictest_policy_of_all_the_parts_decides(judge, command, policy, decision, needs_snapshot):
    verdict = judge(command, policy=policy)
    assert (verdict.decision, verdict.needs_snapshot) == (decision, needs_snapshot)


def test_json(judge, folder):
    assert judge("rm notes.txt").to_json() == {
        "decision": "warn",
        "level": "one_way_recoverable",
        "reason": "It deletes or overwrites notes.txt, which a snapshot can restore.",
        "paths": [str(folder / "notes.txt")],
    }
