"""Tariffs as written in TOML: the built-in ones, and the user's own laid over them."""

import math
import tomllib
from collections.abc import Container, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fnmatch import fnmatchcase
from functools import cache
from typing import Annotated, Any
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AfterValidator, AwareDatetime, BeforeValidator, Field, PlainSerializer, PlainValidator

from nightshift_desktop.bundled import resource
from nightshift_desktop.pricing.schedule import DAY_NAMES, Schedule, Window
from nightshift_desktop.pricing.tariff import Era, Tariff, _Origin
from nightshift_desktop.pricing.tokens import Price
from nightshift_desktop.settings.toml_file import OneOrMany, Section
from nightshift_desktop.text.language import tr

_FULL_DAY_NAMES = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_NO_PEAK = Era(-math.inf, Schedule(ZoneInfo("UTC")), peak_multiplier=Decimal(2))


def _zone(name: object) -> ZoneInfo:
    try:
        return ZoneInfo(str(name))
    except (KeyError, ValueError, OSError):
        typed = str(name).strip().lower().replace(" ", "_")
        if match := next((known for known in available_timezones() if known.lower() == typed), None):
            return ZoneInfo(match)
    message = tr('"{name}" is not a time zone. Use a name like "Asia/Shanghai" or "UTC".')
    raise ValueError(message.format(name=name))


def _weekday(name: object) -> int:
    typed = str(name).strip().lower()
    for number, full_name in enumerate(_FULL_DAY_NAMES):
        if len(typed) >= 3 and full_name.startswith(typed):
            return number
    raise ValueError(tr('"{name}" is not a day. Use {days}.').format(name=name, days=", ".join(DAY_NAMES)))


@cache
def _calendar(country: str) -> Container[date]:
    import holidays

    try:
        return holidays.country_holidays(country)
    except (NotImplementedError, TypeError):
        message = tr('No holidays are known for "{country}". Use a country code like "CN", or "" for none.')
        raise ValueError(message.format(country=country)) from None


def _country(code: str) -> str:
    if code := code.strip().upper():
        _calendar(code)
    return code


def _ending(value: object) -> date:
    with suppress(ValueError):
        if isinstance(value, str):
            value = datetime.fromisoformat(value) if ":" in value else date.fromisoformat(value.strip())
    has_no_zone = isinstance(value, datetime) and value.tzinfo is None
    if isinstance(value, date) and not has_no_zone and 1970 < value.year < 9999:
        return value
    raise ValueError(tr("Write the last day like 2027-03-31, or the moment like 2027-04-01T00:00:00+08:00."))


Hours = Annotated[Window, PlainValidator(lambda text: Window.parse(str(text))), PlainSerializer(str)]
Rate = Annotated[Decimal, Field(ge=0, le=1_000_000)]


class PriceTable(Section):
    uncached_input: Rate | None = None
    cache_read: Rate | None = None
    cache_write: Rate | None = None
    output: Rate | None = None

    def over(self, base: Price | None) -> Price | None:
        given = self.model_dump(exclude_none=True)
        if "uncached_input" in given:
            given.setdefault("cache_write", given["uncached_input"])
        if base is not None:
            return replace(base, **given)
        if self.uncached_input is None or self.output is None:
            return None
        return Price(**{"cache_read": self.uncached_input, **given})


class Rules(Section):
    """What is left out stays as it was."""

    since: AwareDatetime | None = None
    until: Annotated[date, PlainValidator(_ending)] | None = None
    timezone: Annotated[ZoneInfo, PlainValidator(_zone)] | None = None
    peak: Annotated[
        tuple[Hours, ...] | None,
        OneOrMany,
        Field(max_length=100),
    ] = None
    days: Annotated[tuple[Annotated[int, BeforeValidator(_weekday)], ...] | None, OneOrMany] = None
    holidays: Annotated[str, AfterValidator(_country)] | None = None
    extra_holidays: tuple[date, ...] = ()
    peak_multiplier: Annotated[Decimal, Field(ge=1, le=1000)] | None = None

    def over(self, era: Era, prices: Mapping[str, Mapping[str, PriceTable]]) -> Era:
        schedule = era.schedule
        calendars = schedule.holidays
        if self.holidays is not None:
            calendars = (_calendar(self.holidays),) if self.holidays else ()
        schedule = Schedule(
            self.timezone or schedule.zone,
            schedule.windows if self.peak is None else self.peak,
            schedule.days if self.days is None else frozenset(self.days),
            (*calendars, frozenset(self.extra_holidays)) if self.extra_holidays else calendars,
        )
        merged = {currency: dict(models) for currency, models in era.prices.items()}
        for currency, models in prices.items():
            known = merged.setdefault(currency, {})
            for model, table in models.items():
                if price := table.over(known.get(model.lower())):
                    known[model.lower()] = price
        return Era(era.since, schedule, self.peak_multiplier or era.peak_multiplier, merged)


class OwnTariff(Rules):
    """A table under [tariffs] in config.toml."""

    prices: dict[str, PriceTable] = {}
    models: Annotated[dict[str, Rules], Field(max_length=100)] = {}
    """By a glob of model names, what differs in their hours."""
    source: str = ""
    checked: date | None = None


class _BuiltInEra(Rules):
    prices: dict[str, dict[str, PriceTable]] = {}


@dataclass(frozen=True)
class BuiltIn:
    checked: date
    hosts: list[str]
    aliases: dict[str, str]
    eras: list[Era]
    source: str = ""
    models: dict[str, Rules] = field(default_factory=dict)
    except_hosts: list[str] = field(default_factory=list)

    def is_for(self, host: str) -> bool:
        return host not in self.except_hosts and any(fnmatchcase(host, glob) for glob in self.hosts)


@cache
def built_in_tariffs() -> dict[str, BuiltIn]:
    files = sorted(resource("tariffs").glob("*.toml"))
    return {file.stem: _built_in(tomllib.loads(file.read_text(encoding="utf-8"))) for file in files}


def _built_in(table: dict[str, Any]) -> BuiltIn:
    eras = [_NO_PEAK]
    for change in map(_BuiltInEra.model_validate, table["eras"]):
        since = change.since.timestamp() if change.since else -math.inf
        eras.append(replace(change.over(eras[-1], change.prices), since=since))
    models = {glob: Rules.model_validate(rules) for glob, rules in table.get("models", {}).items()}
    aliases = table.get("aliases", {})
    except_hosts = table.get("except_hosts", [])
    return BuiltIn(table["checked"], table["hosts"], aliases, eras[1:], table["source"], models, except_hosts)


def build_tariff(name: str, own: OwnTariff | None, currency: str) -> Tariff:
    """Builds the named tariff. With the hours of any model that has none of its own."""
    built_in = built_in_tariffs().get(name)
    own_models = {glob.lower(): rules for glob, rules in own.models.items()} if own else {}
    built_in_models = built_in.models if built_in else {}
    family = []
    for glob in [*(glob for glob in own_models | built_in_models if glob != "*"), "*"]:
        eras = built_in.eras if built_in else [_NO_PEAK]
        if inherited := next(
            (one for wider, one in built_in_models.items() if fnmatchcase(glob, wider)), None
        ):
            eras = _laid_over(eras, inherited, {})
        if own:
            eras = _laid_over(eras, own, {currency: own.prices})
        if own and (rules := own_models.get(glob)):
            dates = {"since": rules.since or own.since, "until": rules.until or own.until}
            eras = _laid_over(eras, rules.model_copy(update=dates), {})
        tariff = Tariff(name, eras, built_in.aliases if built_in else {})
        tariff.models = glob
        family.append(tariff)
    for tariff in family:
        tariff.family = family
        tariff.origin = _origin(own, built_in)
        if own and own.until:
            tariff.ends_at = _span(own, tariff.era(math.inf))[1]
    return family[-1]


def _origin(own: OwnTariff | None, built_in: BuiltIn | None) -> _Origin:
    if own and (own.source or own.checked):
        return _Origin(own.source, own.checked)
    return _Origin(built_in.source, built_in.checked) if built_in else _Origin()


def _span(rules: Rules, beneath: Era) -> tuple[float, float]:
    """From when to when they apply. A last day ends at midnight in the tariff's zone."""
    since = rules.since.timestamp() if rules.since else -math.inf
    if rules.until is None:
        return since, math.inf
    if isinstance(rules.until, datetime):
        return since, rules.until.timestamp()
    zone = rules.timezone or beneath.schedule.zone
    return since, datetime.combine(rules.until + timedelta(days=1), time(), zone).timestamp()


def _laid_over(eras: list[Era], rules: Rules, prices: Mapping[str, Mapping[str, PriceTable]]) -> list[Era]:
    """The eras, changed for as long as the rules apply."""
    beneath = Tariff("", eras)
    since, until = _span(rules, eras[-1])
    starts = sorted({since, until, *(era.since for era in eras)} - {math.inf})
    cut = [replace(beneath.era(start), since=start) for start in starts]
    return [rules.over(era, prices) if since <= era.since < until else era for era in cut]


def check_complete(name: str, own: OwnTariff, currency: str) -> None:
    """Raises ValueError for a tariff that would leave the hours or a price to guesswork."""
    for rules in (own, *own.models.values()):
        if name not in built_in_tariffs() and rules.peak and not (rules.timezone or own.timezone):
            raise ValueError(tr('tariffs.{name} has peak hours but no "timezone".').format(name=name))
        since, until = _span(rules, _NO_PEAK)
        if until <= since:
            raise ValueError(tr('tariffs.{name} ends before it begins. Correct "until".').format(name=name))
    tariff = build_tariff(name, own, currency)
    last_era = tariff.era(math.inf if tariff.ends_at is None else tariff.ends_at - 1)
    for model in own.prices:
        if model.lower() not in last_era.prices[currency]:
            message = tr('tariffs.{name}.prices.{model} needs both "uncached_input" and "output".')
            raise ValueError(message.format(name=name, model=model))
