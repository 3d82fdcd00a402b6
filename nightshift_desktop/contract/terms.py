"""The terms of nightshift.toml. Every key is optional."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Annotated, Any, Literal, Self

import regex
from pydantic import AfterValidator, ConfigDict, Field, StringConstraints, model_validator

from nightshift_desktop.contract.regexes import valid_regex
from nightshift_desktop.settings.model import _Command, _DeliveryMode
from nightshift_desktop.settings.sandbox import Openings
from nightshift_desktop.settings.toml_file import Choice, OneOrMany, Section
from nightshift_desktop.text.language import tr

MAX_PATTERN_LENGTH = 1000
_NAMES_FOR_CHECKS = {"check", "checks", "test", "tests", "verify", "verification", "validate", "validation"}
_KEYS_OF_A_PREFLIGHT_TOOL = {"run", "exit_codes"}


class Decision(StrEnum):
    PROCEED = "proceed"
    WARN = "warn"
    REFUSE = "refuse"

    @property
    def strictness(self) -> int:
        return list(Decision).index(self)


class CheckResult(StrEnum):
    OK = "ok"
    ERROR = "error"
    USAGE = "usage"
    ATTENTION = "attention"
    REFUSED = "refused"
    NOOP = "noop"
    UNVERIFIABLE = "unverifiable"
    UNAVAILABLE = "unavailable"


def _forward_slashes(path: str) -> str:
    # A leading "./" would make a gitignore-style pattern match nothing.
    return path.replace("\\", "/").removeprefix("./") or "."


def _one_pattern_inside(pattern: str) -> str:
    """Refuse a list in one string, or a path outside the folder. Either would silently match nothing."""
    if any(separator in pattern for separator in (", ", "，", "\n")):
        raise ValueError(tr('Give each pattern its own quotes, like [".env", "config/*.json"].'))
    if pattern.startswith(("../", "~/")) or regex.match("[A-Za-z]:/", pattern):
        raise ValueError(tr("Only files in this folder can be copied. Have `setup` fetch any others."))
    return pattern


Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
PathPattern = Annotated[Text, Field(max_length=MAX_PATTERN_LENGTH), AfterValidator(_forward_slashes)]
_BroughtPattern = Annotated[PathPattern, AfterValidator(_one_pattern_inside)]
Regex = Annotated[str, Field(min_length=1, max_length=MAX_PATTERN_LENGTH), AfterValidator(valid_regex)]
Amount = Annotated[float, Field(gt=0)]
Count = Annotated[int, Field(gt=0)]
Stance = Annotated[Decision, Choice]


class Intent(Section):
    objective: str = ""
    deliverables: Annotated[tuple[PathPattern, ...], OneOrMany] = ()
    commands: Annotated[tuple[Text, ...], OneOrMany] = ()


class AcceptanceCheck(Section):
    run: Text
    exit: int = 0
    output: Regex | None = None
    timeout_s: Amount = 600


class ForbiddenRule(Section):
    pattern: Regex | None = None
    path: PathPattern | None = None
    reason: str = ""

    @model_validator(mode="after")
    def _names_one_thing(self) -> Self:
        if (self.pattern is None) == (self.path is None):
            raise ValueError(tr('A forbidden rule needs either "pattern" or "path", and not both.'))
        return self


class Budget(Section):
    cost: Amount | None = None
    tokens: Count | None = None
    context_tokens: Count | None = None
    minutes: Amount | None = None
    steps: Count | None = None


class SnapshotTerms(Section):
    exclude: Annotated[tuple[PathPattern, ...], OneOrMany] = ()


class Curfew(Section):
    after_minutes: Annotated[float, Field(ge=0)] | None = None


class Policy(Section):
    one_way_recoverable: Stance = Decision.WARN
    one_way_terminal: Stance = Decision.REFUSE
    unknown: Stance = Decision.PROCEED
    push: Stance = Decision.REFUSE
    attention: Stance = Decision.WARN
    repair_rounds: Annotated[int, Field(ge=0)] = 2
    on_failure: Annotated[Literal["keep", "rollback"], Choice] = "keep"


class OutsideCheck(Section):
    run: Text
    exit_codes: dict[int, Annotated[CheckResult, Choice]] = {0: CheckResult.OK}


class DeliveryTerms(Section):
    """Where a task works, and what its private copy needs."""

    # A model has a method called copy.
    model_config = ConfigDict(serialize_by_alias=True)

    mode: _DeliveryMode | None = None
    setup: _Command = ""
    brought: Annotated[tuple[_BroughtPattern, ...], OneOrMany] = Field(default=(), alias="copy")


class Untrusted(Section):
    """What a project's file asked for without the user's consent. Nightshift fills this in."""

    file: str = ""
    """The project's folder, if only its package managers' files ask for something."""
    commands: tuple[str, ...] = ()
    """They run in the sandbox, whatever the agent."""
    waiting: dict[Annotated[str, Field(pattern=r"^(policy|budget|delivery|sandbox)\.\w+$")], Any] = {}
    """The values that do not apply, by keys such as "policy.push"."""
    servers: tuple[str, ...] = ()
    """The MCP servers that do not start."""


def _refuse_misplaced_checks(table: Mapping[Any, Any], section: str = "") -> None:
    """Raises ValueError, with the remedy, for a key that is invalid and is surely meant to hold checks."""
    for key, value in table.items():
        name = str(key).lower()
        if name == "checks" and not section:
            if not _are_preflight_tools(value):
                cause = tr('"checks" is for preflight tools, which take only "run" and "exit_codes".')
                raise ValueError(f"{cause} {_where_checks_go()}")
        elif name in _NAMES_FOR_CHECKS:
            cause = tr('Unknown key "{key}".').format(key=f"{section}{key}")
            raise ValueError(f"{cause} {_where_checks_go()}")
        elif isinstance(value, Mapping) and not section:
            # A line that is added at the end of the file falls into its last table.
            _refuse_misplaced_checks(value, f"{key}.")


def _are_preflight_tools(value: object) -> bool:
    tools = value if isinstance(value, list | tuple) else [value]
    return all(isinstance(tool, Mapping) and _keys_of(tool) <= _KEYS_OF_A_PREFLIGHT_TOOL for tool in tools)


def _keys_of(table: Mapping[Any, Any]) -> set[str]:
    return {str(key).lower().replace("-", "_") for key in table}


def _where_checks_go() -> str:
    return tr(
        "A command that must pass on the finished work, such as your tests, goes in an [[acceptance]] table: "
        'a line [[acceptance]], and below it run = "pytest -q".'
    )


class Contract(Section):
    intent: Intent = Intent()
    acceptance: Annotated[tuple[AcceptanceCheck, ...], OneOrMany] = ()
    forbidden: Annotated[tuple[ForbiddenRule, ...], OneOrMany] = ()
    budget: Budget = Budget()
    snapshot: SnapshotTerms = SnapshotTerms()
    curfew: Curfew = Curfew()
    policy: Policy = Policy()
    sandbox: Openings = Openings()
    checks: Annotated[tuple[OutsideCheck, ...], OneOrMany] = ()
    delivery: DeliveryTerms = DeliveryTerms()
    untrusted: Untrusted | None = None

    @model_validator(mode="before")
    @classmethod
    def _checks_are_in_their_place(cls, table: Any) -> Any:
        if isinstance(table, Mapping):
            _refuse_misplaced_checks(table)
        return table

    @property
    def untrusted_commands(self) -> tuple[str, ...]:
        return self.untrusted.commands if self.untrusted else ()
