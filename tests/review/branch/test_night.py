"""Ten tasks with the real dsh, in a dirty repository in which the user keeps committing."""

import subprocess

import pytest

from tests.support.app import STOPPED, cli, cli_json
from tests.support.repositories import checkout_state, commit, files_changed, git, write
from tests.support.waiting import eventually

CHECK = "sh check.sh"


@pytest.mark.slow
def test_ten_tasks_in_one_repository(project, config, stopped_app):
    root = project.root
    config.set("queue.max_parallel", 3)
    config.set("queue.quiet_s", 3600)
    config.set("queue.resolve_conflicts", False)
    commit(root, {"check.sh": "! grep -rq BROKEN --include=*.txt .\n"})
    write(root, {"other.txt": "stashed"})
    git(root, "stash")
    write(root, {"other.txt": "half written", "draft.py": "def"})
    cli("init", "--branch", cwd=root)
    app = stopped_app.start()

    commands = [f"echo {number} > chore{number}.txt" for number in range(6)]
    commands += [
        "echo 6 > chore6.txt && git add . && git commit -qm 'By the agent'",
        "echo BROKEN > chore7.txt",
    ]
    commands += [f"echo {word} > notes.txt" for word in ("one", "another")]
    terms = {"delivery": {"mode": "branch"}, "acceptance": [{"run": CHECK}], "policy": {"repair_rounds": 0}}
    ids = [app.add(f"Chore {number}", f"@bash {one}", contract=terms) for number, one in enumerate(commands)]

    left_by_user = None
    for task_id in ids:
        assert left_by_user in (None, checkout_state(root))
        commit(root, {"diary.txt": task_id})
        left_by_user = checkout_state(root)
        eventually(lambda task_id=task_id: app.task(task_id)["status"] in STOPPED, within_s=180)
    tasks = [app.task(task_id) for task_id in ids]
    assert [task["status"] for task in tasks] == ["done"] * 7 + ["failed", "done", "done"]
    for number, task in enumerate(tasks):
        own_file = f"chore{number}.txt" if number < 8 else "notes.txt"
        assert files_changed(root, task["delivery"]["start"], f"nightshift/chore-{number}") == [own_file]

    (joint,) = cli_json("together", cwd=root, expect=1)
    assert (joint["verdict"], joint["tasks"]) == ("passed", [*ids[:7], ids[8]])
    assert joint["conflicts"] == [{"task": ids[9], "with": [ids[8]], "files": ["notes.txt"]}]
    assert checkout_state(root) == left_by_user

    assert cli("accept", "--all", cwd=root).stdout.count("Landed on main") == 8
    assert subprocess.run(CHECK, shell=True, cwd=root).returncode == 0
    assert git(root, "status", "--porcelain") == " M other.txt\n?? draft.py\n?? nightshift.toml"
    assert git(root, "log", "--merges") == ""
    assert "By the agent" in git(root, "log", "--format=%s")
    assert list(app.home.copies.iterdir()) == []
