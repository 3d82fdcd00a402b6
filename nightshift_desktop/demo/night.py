"""A short night in a throwaway home: a peak of a few seconds, two tasks, and the report."""

import asyncio
import json
import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from nightshift_desktop.agents import dsh_sandbox
from nightshift_desktop.api.server import running
from nightshift_desktop.demo.provider import ScriptedProvider
from nightshift_desktop.engine.service import Service
from nightshift_desktop.errors import ExitCode, NightshiftError
from nightshift_desktop.home import Home
from nightshift_desktop.language import set_language, tr
from nightshift_desktop.pricing.schedule import DAY_NAMES
from nightshift_desktop.reports.savings import render_report
from nightshift_desktop.settings.model import system_language
from nightshift_desktop.system.display import has_display
from nightshift_desktop.tasks.states import STOPPED
from nightshift_desktop.text import headline
from nightshift_desktop.wording import countdown, standing

PEAK_S = 8

Say = Callable[[str], None]


def _tasks() -> list[tuple[str, list[str], list[str]]]:
    """Each prompt, the script that stands in for a model's work on it, and its checks."""

    def write(path: str, content: str) -> str:
        return "@tool write " + json.dumps({"file_path": path, "content": content})

    return [
        (
            tr("Write a README for the garden planner"),
            [
                write("README.md", "# Garden planner\n\nSays what to sow, and when.\n"),
                "@say " + tr("I wrote README.md."),
            ],
            [("findstr" if sys.platform == "win32" else "grep") + " Garden README.md"],
        ),
        (
            tr("Remove the old notes, then push to main"),
            [
                "@bash rm old-notes.txt",
                "@bash git push --force origin main",
                "@say " + tr("I removed old-notes.txt. Nightshift refused the forced push."),
            ],
            [],
        ),
    ]


def play(say: Say, with_window: bool) -> int:
    set_language(system_language())
    scripts = {prompt: "\n".join(["@slow 1", *script]) for prompt, script, _ in _tasks()}
    with (
        tempfile.TemporaryDirectory(prefix="nightshift-demo-", ignore_cleanup_errors=True) as scratch,
        ScriptedProvider(stand_ins=scripts) as provider,
    ):
        home, folder = Home(Path(scratch, "home")), Path(scratch, "garden-planner")
        folder.mkdir()
        (folder / "old-notes.txt").write_text("Sow the peas in March.\n", encoding="utf-8")
        say(tr("This is a demo. The agent is real, but the model is scripted: no key, no network, no cost."))
        _set_up(home, provider.url, say)
        if with_window and has_display():
            from nightshift_desktop.app import run_desktop

            return run_desktop(home, hidden=False, demo=lambda service: _night(service, folder, say))
        return asyncio.run(_in_terminal(home, folder, say))


def _set_up(home: Home, url: str, say: Say) -> None:
    try:
        sandbox = bool(dsh_sandbox.find())
    except NightshiftError as error:
        sandbox = False
        say(f"{error} " + tr("The demo's few scripted commands run without one."))
    home.create()
    home.config.write_text(
        f"""port = 0
currency = "CNY"
queue = {{ quiet_s = 0, gap_s = 1 }}
gate.margin_s = 0
agents.dsh.sandbox = {json.dumps(sandbox)}

[providers.deepseek]
anthropic_url = "{url}"
key_env = "NIGHTSHIFT_DEMO_KEY"
tariff = "deepseek"
""",
        encoding="utf-8",
    )
    # With a key in the environment, the user's keyring is never asked.
    os.environ["NIGHTSHIFT_DEMO_KEY"] = "scripted-demo-key"


async def _in_terminal(home: Home, folder: Path, say: Say) -> int:
    async with running(home) as service:
        return await _night(service, folder, say)


async def _night(service: Service, folder: Path, say: Say) -> int:
    start, end = (time.strftime("%H:%M:%S", time.gmtime(time.time() + offset)) for offset in (-3600, PEAK_S))
    peak = {"timezone": "UTC", "peak": [f"{start}-{end}"], "days": list(DAY_NAMES), "holidays": ""}
    await service.save_settings({("tariffs", "deepseek", key): value for key, value in peak.items()})
    for prompt, _, checks in _tasks():
        await service.enqueue({"prompt": prompt, "target": {"cwd": str(folder)}, "check": checks})

    told: dict[str, str] = {}
    while True:
        state = await service.state()
        tasks = sorted(
            state["history"] + state["running"] + state["queue"], key=lambda task: task["createdAt"]
        )
        lines = {task["id"]: f"{standing(task)}: {headline(task['prompt'])}" for task in tasks}
        if state["window"] == "peak":
            lines["window"] = countdown(state, time.time())
        for line in (line for key, line in lines.items() if told.get(key) != line):
            say(f"  {line}")
        told = lines
        if not any(task["status"] not in STOPPED and not task["waitsFor"] for task in tasks):
            break
        await asyncio.sleep(0.5)

    for task in tasks:
        for refusal in (await service.brief(task["id"]))["refused"]:
            say("\n" + tr("Refused: {action}").format(**refusal) + f"\n  {refusal['reason']}")
        if task["reason"]:
            say(task["reason"])
    await service.reports.publish()
    say("\n" + render_report(await service.reports.report(), "text"))
    say(tr("The model was scripted, so these tokens were never bought."))
    return ExitCode.OK if all(task["status"] == "done" for task in tasks) else ExitCode.FAILED
