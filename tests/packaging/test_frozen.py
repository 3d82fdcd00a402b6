"""One test, because each worker would otherwise build its own."""

import json
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from tests.support.config import KEY
from tests.support.desktop import XDesktop
from tests.support.phone import Phone
from tests.support.proven_fix import run_proven_fix
from tests.support.waiting import eventually

pytestmark = [pytest.mark.slow, pytest.mark.real_dsh]

SPEC = Path(__file__).parents[2] / "packaging" / "pyinstaller.spec"


@pytest.fixture
def bundle(tmp_path):
    places = ["--distpath", tmp_path / "dist", "--workpath", tmp_path / "build"]
    subprocess.run([sys.executable, "-m", "PyInstaller", "--log-level=WARN", *places, SPEC], check=True)
    moved = (tmp_path / "dist" / "nightshift").rename(tmp_path / "my apps 应用")
    yield moved
    shutil.rmtree(moved)


@pytest.mark.skipif(sys.platform != "linux", reason="It needs the X11 desktop")
@pytest.mark.timeout(600)
def test_the_frozen_build_works_a_night_by_itself(
    bundle, stopped_app, config, folder, private_home, monkeypatch
):
    program = bundle / "nightshift"
    monkeypatch.delenv("DEEPSEEK_API_KEY")
    monkeypatch.setenv("PATH", "/usr/bin:/bin")
    monkeypatch.setenv("LD_LIBRARY_PATH", "/the/users/own")
    monkeypatch.chdir(folder)
    config.set("tariffs.test.holidays", "CN")
    config.set("tariffs.test.timezone", "Etc/GMT")
    config.set("desktop.keep_awake", "running")
    subprocess.run(["git", "init", "--quiet"], check=True)

    with XDesktop() as desktop:
        # With no system time zones, only the bundled ones can serve.
        environment = desktop.environment | {"PYTHONTZPATH": ""}

        def cli(*arguments, stdin="", check=True):
            options = {"env": environment, "input": stdin, "encoding": "utf-8", "stdout": subprocess.PIPE}
            return subprocess.run([program, *arguments], check=check, **options).stdout

        cli("key", "set", "deepseek", stdin=KEY)
        assert json.loads(cli("check", "git push --force", "--json", check=False))["decision"] == "refuse"
        app = stopped_app.start([program], env=environment, stderr=subprocess.PIPE, text=True)
        eventually(lambda: desktop.docked_icon(app.process.pid))
        eventually(desktop.app_window)

        task_id = app.add("@bash env > agent.env", "@say Done.", check=["env > check.env"])
        agents = eventually(lambda: programs_under(app.process.pid, "deepseek-harness"))
        assert all(Path(agent).is_relative_to(bundle) for agent in agents)
        app.until(task_id, "done")
        app.run("env > shell.env", agent="shell")

        eventually(lambda: any(title.endswith("saved ¥0.0396") for title, _ in desktop.notifications()))
        assert "Saved ¥0.0396" in cli("report", "--format", "html")
        assert "agent.env" in cli("diff", task_id)
        run_proven_fix(app, folder.with_name("repository"), private_home / "secret")
        with Phone() as phone:
            cli("notify", "add", stdin=phone.url)
            cli("notify", "test")
        assert len(phone.notices) == 1
        assert app.stop() == 0
        assert "Traceback" not in app.process.stderr.read()

    for child in ("agent", "check", "shell"):
        variables = (folder / f"{child}.env").read_text(encoding="utf-8").splitlines()
        assert "LD_LIBRARY_PATH=/the/users/own" in variables
        inherited = [line for line in variables if bundle.name in line or line.startswith("_PYI")]
        assert inherited == []


def programs_under(pid, name):
    with suppress(psutil.NoSuchProcess):
        return [child.exe() for child in psutil.Process(pid).children(recursive=True) if name in child.exe()]
