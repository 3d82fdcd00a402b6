"""`doctor --live`: one tiny real task, and a result that can be pasted into a bug report.

It runs in a home that is thrown away, so it needs no running app, and starts none of the user's tasks.
"""

import asyncio
import os
import platform
import re
import sys
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import click

from nightshift_desktop import __version__
from nightshift_desktop.api.server import running
from nightshift_desktop.api_types import Brief, FindingView, TaskDetails
from nightshift_desktop.cli.output import say, show_findings, show_json
from nightshift_desktop.errors import BadInput, ExitCode
from nightshift_desktop.home import Home
from nightshift_desktop.pricing.estimates import ESTIMATE_CURRENCY, estimate
from nightshift_desktop.pricing.tokens import Tokens
from nightshift_desktop.pricing.words import cost_of, tokens_in_words
from nightshift_desktop.providers.key_store import read_key
from nightshift_desktop.providers.presets import presets
from nightshift_desktop.settings.config_file import ConfigFile
from nightshift_desktop.settings.model import Provider, Settings
from nightshift_desktop.system.keyring_reader import NOTIFY_VARIABLE
from nightshift_desktop.system.proxies import LOOPBACK_HOSTS
from nightshift_desktop.tasks.labels import standing
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline, money

PROMPT = "This is a connection test. Run this one shell command, then answer OK: echo ok > live.txt"
TOKEN_LIMIT = 300_000
TIME_LIMIT_S = 300

# Two steps of an agent, each with its instructions and tools, and nothing cached.
_USUAL_TOKENS = Tokens(uncached_input=30_000, output=500)
_POLL_S = 0.2
_SHORTEST_SECRET = 8
# Providers quote a refused key with its middle starred out.
_KEY_LIKE = re.compile(r"\b(sk|nightshift-token)-[\w*.-]{6,}|[\w-]*\*{4,}[\w-]*")


def run_live(provider_name: str | None, agent: str | None, yes: bool, as_json: bool) -> int:
    """Runs one tiny real task, shows how it went, and returns the exit code."""
    config = ConfigFile(Home.find().config)
    settings = config.settings
    provider = settings.provider(provider_name)
    agent = (agent or settings.queue.agent).strip().lower()
    settings.agent(agent)
    if agent == "shell":
        raise BadInput(
            tr("The shell agent calls no model, so there is nothing to test."),
            tr("Name another with --agent."),
        )
    key = read_key(provider)
    say(_what_it_costs(provider, agent, settings.currency), err=as_json)
    if not yes and not _is_confirmed():
        say(tr("Nothing was sent. To run it without being asked, add --yes."), err=True)
        return ExitCode.FAILED

    with tempfile.TemporaryDirectory(prefix="nightshift-live-", ignore_cleanup_errors=True) as scratch:
        home = _throwaway_home(Path(scratch, "home"), config)
        folder = Path(scratch, "work")
        folder.mkdir()
        task, brief = asyncio.run(_run_task(home, folder, provider, agent))
        findings = [*_setting(provider, agent), *_findings(task, brief, (folder / "live.txt").exists())]
    secrets = _secrets(settings, provider, key, scratch)
    for finding in findings:
        finding["detail"] = headline(_without(secrets, finding["detail"]), 600)

    healthy = all(finding["result"] != "error" for finding in findings)
    if as_json:
        show_json({"ok": healthy, "findings": findings})
    else:
        say()
        show_findings(findings)
        say("\n" + tr("This result holds no key. You can paste it into a bug report."), dim=True)
    return _exit_code(findings)


def _exit_code(findings: Iterable[FindingView]) -> int:
    results = {finding["result"] for finding in findings}
    if "error" in results:
        return ExitCode.FAILED
    return ExitCode.DEGRADED if "unverifiable" in results else ExitCode.OK


def _is_confirmed() -> bool:
    return sys.stdin.isatty() and click.confirm(tr("Run it?"), err=True)


def _what_it_costs(provider: Provider, agent: str, currency: str) -> str:
    now = time.time()
    charge = provider.tariff.charge(provider.model, _USUAL_TOKENS, currency, now)
    if charge is None:
        currency = ESTIMATE_CURRENCY
        charge = estimate(provider.tariff, provider.urls.values(), provider.model, _USUAL_TOKENS, now)
    plan = tr("This runs one tiny task with {agent} on {model} at {provider}, in an empty folder.")
    cost = tr("It takes about {tokens:,} tokens, at a price that Nightshift does not know.")
    if charge:
        cost = tr("It takes about {tokens:,} tokens, which cost {cost} now.")
    limit = tr("It is stopped at {limit:,} tokens, and is left out of your reports and your daily budget.")
    return "\n".join((plan, cost, limit)).format(
        agent=agent,
        model=provider.model,
        provider=provider.name,
        tokens=_USUAL_TOKENS.context,
        cost=money(float(charge.cost), currency) if charge else "",
        limit=TOKEN_LIMIT,
    )


def _throwaway_home(root: Path, config: ConfigFile) -> Home:
    """Makes a home with the user's providers and agents, in which nothing waits, retries or notifies."""
    changes: dict[tuple[str, ...], Any] = {
        ("port",): 0,
        ("queue", "allow_run_now"): True,
        ("queue", "at_peak"): "finish",
        ("queue", "max_retries"): 0,
        ("queue", "continuation_limit"): 0,
        ("queue", "daily_budget"): None,
        ("desktop", "keep_awake"): "never",
    }
    text, _ = config.edited(changes)
    home = Home(root)
    home.create()
    home.config.write_text(text, encoding="utf-8")
    os.environ.pop(NOTIFY_VARIABLE, None)
    return home


async def _run_task(home: Home, folder: Path, provider: Provider, agent: str) -> tuple[TaskDetails, Brief]:
    order = {
        "prompt": PROMPT,
        "target": {"cwd": str(folder)},
        "agent": agent,
        "provider": provider.name,
        "delivery": "in-place",
        # So that only run-now starts it, at peak or not.
        "notBefore": (time.time() + TIME_LIMIT_S) * 1000,
        "contract": {"budget": {"tokens": TOKEN_LIMIT, "steps": 10}},
    }
    async with running(home, owns_process=True) as service:
        task = await service.enqueue(order)
        task = await service.run_now(task["id"])
        deadline = time.monotonic() + TIME_LIMIT_S
        while _is_under_way(task) and time.monotonic() < deadline:
            await asyncio.sleep(_POLL_S)
            task = await service.task(task["id"])
        return task, await service.brief(task["id"])


def _is_under_way(task: TaskDetails) -> bool:
    """Whether to keep waiting.

    A task that went back to the queue waits for its provider, which is a result too.
    """
    return task["status"] == "running" or (task["status"] == "queued" and not task["runs"])


def _setting(provider: Provider, agent: str) -> list[FindingView]:
    system = f"{__version__}, {platform.platform(terse=True)}, Python {platform.python_version()}"
    servers = ", ".join(f"{wire}: {url}" for wire, url in provider.urls.items())
    return [
        _finding("nightshift", "ok", system),
        _finding("setup", "ok", f"{agent}, {provider.model}{', flex' if provider.flex else ''} ({servers})"),
    ]


def _findings(task: TaskDetails, brief: Brief, wrote: bool) -> list[FindingView]:
    is_done = task["status"] == "done"
    trouble = task["reason"] or ""
    if task["lastError"] and task["lastError"] not in trouble:
        trouble = f"{trouble} {task['lastError']}".strip()
    if task["status"] == "running":
        trouble = tr("It had not ended after {seconds} seconds.").format(seconds=TIME_LIMIT_S)
    requests = tr("Requests: {count}").format(count=task["requests"])
    return [
        _finding("agent", "ok" if is_done else "error", standing(task) if is_done else trouble),
        _finding("gate", "ok" if task["requests"] else "error", requests),
        _guard(brief, wrote),
        _ledger(task),
    ]


def _guard(brief: Brief, wrote: bool) -> FindingView:
    judged = brief["counts"]["actions"]
    if not judged:
        return _finding("guard", "unverifiable", tr("The guard was not asked about any command."))
    if not wrote:
        return _finding(
            "guard", "attention", tr("The guard was asked, but the command did not write its file.")
        )
    return _finding("guard", "ok", tr("The guard allowed the command, and it ran."))


def _ledger(task: TaskDetails) -> FindingView:
    if not any(task["tokens"].values()):
        return _finding(
            "ledger", "error" if task["status"] == "done" else "unverifiable", tr("No usage was counted.")
        )
    estimated = task.get("estimate")
    is_whole = task["unpricedRequests"] == (estimated["requests"] if estimated else 0)
    detail = f"{tokens_in_words(task['tokens'])}; {cost_of(task)}"
    return _finding("ledger", "ok" if is_whole else "attention", detail)


def _finding(check: str, result: str, detail: str) -> FindingView:
    return {"check": check, "result": result, "detail": detail}


def _secrets(settings: Settings, provider: Provider, key: str | None, scratch: str) -> dict[str, str]:
    """What must not be shown, and what stands in for it. A relay's URL may be private, or hold a token."""
    keys = [key, *(os.environ.get(one.key_env) for one in settings.all_providers.values())]
    keys += [value for agent in settings.agents.values() for value in agent.env.values()]
    hidden = {one.strip(): "[key]" for one in keys if one and len(one) >= _SHORTEST_SECRET}
    public = {url for preset in presets() for url in preset.urls().values()}
    for url in set(provider.urls.values()) - public:
        hidden |= dict.fromkeys(_private_parts(url), "[server]")
    return hidden | {scratch: "[scratch]", str(Path.home()): "~"}


def _private_parts(url: str) -> Iterable[str]:
    parts = urlsplit(url)
    yield url
    if parts.hostname and parts.hostname not in LOOPBACK_HOSTS:
        yield parts.hostname
    yield from (segment for segment in parts.path.split("/") if len(segment) >= 2 * _SHORTEST_SECRET)


def _without(secrets: dict[str, str], text: str) -> str:
    for secret in sorted(secrets, key=len, reverse=True):
        text = text.replace(secret, secrets[secret])
    return _KEY_LIKE.sub("[key]", text)
