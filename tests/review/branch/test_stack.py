"""The night resolves a stack's clashes, and the user's decisions never land one task through another."""

import json

import pytest

from nightshift_desktop.attempts.messages import opening_note
from nightshift_desktop.errors import WrongState
from nightshift_desktop.git.repository import Repository
from nightshift_desktop.guidance.briefing import Briefing
from nightshift_desktop.tasks.labels import is_verified, standing
from nightshift_desktop.tasks.outcomes import Outcome
from tests.support.kills import Killed, dying_after
from tests.support.repositories import commit, git, subjects, write

CHANGELOG = "# Changes\n\n## 1.0\n\n- Start\n"
NOT_BOTH = ["! (test -f a && test -f b)"]


def logged(entry):
    return {"CHANGELOG.md": CHANGELOG.replace("## 1.0", f"## Next\n\n- {entry}\n\n## 1.0")}


def first_line(bench, revision="main"):
    return git(bench.folder, "show", f"{revision}:notes.txt").splitlines()[0]


@pytest.fixture
def pair(project, bench):
    """Two tasks that change one line."""
    first = bench.run("First", {**project.edited(n1="one"), "first": "1"}, check=["test ! -f bad"])
    second = bench.run("Second", {**project.edited(n1="two"), "second": ""}, check=["test ! -f bad"])
    return first, second


@pytest.fixture
def stacked(project, bench, pair):
    """The night has updated the second on top of the first."""
    assert bench.night() == [pair[1]]
    bench.play(pair[1], project.edited(n1="one two"))
    assert bench.night() == []
    return pair


@pytest.mark.slow
def test_changelog_entries_land_with_no_update_and_come_out_one_by_one(project, bench):
    commit(project.root, {"CHANGELOG.md": CHANGELOG})
    ids = [bench.run(entry, logged(entry)) for entry in "ABC"]
    assert bench.night() == []

    bench.decide("accept_all", str(project.root))
    assert (project.root / "CHANGELOG.md").read_text() == logged("A\n- B\n- C")["CHANGELOG.md"]
    assert [one["id"] for one in bench.decide("undo", ids[:1])] == ids[:1]
    assert (project.root / "CHANGELOG.md").read_text() == logged("B\n- C")["CHANGELOG.md"]
    assert [bench.task(one)["review"] for one in ids] == ["pending", "accepted", "accepted"]


@pytest.mark.slow
def test_the_agent_is_told_what_the_others_did_and_gets_only_real_conflicts(project, bench):
    commit(project.root, {"CHANGELOG.md": CHANGELOG})
    bench.run("First", {**project.edited(n1="one"), **logged("A")})
    second = bench.run("Second", {**project.edited(n1="two"), **logged("B")})
    assert bench.night() == [second]
    assert '"First" changed CHANGELOG.md, notes.txt' in bench.next_words(second)
    assert "commit message" not in opening_note(bench.store.get(second), None, Briefing(), [])

    bench.play(second, project.edited(n1="one two"))

    assert bench.store.get(second).branch.conflicted == ["notes.txt"]
    assert all(one["ok"] for one in bench.decide("accept_all", str(project.root)))
    assert (project.root / "CHANGELOG.md").read_text() == logged("B\n- A")["CHANGELOG.md"]


@pytest.mark.slow
def test_the_review_shows_what_the_update_changed(project, bench, stacked):
    task = bench.task(stacked[1])
    assert (task["update"]["on"], task["update"]["files"]) == ([stacked[0]], ["notes.txt"])
    assert task["evidence"] and is_verified(task)
    assert [one["path"] for one in bench.ask("diff", stacked[1], since="look")["changes"]] == ["notes.txt"]
    assert subjects(project.root, "main") == ["Start"]
    assert subjects(project.root, task["delivery"]["branch"])[-1] == "Put the work on top of other tasks"

    bench.decide("accept_all", str(project.root))
    assert (subjects(project.root, "main"), first_line(bench)) == (["Start", "First", "Second"], "one two")


@pytest.mark.slow
def test_discarding_a_task_takes_it_out_of_those_updated_on_it(project, bench, stacked):
    git(project.root, "switch", "-q", "nightshift/second")
    commit(project.root, {"mine": ""}, "Mine")
    git(project.root, "switch", "-q", "main")

    bench.decide("discard", stacked[0])

    assert subjects(project.root, "nightshift/second") == ["Start", "Second", "Mine"]
    assert bench.decide("accept_all", str(project.root))[0]["files"] == ["mine", "notes.txt", "second"]
    assert first_line(bench) == "two"


@pytest.mark.slow
def test_a_copy_that_was_kept_does_not_bring_a_discarded_task_back(project, bench, pair):
    def resolve_and_leave_a_tag(folder):
        git(folder, "tag", "aside", git(folder, "commit-tree", "-m", "Aside", "HEAD^{tree}"))
        return project.edited(n1="one two")

    bench.night()
    bench.play(pair[1], resolve_and_leave_a_tag)
    bench.decide("discard", pair[0])
    assert [one["path"] for one in bench.ask("diff", pair[1])["changes"]] == ["notes.txt", "second"]

    bench.ask("reply", pair[1], "More")
    bench.play(pair[1], {"more": ""})
    assert bench.decide("accept", pair[1])[0]["files"] == ["more", "notes.txt", "second"]


@pytest.mark.slow
def test_work_that_cannot_go_back_is_held_until_its_agent_takes_the_other_out(project, bench, stacked):
    bench.ask("reply", stacked[1], "More")
    bench.play(stacked[1], project.edited(n1="one two three"))
    bench.decide("discard", stacked[0])

    assert bench.decide("accept_all", str(project.root)) == []
    with pytest.raises(WrongState, match=f"nightshift update {stacked[1]}"):
        bench.decide("accept", stacked[1])
    bench.decide("update", stacked[1])
    bench.play(stacked[1], project.edited(n1="two three"))
    assert bench.decide("accept", stacked[1])[0]["files"] == ["notes.txt", "second"]


@pytest.mark.slow
def test_accepted_alone_a_task_lands_in_its_earlier_version(bench, stacked):
    [planned] = bench.decide("accept", stacked[1], dry_run=True)
    assert 'without "First"' in planned["warning"]
    assert first_line(bench, "nightshift/second") == "one two"

    bench.decide("accept", stacked[1])

    assert (first_line(bench), bench.task(stacked[0])["review"]) == ("two", "pending")


@pytest.mark.slow
def test_accept_names_the_tasks_that_must_go_with_one(project, bench):
    second = bench.run("Second", project.edited(n1="two"))
    commit(project.root, project.edited(n1="mine"))
    first = bench.run("First", project.edited(n1="mine one"))
    assert bench.night() == [second]
    bench.play(second, project.edited(n1="mine one two"))

    with pytest.raises(WrongState, match=f"nightshift accept {first} {second}"):
        bench.decide("accept", second)
    assert all(one["ok"] for one in bench.decide("accept_each", [second, first]))
    assert first_line(bench) == "mine one two"


@pytest.mark.slow
def test_undoing_a_task_leaves_the_earlier_version_of_one_updated_on_it(project, bench, stacked):
    bench.decide("accept_all", str(project.root))
    commit(project.root, {"later": ""})

    bench.decide("undo", [stacked[0]])

    assert [bench.task(one)["review"] for one in stacked] == ["pending", "accepted"]
    assert first_line(bench) == "two"
    assert not (project.root / "first").exists()
    assert standing(bench.task(stacked[0])) == "done, to be checked again"
    # It conflicts with the base now, but the user may well mean to discard it.
    assert bench.night() == []
    assert is_verified(bench.task(stacked[0]))


@pytest.mark.slow
@pytest.mark.parametrize("has_landed", [False, True])
def test_undoing_a_task_that_came_with_the_base_takes_it_out_too(project, bench, pair, has_landed):
    bench.decide("accept", pair[0])
    assert bench.night() == [pair[1]]
    bench.play(pair[1], project.edited(n1="one two"))
    if has_landed:
        bench.decide("accept", pair[1])

    bench.decide("undo", [pair[0]])

    assert first_line(bench, "main" if has_landed else "nightshift/second") == "two"


@pytest.mark.slow
def test_a_task_that_fails_with_another_is_tied_to_that_one_alone(project, bench):
    files = ("w", "a", "x", "y", "b")
    _, partner, _, _, culprit = (bench.run(name, {name: ""}, check=NOT_BOTH) for name in files)
    assert bench.night() == [culprit]
    assert NOT_BOTH[0] in bench.next_words(culprit)

    bench.play(culprit, {"b": None, "c": ""})

    assert bench.task(culprit)["update"]["on"] == [partner]
    assert len(bench.decide("accept_all", str(project.root))) == 5


@pytest.mark.slow
def test_a_task_that_failed_the_joint_check_loses_its_tick_and_needs_force(bench):
    first, second = (bench.run(name, {name: ""}, check=NOT_BOTH) for name in "ab")
    bench.decide("together", wait=True)
    assert standing(bench.task(second)) == "done, fails once merged"
    assert not is_verified(bench.task(second))

    bench.decide("accept", first)
    with pytest.raises(WrongState, match="--force"):
        bench.decide("accept", second)

    bench.decide("undo", [first])
    bench.decide("discard", first)
    bench.decide("together", wait=True)
    assert is_verified(bench.task(second))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "more", "outcome", "reason"),
    [
        (None, {"tried": ""}, None, "left conflict markers in notes.txt"),
        ("two", {}, None, "dropped the other task's change to notes.txt"),
        ("one two", {"first": None}, None, "dropped the other task's change to first"),
        ("one", {}, None, "dropped its own change to notes.txt"),
        ("one two", {"bad": ""}, None, "checks failed"),
        ("one two", {}, Outcome.BUDGET_SPENT, "budget"),
    ],
)
def test_a_bad_resolution_leaves_the_task_as_it_was(project, bench, pair, line, more, outcome, reason):
    before = bench.task(pair[1])
    checks = bench.ask("brief", pair[1])["acceptance"]
    bench.night()
    bench.play(pair[1], {**(project.edited(n1=line) if line else {}), **more}, outcome)

    assert bench.night() == []

    after = bench.task(pair[1])
    kept = ("status", "delivery", "verdict", "evidence", "result", "update", "needsAttention")
    assert [after[name] for name in kept] == [before[name] for name in kept]
    assert bench.ask("brief", pair[1])["acceptance"] == checks
    assert reason in after["warnings"][-1]
    assert first_line(bench, "nightshift/second") == "two"
    assert [one["id"] for one in bench.decide("accept_all", str(project.root))] == [pair[0]]


@pytest.mark.slow
@pytest.mark.parametrize(("line", "whose"), [("task", "the other task's"), ("base", "its own")])
def test_an_update_by_hand_that_drops_a_side_is_taken_back(project, bench, line, whose):
    task_id = bench.run("Task", {**project.edited(n1="task"), "new": ""})
    commit(project.root, project.edited(n1="base"))
    before = bench.task(task_id)["delivery"]
    bench.decide("update", task_id)
    bench.play(task_id, project.edited(n1=line))

    task = bench.task(task_id)
    assert task["delivery"] == before
    assert f"dropped {whose} change to notes.txt" in task["warnings"][-1]


@pytest.mark.slow
def test_a_failed_update_is_forgotten_once_the_clash_is_gone(project, bench, pair):
    bench.night()
    bench.play(pair[1], project.edited(n1="two"))
    bench.decide("discard", pair[0])

    assert bench.night() == []
    assert bench.task(pair[1])["warnings"] == []


@pytest.mark.slow
def test_the_stack_follows_the_base_but_an_agent_is_asked_only_twice_a_night(project, bench, monkeypatch):
    task_id = bench.run("Task", project.edited(n1="task"))
    for word in ("one", "two"):
        commit(project.root, project.edited(n1=word))
        assert bench.night() == [task_id]
        bench.play(task_id, project.edited(n1=f"{word} task"))
    commit(project.root, project.edited(n1="three"))
    assert bench.night() == []

    monkeypatch.setattr("nightshift_desktop.review.stack.night._NIGHT_S", 0)
    assert bench.night() == [task_id]


@pytest.mark.slow
@pytest.mark.parametrize("why", ["switched off", "paused", "peak", "published", "checked out", "shell"])
def test_a_branch_is_left_alone(project, bench, remote, config, why):
    bench.run("First", project.edited(n1="one"))
    second = bench.run("Second", project.edited(n1="two"), **({"agent": "shell"} if why == "shell" else {}))
    {
        "switched off": lambda: bench.ask("save_settings", {("queue", "resolve_conflicts"): False}),
        "paused": lambda: bench.ask("pause"),
        "peak": config.peak,
        "published": lambda: bench.decide("pr", second, True),
        "checked out": lambda: git(project.root, "switch", "-q", "nightshift/second"),
        "shell": lambda: None,
    }[why]()

    assert bench.night() == []


@pytest.mark.slow
def test_an_update_that_the_night_did_not_finish_is_withdrawn(bench, config, pair):
    bench.night()
    config.peak()

    assert bench.night() == []

    task = bench.task(pair[1])
    assert is_verified(task)
    assert "The night ended before" in task["warnings"][-1]


@pytest.mark.slow
def test_a_commit_that_the_user_makes_during_the_update_wins(project, bench, pair, monkeypatch):
    def write_while_the_user_commits(folder, files):
        write(folder, files)
        git(project.root, "switch", "-q", "nightshift/second")
        commit(project.root, {"mine": ""}, "Mine")
        git(project.root, "switch", "-q", "main")

    bench.night()
    monkeypatch.setattr("tests.support.branch_bench.write", write_while_the_user_commits)
    bench.play(pair[1], project.edited(n1="one two"))

    assert bench.task(pair[1])["update"] is None
    assert subjects(project.root, "nightshift/second") == ["Start", "Second", "Mine"]


@pytest.mark.slow
def test_two_updates_go_one_on_top_of_the_other(project, bench, pair):
    third = bench.run("Third", project.edited(n1="three"))
    bench.decide("update", pair[1])
    assert bench.decide("update", third)["waitsFor"] == pair[1]

    bench.play(pair[1], project.edited(n1="one two"))
    bench.play(third, project.edited(n1="one two three"))

    assert bench.decide("together", wait=True)[0]["tasks"] == [*pair, third]
    bench.decide("discard", pair[0])
    assert [first_line(bench, f"nightshift/{name}") for name in ("second", "third")] == ["two", "three"]


def test_a_branch_squashed_by_hand_and_then_edited_is_accepted(project, bench):
    squashed = bench.run("Squashed", {**project.edited(n1="task"), "new": ""})
    other = bench.run("Other", project.edited(n1="other"))
    git(project.root, "merge", "--squash", "nightshift/squashed")
    commit(project.root, {"new": "", "notes.txt": project.edited(n1="task")["notes.txt"], "extra": ""})
    commit(project.root, project.edited(n1="edited"))
    commit(project.root, project.edited(n1="edited again"))

    assert [bench.task(one)["review"] for one in (squashed, other)] == ["accepted", "pending"]


@pytest.mark.slow
def test_a_kill_while_going_back_loses_neither_version(project, bench, stacked, monkeypatch):
    updated = bench.task(stacked[1])["delivery"]["commit"]
    with monkeypatch.context() as patch, pytest.raises(Killed):
        dying_after(patch, Repository, "move_branch")
        bench.decide("discard", stacked[0])
    git(project.root, "reflog", "expire", "--expire=now", "--all")
    git(project.root, "prune")

    assert bench.decide("accept", stacked[1])[0]["files"] == ["notes.txt", "second"]
    assert (first_line(bench), first_line(bench, updated)) == ("two", "one two")


@pytest.fixture
def dependencies(project, bench):
    """Two scripts that each add a local package, with the real npm."""

    def files(*names):
        wanted = {name: f"file:libs/{name}" for name in names}
        packages = {"": {"name": "shop", "dependencies": wanted}}
        packages |= {f"libs/{name}": {"version": "1.0.0"} for name in names}
        packages |= {f"node_modules/{name}": {"resolved": f"libs/{name}", "link": True} for name in names}
        lock = {"name": "shop", "lockfileVersion": 3, "requires": True, "packages": packages}
        contents = {"package.json": {"name": "shop", "dependencies": wanted}, "package-lock.json": lock}
        return {path: json.dumps(value, indent=2) + "\n" for path, value in contents.items()}

    libraries = {f"libs/{name}/package.json": f'{{"name": "{name}", "version": "1.0.0"}}' for name in "abz"}
    commit(project.root, {**libraries, **files("z"), ".gitignore": "node_modules\n"})
    return [bench.run(name, files(name, "z"), agent="shell") for name in "ab"]


def locked(bench):
    packages = json.loads(git(bench.folder, "show", "main:package-lock.json"))["packages"]
    return [name.removeprefix("node_modules/") for name in packages if name.startswith("node_modules/")]


@pytest.mark.slow
@pytest.mark.parametrize("discards_first", [False, True])
def test_a_lock_file_is_made_again_by_its_manager(project, bench, dependencies, discards_first):
    assert bench.night() == []
    assert bench.task(dependencies[1])["update"]["files"] == ["package-lock.json"]
    if discards_first:
        bench.decide("discard", dependencies[0])

    bench.decide("accept_all", str(project.root))

    assert locked(bench) == ["a", "b", "z"][discards_first:]


@pytest.mark.slow
def test_a_kill_while_a_lock_file_is_put_on_the_branch_is_taken_back(bench, dependencies, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(Killed):
        dying_after(patch, Repository, "move_branch")
        bench.night()

    assert bench.task(dependencies[1])["update"] is None
    bench.decide("accept", dependencies[1])
    assert locked(bench) == ["b", "z"]
