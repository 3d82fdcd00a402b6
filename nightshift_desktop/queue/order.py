"""The options of a new task, as the window, the commands and the API give them."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, ConfigDict, Field
from pydantic.alias_generators import to_camel

from nightshift_desktop.contract.file import read_contract
from nightshift_desktop.contract.terms import Contract
from nightshift_desktop.settings.toml_file import NoBooleanNumbers, validated
from nightshift_desktop.text.language import tr

# The constraint also turns away half of a surrogate pair, which JSON allows and SQLite does not.
Word = Annotated[str, Field(max_length=4096, pattern=r"^[^\x00]*$"), AfterValidator(str.strip)]
# Those that a command can give a value that is out of range.
_OPTIONS = {
    "priority": "--priority",
    "timeLimit": "--time-limit",
    "maxCost": "--max-cost",
    "check": "--check",
    "after": "--after",
    "tries": "--tries",
}


class Body(NoBooleanNumbers):
    """The body of a request: camelCase, with no unknown field."""

    model_config = ConfigDict(alias_generator=to_camel, extra="forbid", allow_inf_nan=False)


class Target(Body):
    """A folder to start afresh in, or a conversation to continue."""

    mode: Literal["fresh", "continue"] = "fresh"
    cwd: str | None = None
    session_id: Word | None = None


class Order(Body):
    """What a user asks for when adding a task."""

    prompt: str
    target: Target = Target()
    agent: Word | None = None
    provider: Word | None = None
    model: Word | None = None
    priority: Annotated[int, Field(ge=-(10**9), le=10**9)] = 0
    not_before: float | str | None = None
    time_limit: Annotated[float, Field(gt=0)] | None = None
    no_snapshot: bool = False
    contract: Word | dict[str, Any] | None = None
    """A file's full path, or the contract itself."""
    check: list[Word] | None = None
    """If it is not given, an agent's task with no other check gets those remembered for its folder."""
    forbid: list[str] = []
    max_cost: float | None = None
    default_budget: Annotated[float, Field(ge=0)] | None = None
    """In place of `queue.task_budget`."""
    on_failure: str | None = None
    delivery: Literal["branch", "in-place"] | None = None
    """Where it works. If it is not given, the contract decides, and then the settings."""
    base: Word | None = None
    with_changes: bool = False
    setup: Word | None = None
    attach: list[Word] = []
    """Files' full paths. By the time that a task is drafted, they are those of the copies."""
    after: Annotated[list[Word], Field(max_length=200)] = []
    """The ids of the tasks to wait for."""
    review: bool = False
    """Whether to ask for a second opinion."""
    tries: Annotated[int, Field(ge=1, le=5)] = 1
    each: bool = False
    every: Word | None = None
    terminal: dict[str, str] = {}
    """The variables of the terminal that adds it. Only PATH and those of toolchains are stored."""
    env: dict[str, str] = {}
    """Variables to store whatever they look like."""
    locale: Word = ""
    """The terminal's, such as zh_CN.UTF-8. It chooses the currency, if nothing has yet."""


def checked_order(given: Mapping[str, Any]) -> Order:
    """The order in a request's body. Raises BadInput."""
    return validated(given, Order, source=tr("The task's options"), options=_OPTIONS)


def given_contract(given: str | dict[str, Any]) -> Contract:
    """The contract in a file, or in a table. Blocks."""
    if isinstance(given, str):
        return read_contract(Path(os.path.expanduser(given)))
    return validated(given, Contract, source="contract")
