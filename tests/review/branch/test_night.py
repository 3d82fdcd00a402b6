"""Ten tasks with the real dsh, in a dirty repository in which the user keeps committing."""

import asyncio
import subprocess

import pytest

from nightshift_desktop.api.server import running
from nightshift_desktop.runtime.events import Topic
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

    assert cli("accept", "--all", cwd=root).stdout.count("Merged into main") == 8
    assert subprocess.run(CHECK, shell=True, cwd=root).returncode == 0
    assert git(root, "status", "--porcelain") == " M other.txt\n?? draft.py\n?? nightshift.toml"
    assert git(root, "log", "--merges") == ""
    assert "By the agent" in git(root, "log", "--format=%s")
    assert list(app.home.copies.iterdir()) == []


@pytest.mark.slow
def test_the_report_waits_for_the_nights_updates(project, home, config, provider):
    provider.stand_ins["Other work has been done"] = "@bash echo one two > other.txt\n@say I kept both."
    config.set("sandbox.enabled", False)

    async def night():
        async with running(home) as service:
            reported = asyncio.Event()
            service.subscribe(lambda event: event.topic is Topic.REPORT and reported.set())
            await service.pause()
            for word in ("one", "two"):
                order = {"target": {"cwd": str(project.root)}, "delivery": "branch"}
                added = await service.enqueue(order | {"prompt": f"{word}\n@bash echo {word} > other.txt"})
            await service.resume()
            await reported.wait()
            return await service.task(added["id"])

    assert asyncio.run(night())["update"]["files"] == ["other.txt"]


RUN_TESTS = "for (const name of require('fs').readdirSync('checks')) require(`./checks/${name}`)\n"
# The scripted agent's answer to an update: it keeps both sides of the list, and follows the renaming.
RESOLVE = (
    "@bash if grep -q '^<<<<' shop/units.js; "
    "then echo \"module.exports = ['g', 'kg', 'lb']\" > shop/units.js; "
    "else sed -i 's/[.]total/.sum/' checks/receipt.js; fi\n@say I kept both changes."
)


def ten_chores(changelog):
    def uses(package):
        return (
            f"npm install --no-audit --no-fund ./libs/{package} && {check(package, f'require(`{package}`)')}"
        )

    def check(name, code):
        return f"echo '{code}' > checks/{name}.js"

    def logs(name):
        return f"echo '// {name}' > shop/{name}.js && sed -i '2a - Add {name}' {changelog}"

    def unit(name):
        return f"echo \"module.exports = ['g', '{name}']\" > shop/units.js && echo '// 1' > shop/{name}.js"

    return {
        "Add coupons": logs("coupons"),
        "Weigh in kilograms": unit("kg"),
        "Use left": uses("left"),
        "Rename total to sum": "sed -i 's/total/sum/' shop/cart.js",
        "Add refunds": logs("refunds"),
        "Weigh in pounds": unit("lb"),
        "Use right": uses("right"),
        "Print receipts": "echo '// 1' > shop/receipt.js && "
        + check("receipt", "require(`../shop/cart`).total()"),
        "Add gifts": logs("gifts"),
        "Add stock": "echo '// stock' > shop/stock.js",
    }


def run_ten_chores(root, changelog, provider, stopped_app):
    """Gives the app and the tasks' ids, once all of them pass together."""
    files = {
        "check.js": RUN_TESTS,
        "checks/units.js": "require('../shop/units')\n",
        "shop/units.js": "module.exports = ['g']\n",
        "shop/cart.js": "exports.total = () => 0\n",
        ".gitignore": "node_modules\n",
    }
    for name in ("left", "right"):
        files[f"libs/{name}/package.json"] = f'{{"name": "{name}", "version": "1.0.0"}}\n'
        files[f"libs/{name}/index.js"] = ""
    write(root, files)
    subprocess.run(["npm", "install", "--package-lock-only", "--no-audit"], cwd=root, check=True)
    git(root, "add", "--all")
    git(root, "commit", "-qm", "Open the shop")
    provider.stand_ins["Other work has been done"] = RESOLVE
    app = stopped_app.start()
    chores = ten_chores(changelog).items()
    ids = [
        app.add(title, f"@bash {command}", f"@say {title}.", check=["node check.js"])
        for title, command in chores
    ]
    until_all_pass(app, ids)
    return app, ids


def until_all_pass(app, ids):
    def all_pass():
        # Asking the app this often would take the processor from the night.
        rows = app.rows("SELECT status, json_extract(branch, '$.failed_update') AS failure FROM task")
        assert not any(row["failure"] for row in rows), rows
        if any(row["status"] != "done" for row in rows):
            return False
        [joint] = cli_json("morning")["together"]
        return joint["verdict"] == "passed" and len(joint["tasks"]) == len(ids)

    eventually(all_pass, within_s=400)


def passes_in_a_fresh_clone(root, clone):
    git(root, "clone", "-q", ".", clone)
    return subprocess.run("npm ci --no-audit && node check.js", shell=True, cwd=clone).returncode == 0


@pytest.mark.slow
@pytest.mark.timeout(600)
@pytest.mark.parametrize("discards_second", [pytest.param(False, marks=pytest.mark.real_dsh), True])
def test_by_morning_all_ten_can_land(project, config, provider, stopped_app, tmp_path, discards_second):
    root = project.root
    config.set("queue.max_parallel", 2)
    commit(root, {"CHANGELOG.md": "# Changes\n\n- Start\n", "package.json": '{\n  "name": "shop"\n}\n'})
    app, ids = run_ten_chores(root, "CHANGELOG.md", provider, stopped_app)
    updates = [app.task(task_id)["update"] for task_id in ids]
    assert [one["by"] for one in updates if one] == ["night", "manager", "night"]
    assert git(root, "log", "-1", "--format=%s") == "Open the shop"
    if discards_second:
        cli("discard", ids[1])

    assert cli("accept", "--all", cwd=root).stdout.count("Merged into main") == 10 - discards_second

    assert passes_in_a_fresh_clone(root, tmp_path / "clone")
    assert (root / "CHANGELOG.md").read_text().count("- Add") == 3
    assert ("kg" in git(root, "log", "--patch", "main")) != discards_second
