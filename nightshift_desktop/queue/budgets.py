"""Finds the tasks whose budget cannot count what they spend, and says what to do about it."""

from nightshift_desktop.providers.rates import Rates
from nightshift_desktop.settings.model import Settings
from nightshift_desktop.store.tables import Task
from nightshift_desktop.text.language import tr


def has_price(task: Task, settings: Settings) -> bool:
    """Whether a budget can count the task's requests. Blocks if the price list has yet to be loaded."""
    if task.counted_cost:
        return True
    provider = settings.all_providers.get(task.provider)
    return provider is not None and Rates(provider, task.currency).can_count(task.model)


def has_strict_budget(task: Task, settings: Settings) -> bool:
    """Whether the user has set a budget for the task or the day. Only those stop what they cannot count."""
    return bool(task.chosen_budget) or settings.queue.daily_budget is not None


def missing_price(task: Task, settings: Settings) -> tuple[str, str] | None:
    """The cause and the remedy, if the task has a budget but its model has no price. Blocks."""
    is_strict = has_strict_budget(task, settings)
    limits_tokens = task.contract.get("budget", {}).get("tokens")
    relies_on_default = task.default_budget and not limits_tokens
    if not (is_strict or relies_on_default) or has_price(task, settings):
        return None
    if is_strict:
        cause = tr("The budget cannot be enforced, because the model {model} has no price.")
        remedy = tr("Give it a price under [tariffs] in config.toml.")
    else:
        cause = tr("No budget applies, because the model {model} has no price.")
        remedy = tr(
            "Give it a price under [tariffs] in config.toml, or set `tokens` under [budget] in "
            "nightshift.toml."
        )
    return cause.format(model=task.model or "–"), remedy
