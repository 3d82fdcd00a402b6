"""`doctor`: what is wrong, and how to mend it."""

import asyncio
import time

from nightshift_desktop.agents.catalog import agent_named
from nightshift_desktop.contract.preflight import Finding
from nightshift_desktop.contract.terms import CheckResult
from nightshift_desktop.engine.core import Core
from nightshift_desktop.engine.readiness import check_agent, check_key
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.gate.account import look_up_account
from nightshift_desktop.language import tr
from nightshift_desktop.settings.model import Provider
from nightshift_desktop.store.tables import Json
from nightshift_desktop.text import money


async def checkup(core: Core) -> list[Json]:
    """Only what the default agent and provider need is an error; the rest is optional."""
    settings = core.settings
    findings = [Finding("settings", CheckResult.OK, str(core.home.config)), await _database(core)]
    for name in settings.agent_names:
        severity = CheckResult.ERROR if name == settings.queue.agent else CheckResult.UNAVAILABLE
        found, sandbox = await asyncio.to_thread(
            check_agent, agent_named(name, settings, core.home), severity
        )
        findings.append(Finding(f"agent {name}", found.result, found.detail))
        findings += [sandbox] if sandbox.result is not CheckResult.NOOP else []
    for provider in settings.all_providers.values():
        severity = CheckResult.ERROR if provider.name == settings.queue.provider else CheckResult.UNAVAILABLE
        findings += [await _key(provider, severity), _price(provider, settings.currency)]
    return [{"check": one.check, "result": one.result, "detail": one.detail} for one in findings]


async def _database(core: Core) -> Finding:
    try:
        await asyncio.to_thread(core.database.verify)
    except NightshiftError as error:
        return Finding("database", CheckResult.ERROR, str(error))
    return Finding("database", CheckResult.OK, str(core.home.database))


async def _key(provider: Provider, severity: CheckResult) -> Finding:
    name = f"key {provider.name}"
    key, finding = await asyncio.to_thread(check_key, provider, severity)
    if finding.result is severity:
        return Finding(name, severity, finding.detail)
    try:
        account = await look_up_account(provider, key)
    except NightshiftError as error:
        return Finding(name, severity, str(error))
    if not account.key_tested:
        return Finding(name, CheckResult.UNVERIFIABLE, tr("The provider has no free way to test a key."))
    balances = ", ".join(money(amount, currency) for currency, amount in account.balances.items())
    return Finding(name, CheckResult.OK, balances and tr("Balance: {balance}").format(balance=balances))


def _price(provider: Provider, currency: str) -> Finding:
    name = f"tariff {provider.name}"
    if provider.tariff.price(provider.model, currency, time.time()):
        return Finding(name, CheckResult.OK, provider.tariff.name)
    detail = tr("The model {model} has no price, so its cost shows as unknown. Add one under [tariffs].")
    return Finding(name, CheckResult.ATTENTION, detail.format(model=provider.model or "–"))
