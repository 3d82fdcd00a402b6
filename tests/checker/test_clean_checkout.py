"""A verdict on a branch is the one that a fresh clone would give."""

import asyncio
import os
import socket
from pathlib import Path

import pytest

from nightshift_desktop.checker.checkout import CleanCheckout, HolderLock
from nightshift_desktop.contract.acceptance import Acceptance
from nightshift_desktop.copies import clone
from nightshift_desktop.errors import BadInput
from nightshift_desktop.tasks.outcomes import Outcome
from tests.support.repositories import commit, files_changed, git, new_repository, subjects, write

SECRETS = "DEBUG=1\nAPI_KEY=c2VjcmV0LXZhbHVl\nDB_PASSWORD=change-me-please\n"


def results(bench, task_id, revision="main"):
    task = bench.store.get(task_id)
    tip = git(bench.folder, "rev-parse", revision)
    return asyncio.run(bench.parts.workspaces.checker.results(task, tip))


@pytest.mark.slow
def test_checks_run_before_once_for_each_base_and_leave_nothing(project, bench, runs, home):
    order = {"check": [f"echo >> '{runs}'; touch report.xml; test -f new.py"], "setup": "echo made > made.py"}
    mended = bench.run("Mends", {"new.py": ""}, **order)
    other = bench.run("Does not", {"else.py": ""}, **order)
    # Once on the base, once on each task, and twice more on the base for the proof.
    assert runs.read_text() == "\n" * 5
    checks = [bench.ask("brief", task_id)["acceptance"][0] for task_id in (mended, other)]
    assert [(one["before"], one["result"]) for one in checks] == [("failed", "passed"), ("failed", "failed")]
    assert files_changed(project.root, "main", "nightshift/mends") == ["new.py"]
    assert list(home.copies.iterdir()) == []
    assert "scratch" not in git(project.root, "for-each-ref")


@pytest.mark.slow
def test_an_ignored_file_of_the_task_is_not_there_and_the_agent_is_told(project, bench, monkeypatch):
    commit(project.root, {".gitignore": "lib/\n"})
    made = []
    monkeypatch.setattr(Acceptance, "to_json", spy(Acceptance.to_json, made))
    task_id = bench.run("Helper", {"lib/helper.sh": "", "main.sh": ". lib/helper.sh"}, check=["sh main.sh"])
    assert bench.task(task_id)["verdict"] == "failed"
    assert "git ignores these files of yours, so they are not there: lib/helper.sh" in made[0].feedback()


def spy(method, seen):
    def noting(self):
        seen.append(self)
        return method(self)

    return noting


@pytest.mark.slow
def test_a_checks_edit_is_named_and_is_no_part_of_the_work(project, bench):
    task_id = bench.run("Nothing", {}, check=["echo stamp >> other.txt; touch notes.txt"])
    assert bench.task(task_id)["delivery"]["branch"] is None
    (check,) = bench.ask("brief", task_id)["acceptance"]
    assert check["changed"] == ["other.txt"]
    assert "it changed other.txt" in check["detail"]
    assert check["seconds"] > 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("mess", "clean"),
    [
        ("echo x > other.txt", "grep -q other other.txt"),
        ("rm other.txt", "test -f other.txt"),
        ("mkdir -p out/deep; touch out/deep/a build.log", "test ! -e out -a ! -e build.log"),
        ("echo x > node_modules/dep/index.js", "grep -q dep node_modules/dep/index.js"),
        ("touch node_modules/dep/new.js", "test ! -e node_modules/dep/new.js"),
        ("echo x > made.txt", "grep -q made made.txt"),
        ("git commit -q --allow-empty -m Mess", "test $(git rev-list --count HEAD) = 1"),
    ],
)
def test_the_next_check_sees_the_commit_as_it_is(project, bench, mess, clean):
    write(project.root, {"node_modules/dep/index.js": "dep"})
    task_id = bench.queue("Any", check=[mess, clean], setup="echo made > made.txt")
    assert [one["result"] for one in results(bench, task_id)] == ["passed", "passed"]


@pytest.mark.slow
def test_a_kill_during_a_check_leaves_its_report_out_of_the_work(project, bench, monkeypatch):
    task_id = bench.queue("Killed", check=["touch report.xml"])
    bench.play(task_id, {"work.py": ""}, Outcome.INTERRUPTED)
    with monkeypatch.context() as killed:
        killed.setattr(CleanCheckout, "clean_up", lambda self: 1 / 0)
        killed.setattr(CleanCheckout, "remove", lambda self: None)
        with pytest.raises(ZeroDivisionError):
            bench.play(task_id, {})
    workspace = bench.workspace(task_id)
    assert [change["path"] for change in workspace.diff()["changes"]] == ["work.py"]
    bench.decide("tidy")
    assert os.listdir(bench.parts.home.copies) == [task_id]


@pytest.mark.slow
def test_a_failing_verdict_is_run_again_and_a_pass_then_says_so(project, bench, runs):
    flaky = f"test ! -f new.py || {{ echo >> '{runs}'; test $(wc -l < '{runs}') -gt 1; }}"
    task_id = bench.run("Flaky", {"new.py": ""}, check=[flaky])
    assert bench.task(task_id)["verdict"] == "failed"
    bench.ask("reply", task_id, "Look again")
    bench.play(task_id, {})
    (check,) = bench.ask("brief", task_id)["acceptance"]
    assert (check["result"], check["failedEarlier"]) == ("passed", True)
    assert subjects(project.root, "main..nightshift/flaky") == ["Flaky"]


def test_a_result_is_kept_until_a_brought_file_changes(project, bench, runs):
    write(project.root, {".env": "MODE=old", ".worktreeinclude": ".env"})
    task_id = bench.queue("Any", check=[f"echo >> '{runs}'; grep -q new .env"])
    assert [results(bench, task_id)[0]["result"] for _ in range(2)] == ["failed", "failed"]
    write(project.root, {".env": "MODE=new"})
    assert results(bench, task_id)[0]["result"] == "passed"
    assert runs.read_text() == "\n" * 2


def test_a_failed_setup_is_no_result_and_is_never_kept(bench, runs):
    task_id = bench.queue(
        "Any", check=["true", "echo"], setup=f"echo >> '{runs}'; test $(wc -l < '{runs}') -gt 1"
    )
    first = results(bench, task_id)
    assert [one["result"] for one in first] == ["unverified", "unverified"]
    assert "failed before the check could run, with exit code 1" in first[0]["detail"]
    assert [one["result"] for one in results(bench, task_id)] == ["passed", "passed"]


@pytest.mark.parametrize(
    "command",
    [
        "cd '{root}' && true",
        "true; (cd '{root}/src' && true)",
        'make -C "{root}" test',
        "npm --prefix='{root}' test",
        "pushd ~/link",
        'sh -c "cd $HOME/link/src; true"',
    ],
)
def test_a_check_that_changes_into_the_checkout_is_refused(project, bench, command):
    (Path.home() / "link").symlink_to(project.root)
    command = command.format(root=project.root)
    for order in ({"check": [command]}, {"setup": command}):
        with pytest.raises(BadInput, match=r"changes directory to your checkout.*relative path"):
            bench.queue("Any", **order)


def test_other_commands_that_name_the_checkout_get_a_warning(project, bench):
    (Path.home() / "link").symlink_to(project.root)
    named = [
        bench.queue("Any", check=["sh ~/link/test.sh"]),
        bench.queue(f"cd {project.root}", agent="shell"),
    ]
    assert all("contains the path of your checkout" in bench.task(one)["warnings"][0] for one in named)
    assert bench.task(bench.queue("Any", check=["cd src; cd /usr && true"]))["warnings"] == []


@pytest.mark.slow
@pytest.mark.parametrize("content", [SECRETS, "key: c2VjcmV0LXZhbHVl\n"])
def test_a_copy_of_a_brought_secret_is_in_no_commit(project, bench, content):
    commit(project.root, {".env.example": "DB_PASSWORD=change-me-please\n"})
    write(project.root, {".env": SECRETS, ".worktreeinclude": ".env"})
    files = {"backup/.env.bak": content, "README": "Set DEBUG=1 and DB_PASSWORD=change-me-please"}
    task = bench.task(bench.run("Back up", files, check=["true"]))
    assert files_changed(project.root, "main", "nightshift/back-up") == ["README"]
    assert "backup/.env.bak" in str(task["keptFiles"])


@pytest.mark.slow
def test_a_brought_secret_in_a_tracked_file_needs_a_look(project, bench):
    commit(project.root, {".env.example": "DB_PASSWORD=change-me-please\n"})
    write(project.root, {".env": SECRETS, ".worktreeinclude": ".env"})
    evidence = bench.task(bench.run("Document it", {".env.example": SECRETS}, check=["true"]))["evidence"]
    assert evidence["level"] == "doubtful"
    assert [one["paths"] for one in evidence["findings"] if one["kind"] == "secret"] == [[".env.example"]]


@pytest.mark.slow
def test_a_secret_that_the_agent_committed_and_removed_is_in_no_commit(project):
    write(project.root, {".env": SECRETS})
    copy = project.copy(patterns=[".env"])
    commit(copy.root, {".env.bak": SECRETS, "work.py": ""})
    git(copy.root, "rm", "-q", ".env.bak")
    work = project.finish(copy)
    assert git(project.root, "log", "--format=", "--name-only", f"main..{work.tip}").split() == ["work.py"]


@pytest.mark.slow
@pytest.mark.parametrize("path", ["../ledger", "../../libs/ledger"])
def test_a_package_beside_the_repository_can_be_read_and_not_changed(bench, tmp_path, path):
    manifest = f'[dependencies]\nledger = {{ path = "{path}" }}\nkeys = {{ path = "../private" }}\n'
    bench.folder = new_repository(tmp_path / "code/shop", {"Cargo.toml": manifest})
    write(bench.folder, {f"{path}/Cargo.toml": "ledger", "../private/key": ""})
    checks = [f"grep ledger {path}/Cargo.toml", f"! touch {path}/new", "! test -e ../private/key"]
    task_id = bench.queue("Any", check=checks)
    assert [one["result"] for one in results(bench, task_id)] == ["passed"] * 3
    write(bench.folder, {f"{path}/Cargo.toml": "changed"})
    assert results(bench, task_id)[0]["result"] == "failed"


def test_a_check_that_cannot_reach_a_local_service_names_its_port(bench):
    with socket.create_server(("127.0.0.1", 0)) as service, socket.socket() as idle:
        idle.bind(("127.0.0.1", 0))
        ports = [one.getsockname()[1] for one in (service, idle)]
        said = "".join(f"connect ECONNREFUSED 127.0.0.1:{port}\n" for port in ports)
        task_id = bench.queue("Any", check=[f"echo '{said}'; false"])
        assert results(bench, task_id)[0]["denied"] == [str(ports[0])]


@pytest.mark.slow
@pytest.mark.parametrize("undone_step", [(CleanCheckout, "remove"), (clone, "unpin")])
def test_a_killed_check_leaves_no_ref_lock_or_checkout(project, bench, home, monkeypatch, undone_step):
    task_id = bench.queue("Checked", check=["true"])
    with monkeypatch.context() as killed:
        killed.setattr(*undone_step, lambda *_: None)
        killed.setattr(HolderLock, "discard", lambda lock: lock._lock.release(force=True))
        results(bench, task_id)
    assert git(project.root, "for-each-ref", "refs/nightshift")

    bench.decide("tidy")

    assert git(project.root, "for-each-ref", "refs/nightshift") == ""
    assert [*home.copies.iterdir(), *home.locks.glob("scratch-*")] == []
