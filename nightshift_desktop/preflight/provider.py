"""Checks a provider's key and balance, for preflight and `doctor`."""

from nightshift_desktop.contract.terms import CheckResult
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.preflight.folder import Finding
from nightshift_desktop.providers.account import look_up_account
from nightshift_desktop.providers.key_store import read_key
from nightshift_desktop.settings.model import Provider
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import money


def check_key(provider: Provider, severity: CheckResult) -> tuple[str | None, Finding]:
    try:
        key = read_key(provider)
    except NightshiftError as error:
        return None, Finding("key", severity, str(error))
    return key, Finding("key", CheckResult.OK if key else CheckResult.NOOP)


async def check_balance(provider: Provider, key: str | None, budget: float | None, currency: str) -> Finding:
    if budget is None:
        return Finding("balance", CheckResult.NOOP)
    try:
        balances = (await look_up_account(provider, key)).balances if key else {}
    except NightshiftError as error:
        return Finding("balance", CheckResult.UNVERIFIABLE, str(error))
    if currency not in balances:
        detail = tr("The provider gives no balance in {currency}.").format(currency=currency)
        return Finding("balance", CheckResult.UNVERIFIABLE, detail)
    amounts = {"balance": money(balances[currency], currency), "budget": money(budget, currency)}
    if balances[currency] < budget:
        detail = tr("The balance of {balance} does not cover the budget of {budget}.")
        return Finding("balance", CheckResult.ATTENTION, detail.format(**amounts))
    return Finding("balance", CheckResult.OK, amounts["balance"])
