"""Tariffs as written in TOML: the built-in ones, and the user's own laid over them."""

import math
import tomllib
from collections.abc import Container, Mapping
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import cache
from typing import Annotated, Any
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AfterValidator, AwareDatetime, BeforeValidator, Field, PlainSerializer, PlainValidator

from nightshift_desktop.bundled import resource
from nightshift_desktop.language import tr
from nightshift_desktop.pricing.schedule import DAY_NAMES, Schedule, Window
from nightshift_desktop.pricing.tariff import Era, Tariff
from nightshift_desktop.pricing.tokens import Price
from nightshift_desktop.settings.toml_file import OneOrMany, Section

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
    prices: dict[str, PriceTable] = {}


class _BuiltInEra(Rules):
    prices: dict[str, dict[str, PriceTable]] = {}


@dataclass(frozen=True)
class BuiltIn:
    checked: date
    hosts: list[str]
    aliases: dict[str, str]
    eras: list[Era]


@cache
def built_in_tariffs() -> dict[str, BuiltIn]:
    files = sorted(resource("tariffs").glob("*.toml"))
    return {file.stem: _built_in(tomllib.loads(file.read_text(encoding="utf-8"))) for file in files}


def _built_in(table: dict[str, Any]) -> BuiltIn:
    eras = [_NO_PEAK]
    for change in map(_BuiltInEra.model_validate, table["eras"]):
        since = change.since.timestamp() if change.since else -math.inf
        eras.append(replace(change.over(eras[-1], change.prices), since=since))
    return BuiltIn(table["checked"], table["hosts"], table.get("aliases", {}), eras[1:])


def build_tariff(name: str, own: OwnTariff | None, currency: str) -> Tariff:
    built_in = built_in_tariffs().get(name)
    eras, aliases = (built_in.eras, built_in.aliases) if built_in else ([_NO_PEAK], {})
    if own is not None:
        since = own.since.timestamp() if own.since else -math.inf
        in_force = replace(Tariff(name, eras).era(since), since=since)
        changed = [in_force, *(era for era in eras if era.since > since)]
        eras = [era for era in eras if era.since < since]
        eras += [own.over(era, {currency: own.prices}) for era in changed]
    return Tariff(name, eras, aliases)


def check_complete(name: str, own: OwnTariff, currency: str) -> None:
    """Raises ValueError for a tariff that would leave the hours or a price to guesswork."""
    if name not in built_in_tariffs() and own.peak and own.timezone is None:
        raise ValueError(tr('tariffs.{name} has peak hours but no "timezone".').format(name=name))
    tariff = build_tariff(name, own, currency)
    for model in own.prices:
        if model.lower() not in tariff.era(math.inf).prices[currency]:
            message = tr('tariffs.{name}.prices.{model} needs both "uncached_input" and "output".')
            raise ValueError(message.format(name=name, model=model))
