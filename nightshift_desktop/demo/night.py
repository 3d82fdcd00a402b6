"""A short night in a throwaway home: a peak of a few seconds, three tasks, and the morning."""

import asyncio
import json
import os
import tempfile
from collections.abc import Awaitable, Callable
from pathlib import Path

from nightshift_desktop.api.server import running
from nightshift_desktop.demo.narration import Narrator
from nightshift_desktop.demo.project import chores, plant
from nightshift_desktop.demo.provider import ScriptedProvider
from nightshift_desktop.engine.service import Service
from nightshift_desktop.home import Home
from nightshift_desktop.sandbox.enforcement import find_enforcement
from nightshift_desktop.settings.model import system_language
from nightshift_desktop.system.environment import has_display
from nightshift_desktop.text.language import set_language, tr

PEAK_S = 8

Say = Callable[[str], None]


def play(say: Say, with_window: bool) -> int:
    set_language(system_language())
    scripts = {chore.prompt: "\n".join(["@slow 1", *chore.script]) for chore in chores()}
    with (
        tempfile.TemporaryDirectory(prefix="nightshift-demo-", ignore_cleanup_errors=True) as scratch,
        ScriptedProvider(stand_ins=scripts) as provider,
    ):
        home = Home(Path(scratch, "home"))
        folder = Path(scratch, "garden-planner")
        on_branches = plant(folder)
        say(tr("This is a demo. The agent is real, but the model is scripted: no key, no network, no cost."))
        if not on_branches:
            say(tr("Branches need git 2.38 or newer, so these tasks work in place."))
        _set_up(home, provider.url, say)

        async def night(service: Service) -> int:
            return await Narrator(service, folder, on_branches, say).tell(PEAK_S)

        if with_window and has_display():
            from nightshift_desktop.app import run_desktop

            return run_desktop(home, hidden=False, demo=night)
        return asyncio.run(_in_terminal(home, night))


def _set_up(home: Home, url: str, say: Say) -> None:
    enforcement = find_enforcement()
    if enforcement.missing:
        say(f"{enforcement.problem} " + tr("The demo's few scripted commands run without a sandbox."))
    home.create()
    home.config.write_text(
        f"""port = 0
currency = "CNY"
queue = {{ quiet_s = 0, gap_s = 1 }}
gate.margin_s = 0
sandbox.enabled = {json.dumps(not enforcement.missing)}

[providers.deepseek]
anthropic_url = "{url}"
key_env = "NIGHTSHIFT_DEMO_KEY"
tariff = "deepseek"
""",
        encoding="utf-8",
    )
    # With a key in the environment, the user's keyring is never asked.
    os.environ["NIGHTSHIFT_DEMO_KEY"] = "scripted-demo-key"


async def _in_terminal(home: Home, night: Callable[[Service], Awaitable[int]]) -> int:
    async with running(home, owns_process=True) as service:
        return await night(service)
