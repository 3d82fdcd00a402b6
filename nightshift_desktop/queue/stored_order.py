"""The order that a task or a routine keeps, and how an edit changes it."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from nightshift_desktop.contract.file import find_contract, with_flags
from nightshift_desktop.contract.terms import Contract
from nightshift_desktop.errors import NightshiftError, WrongState
from nightshift_desktop.queue.order import checked_order
from nightshift_desktop.settings.toml_file import Section
from nightshift_desktop.store.tables import Json, Task
from nightshift_desktop.system.path_spelling import real_path
from nightshift_desktop.text.language import tr

# When an option changes, these defaults are looked up again.
_DEFAULTS_DEPENDING_ON = {
    "target": ("contract", "check", "delivery", "base"),
    "agent": ("delivery", "defaultBudget"),
    "provider": ("model",),
    "delivery": ("base",),
    "base": ("delivery",),
    "withChanges": ("delivery",),
    "setup": ("delivery",),
    "tries": ("delivery",),
}
# An edit's terminal may not be one that the task could run in, so only its `env` counts.
_OF_THE_TERMINAL = ("terminal", "locale")
_EDITABLE_ONCE_BEGUN = {"check", "maxCost"}


@dataclass(frozen=True)
class StoredOrder:
    """An order's fields, as in the API. `defaults` are those that the folder or the settings filled in."""

    given: Json
    defaults: Json = field(default_factory=dict)

    @property
    def fields(self) -> Json:
        return self.defaults | {name: value for name, value in self.given.items() if value is not None}

    def replaced(self, given: Mapping[str, Any]) -> Self:
        """Returns the order with these options in place of all that were given. Blocks."""
        changed = self._changed_by(dict.fromkeys(self.given) | dict(given))
        outdated = {name for one in changed for name in _DEFAULTS_DEPENDING_ON.get(one, ())}
        defaults = {name: value for name, value in self.defaults.items() if name not in outdated}
        return type(self)(_without(given, *_OF_THE_TERMINAL), defaults)

    def patched(self, changes: Mapping[str, Any]) -> Self:
        """Returns the order with these options changed.

        The others are kept unless they no longer fit. Blocks.
        """
        changed = self._changed_by(changes)
        kept = self.given
        if "provider" in changed:
            kept = _without(kept, "model")
        if "target" in changed:
            kept = _without(kept, "base", "withChanges")
        if changes.get("delivery") == "in-place":
            kept = _without(kept, "base", "withChanges", "setup")
        return self.replaced(kept | dict(changes))

    def without_terms(self, *kinds: str) -> Self:
        """Returns the order with these lists of its contract emptied, such as "acceptance"."""

        def emptied(fields: Json) -> Json:
            if "contract" not in fields:
                return fields
            return fields | {"contract": _without(fields["contract"], *kinds)}

        return type(self)(emptied(self.given), emptied(self.defaults))

    def _changed_by(self, options: Mapping[str, Any]) -> set[str]:
        fields = self.fields
        changed = {name for name, value in options.items() if value != fields.get(name)}
        if _place_of(options.get("target")) == _place_of(fields.get("target")):
            changed.discard("target")
        return changed


def order_of(task: Task) -> StoredOrder:
    """The order that would add the task as it is now. Blocks."""
    stored = StoredOrder(**task.order) if task.order else _reconstructed(task)
    # Moving it, running it now, and editing its parent change these.
    given = stored.given | {
        "priority": task.priority,
        "notBefore": task.not_before and task.not_before * 1000,
    }
    defaults = stored.defaults.copy()
    if task.branch is not None:
        holder = given if "base" in given else defaults
        holder["base"] = task.branch.named_base
    return StoredOrder(given, defaults)


def amended(task: Task, changes: Mapping[str, Any]) -> StoredOrder:
    """The task's order after `edit`, whose checks and patterns replace the contract's too. Blocks."""
    lists = {"check": "acceptance", "forbid": "forbidden"}
    replaced = [kind for option, kind in lists.items() if option in changes]
    return order_of(task).without_terms(*replaced).patched(changes)


def amended_contract(task: Task, changes: Mapping[str, Any]) -> Contract:
    """The contract of a task that has begun, after `edit`. Raises WrongState for any other change."""
    given = {name: value for name, value in _without(changes, *_OF_THE_TERMINAL).items() if value != {}}
    order = checked_order({"prompt": task.prompt, **given})
    if set(given) - _EDITABLE_ONCE_BEGUN:
        cause = tr("Task {id} has begun, so only its checks and its budget can be changed.")
        raise WrongState(cause.format(id=task.id), tr("Reply to it, or add a new task."))
    terms = task.contract if order.check is None else _without(task.contract, "acceptance")
    return with_flags(Contract.model_validate(terms), order.check or (), max_cost=order.max_cost)


def resolved_fields(task: Task) -> Json:
    """The options that every task has a value for, whether or not they were given."""
    target = {"mode": "continue", "sessionId": task.session_id} if task.continues else {"cwd": task.folder}
    fields: Json = {
        "prompt": task.prompt,
        "target": target,
        "agent": task.agent,
        "provider": task.provider,
        "model": task.model,
        "after": task.after,
        "delivery": "in-place" if task.branch is None else "branch",
        "defaultBudget": task.default_budget or 0,
    }
    if task.branch is not None:
        fields["base"] = task.branch.named_base
    return fields


def _reconstructed(task: Task) -> StoredOrder:
    """The order of a task that has none stored. What its folder's contract lacks counts as given."""
    contract = Contract.model_validate(task.contract)
    try:
        of_folder = find_contract(Path(task.folder))
    except NightshiftError:
        of_folder = contract
    given = resolved_fields(task) | {
        "timeLimit": task.time_limit_s,
        "noSnapshot": not task.takes_snapshots,
        "attach": task.attachments,
        "review": task.opinion is not None,
        "withChanges": task.branch is not None and task.branch.with_changes,
    }
    terms, flags = _split_flags(contract, of_folder)
    defaults = {name: given.pop(name) for name in ("delivery", "defaultBudget")}
    return StoredOrder(given | flags, defaults | {"contract": terms})


def _split_flags(contract: Contract, of_folder: Contract) -> tuple[Json, Json]:
    """The contract less what `--check` and its like could have added to the folder's, and those options."""
    checks = [one.run for one in contract.acceptance if one not in of_folder.acceptance and _is_plain(one)]
    rules = [one for one in contract.forbidden if one not in of_folder.forbidden and _is_plain(one)]
    patterns = [one.pattern for one in rules if one.pattern]
    terms = contract.model_dump(mode="json")
    terms["acceptance"] = [one for one in terms["acceptance"] if one["run"] not in checks]
    terms["forbidden"] = [one for one in terms["forbidden"] if one["pattern"] not in patterns]
    flags: Json = {"check": checks, "forbid": patterns}
    if contract.budget.cost != of_folder.budget.cost:
        flags["maxCost"] = contract.budget.cost
        terms["budget"]["cost"] = None
    if contract.policy.on_failure != of_folder.policy.on_failure:
        flags["onFailure"] = contract.policy.on_failure
    return terms, flags


def _is_plain(term: Section) -> bool:
    """Whether a flag says all of a check or a rule."""
    return len(term.model_dump(exclude_defaults=True)) == 1


def _place_of(target: object) -> object:
    """The same for two spellings of one folder or conversation."""
    if not isinstance(target, Mapping):
        return None
    folder = target.get("cwd")
    if isinstance(folder, str) and "\0" not in folder and not target.get("sessionId"):
        return real_path(os.path.expanduser(folder))
    return target.get("sessionId") or folder


def _without(fields: Mapping[str, Any], *names: str) -> Json:
    return {name: value for name, value in fields.items() if name not in names}
