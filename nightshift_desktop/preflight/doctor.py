"""`doctor`: what is wrong, and how to mend it."""

import asyncio
import time
from pathlib import Path

from nightshift_desktop.api_types import FindingView
from nightshift_desktop.contract.file import contract_path, read_contract
from nightshift_desktop.contract.misplaced_checks import misplaced_checks
from nightshift_desktop.contract.terms import CheckResult
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.guard.languages import shell_of, system_shell, why_unreadable
from nightshift_desktop.home import Home
from nightshift_desktop.preflight.agents import check_installed, check_sandbox
from nightshift_desktop.preflight.folder import Finding
from nightshift_desktop.preflight.provider import check_key
from nightshift_desktop.pricing.estimates import ESTIMATE_CURRENCY
from nightshift_desktop.providers.account import look_up_account
from nightshift_desktop.providers.rates import Rates
from nightshift_desktop.settings.model import Provider, Settings
from nightshift_desktop.store.database import Database
from nightshift_desktop.tasks.budget import exchange_rate_in_words
from nightshift_desktop.text.language import joined, tr
from nightshift_desktop.text.plain import money


async def doctor(
    home: Home, settings: Settings, database: Database, folder: Path | None
) -> list[FindingView]:
    """Looks for problems in the installation, and in the folder's contract.

    Of agents and providers, only what the default ones need is an error.
    """
    findings = [Finding("settings", CheckResult.OK, str(home.config)), await _database(database)]
    if folder:
        findings += await asyncio.to_thread(_contract, folder)
    agent_checks = [check_installed(name, settings, home) for name in settings.agent_names]
    for of_agent in await asyncio.gather(*agent_checks):
        findings += of_agent
    findings.append(await asyncio.to_thread(check_sandbox, settings.queue.agent, settings, CheckResult.ERROR))
    findings += await asyncio.to_thread(_guard, settings.queue.agent)
    for provider in settings.all_providers.values():
        findings.append(await _key(provider, settings))
        findings.append(await asyncio.to_thread(_price, provider, settings.currency))
    return [_view(finding) for finding in findings]


async def tested_keys(settings: Settings) -> list[FindingView]:
    """The part of `doctor` that is about the keys."""
    return [_view(await _key(provider, settings)) for provider in settings.all_providers.values()]


def _view(finding: Finding) -> FindingView:
    return {"check": finding.check, "result": finding.result, "detail": finding.detail}


def _contract(folder: Path) -> list[Finding]:
    path = contract_path(folder)
    if path is None:
        return []
    try:
        mistakes = misplaced_checks(read_contract(path))
    except NightshiftError as error:
        return [Finding("contract", CheckResult.ERROR, str(error))]
    findings = [Finding("contract", CheckResult.ATTENTION, joined(*words)) for words in mistakes]
    return findings or [Finding("contract", CheckResult.OK, str(path))]


def _guard(agent: str) -> list[Finding]:
    """One finding for each shell in use whose commands the guard cannot read."""
    severities = {system_shell(): CheckResult.ATTENTION, shell_of(agent): CheckResult.ERROR}
    return [
        Finding(f"guard {shell}", severity, problem)
        for shell, severity in severities.items()
        if (problem := why_unreadable(shell))
    ]


async def _database(database: Database) -> Finding:
    try:
        await asyncio.to_thread(database.verify)
    except NightshiftError as error:
        return Finding("database", CheckResult.ERROR, str(error))
    return Finding("database", CheckResult.OK, str(database.path))


async def _key(provider: Provider, settings: Settings) -> Finding:
    severity = CheckResult.ERROR if provider.name == settings.queue.provider else CheckResult.UNAVAILABLE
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
    detail = balances and tr("Balance: {balance}").format(balance=balances)
    if not account.can_pay:
        empty = tr("The account has no balance or quota left. Top it up.")
        return Finding(name, severity, f"{empty} {detail}".strip())
    return Finding(name, CheckResult.OK, detail)


def _price(provider: Provider, currency: str) -> Finding:
    name = f"tariff {provider.name}"
    if provider.tariff.price(provider.model, currency, time.time()):
        return Finding(name, CheckResult.OK, provider.tariff.name)
    if Rates(provider, currency).has_estimate(provider.model):
        detail = tr("The cost of {model} is estimated, in USD.").format(model=provider.model)
        if currency != ESTIMATE_CURRENCY:
            detail += " " + exchange_rate_in_words()
        return Finding(name, CheckResult.OK, detail)
    detail = tr("The model {model} has no price, so its cost shows as unknown. Add one under [tariffs].")
    return Finding(name, CheckResult.ATTENTION, detail.format(model=provider.model or "–"))
