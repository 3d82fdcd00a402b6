from datetime import datetime
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nightshift_desktop.demo.wires import USAGE
from nightshift_desktop.pricing.schedule import Schedule, Window
from nightshift_desktop.pricing.tariff import Era, Tariff
from nightshift_desktop.settings.model import Settings


def at(text):
    return datetime.fromisoformat(text).timestamp()


def deepseek(**override):
    return Settings(currency="CNY", tariffs={"deepseek": override} if override else {}).provider().tariff


def own(zone, *windows, days=range(7)):
    schedule = Schedule(ZoneInfo(zone), tuple(map(Window.parse, windows)), frozenset(days))
    return Tariff("own", [Era(0, schedule)])


@pytest.mark.parametrize(
    ("moment", "window", "why", "until"),
    [
        ("2026-12-24T08:59:59+08:00", "off-peak", "hours", "2026-12-24T09:00+08:00"),
        ("2026-12-24T09:00:00+08:00", "peak", "hours", "2026-12-24T12:00+08:00"),
        ("2026-12-24T12:00:00+08:00", "off-peak", "hours", "2026-12-24T14:00+08:00"),
        ("2026-12-26T10:00:00+08:00", "off-peak", "weekend", "2026-12-28T09:00+08:00"),
        ("2026-10-01T10:00:00+08:00", "off-peak", "holiday", "2026-10-08T09:00+08:00"),
        ("2026-10-10T10:00:00+08:00", "off-peak", "weekend", "2026-10-12T09:00+08:00"),
        ("2026-08-22T10:00:00+08:00", "peak", "hours", "2026-08-22T12:00+08:00"),
        ("2026-01-05T10:00:00+08:00", "off-peak", "hours", "2026-08-17T09:00+08:00"),
    ],
)
def test_deepseeks_hours_as_they_stood(moment, window, why, until):
    phase = deepseek().phase(at(moment))
    assert (phase.window, phase.why, phase.until) == (window, why, at(until))


@pytest.mark.parametrize(
    ("model", "currency", "moment", "cost", "peak"),
    [
        ("deepseek-flash", "CNY", "2026-12-24T20:00+08:00", "0.0198", "0.0396"),
        ("DeepSeek-V4-Flash", "CNY", "2026-12-24T10:00+08:00", "0.0396", "0.0396"),
        ("claude-sonnet-5", "USD", "2026-12-24T20:00+08:00", "0.00297", "0.00594"),
        ("claude-opus-5", "CNY", "2026-12-24T20:00+08:00", "0.0855", "0.171"),
        ("deepseek-flash", "CNY", "2026-09-09T20:00+08:00", "0.0285", "0.057"),
    ],
)
def test_deepseeks_prices(model, currency, moment, cost, peak):
    charge = deepseek().charge(model, USAGE, currency, at(moment))
    assert (charge.cost, charge.peak) == (Decimal(cost), Decimal(peak))
    assert deepseek().charge("unheard-of", USAGE, currency, at(moment)) is None


def test_an_override_changes_only_what_it_names_and_only_from_its_date():
    tariff = deepseek(
        since="2026-12-24T00:00:00Z", peak="10:00-11:00", prices={"deepseek-flash": {"output": 5}}
    )
    assert tariff.is_peak(at("2026-12-23T09:30+08:00"))
    assert not tariff.is_peak(at("2026-12-24T09:30+08:00"))
    assert not tariff.is_peak(at("2026-12-26T10:30+08:00"))
    assert tariff.charge("deepseek-flash", USAGE, "CNY", at("2026-12-24T20:00+08:00")).cost == Decimal(
        "0.0218"
    )


def test_a_long_holiday_puts_the_next_peak_far_off():
    tariff = deepseek(extra_holidays=[f"2026-10-{day:02}" for day in range(8, 21)])
    assert tariff.phase(at("2026-09-30T18:00+08:00")).until == at("2026-10-21T09:00+08:00")


@pytest.mark.parametrize(
    ("window", "moment", "transitions"),
    [
        ("02:30-04:00", "2027-03-14T00:00-05:00", ["2027-03-14T03:00-04:00", "2027-03-14T04:00-04:00"]),
        ("02:10-02:50", "2027-03-14T00:00-05:00", ["2027-03-15T02:10-04:00"]),
        (
            "01:30-03:00",
            "2026-11-01T00:00-04:00",
            [
                "2026-11-01T01:30-04:00",
                "2026-11-01T01:00-05:00",
                "2026-11-01T01:30-05:00",
                "2026-11-01T03:00-05:00",
            ],
        ),
    ],
)
def test_daylight_saving(window, moment, transitions):
    tariff, now = own("America/New_York", window), at(moment)
    for expected in transitions:
        now = tariff.phase(now).until
        assert now == at(expected)


def test_a_window_across_midnight_belongs_to_the_day_it_starts():
    fridays = own("UTC", "22:00-06:00", days=[4])
    assert list(fridays.peaks_between(at("2026-12-21T00:00Z"), at("2026-12-28T00:00Z"))) == [
        (at("2026-12-25T22:00Z"), at("2026-12-26T06:00Z"))
    ]


def test_never_and_always_peak():
    now = at("2026-12-25T10:00Z")
    assert (own("UTC").phase(now).until, own("UTC").opens_at(now, 60)) == (None, now)
    always = own("Europe/Berlin", "00:00-24:00")
    assert (always.is_peak(now), always.phase(now).until, always.opens_at(now, 60)) == (True, None, None)


def test_the_margin_closes_the_gate_early_and_skips_a_gap_shorter_than_itself():
    tariff = own("UTC", "09:00-10:00", "10:00:30-11:00")
    assert tariff.opens_at(at("2026-12-25T08:58:59Z"), 60) == at("2026-12-25T08:58:59Z")
    assert tariff.opens_at(at("2026-12-25T08:59:00Z"), 60) == at("2026-12-25T11:00Z")


CLOCK_CHANGES = {
    "America/New_York": "2027-03-14T07:00Z",
    "Europe/Berlin": "2026-10-25T01:00Z",
    "Australia/Lord_Howe": "2027-04-03T15:00Z",
    "America/Santiago": "2027-04-04T03:00Z",
    "America/Havana": "2027-03-14T05:00Z",
    "Asia/Kathmandu": "2026-12-25T00:00Z",
}
quarters = st.integers(0, 95).map(lambda number: f"{number // 4}:{number % 4 * 15:02}")
windows = st.tuples(quarters, quarters).filter(lambda pair: len(set(pair)) == 2).map("-".join)


@given(
    st.sampled_from(sorted(CLOCK_CHANGES)),
    st.lists(windows, min_size=1, max_size=3),
    st.sets(st.integers(0, 6), min_size=1),
    st.integers(-2 * 86_400, 86_400),
)
def test_the_next_transition_is_the_first_one_that_a_walk_finds(zone, hours, days, offset):
    tariff, now = own(zone, *hours, days=days), at(CLOCK_CHANGES[zone]) + offset
    walk = range(int(now // 900 + 1) * 900, int(now) + 15 * 86_400, 900)
    assert tariff.phase(now).until == next(
        (t for t in walk if tariff.is_peak(t) != tariff.is_peak(now)), None
    )
