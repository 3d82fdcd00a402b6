"""Routines' periods, the user's own hours and the forecast, with no engine."""

from datetime import date
from zoneinfo import ZoneInfo

import pytest

from nightshift_desktop.errors import BadInput
from nightshift_desktop.forecast.estimate import Kind, Planned, Sample, ceiling, forecast
from nightshift_desktop.pricing.own_hours import OwnHours, first_start
from nightshift_desktop.pricing.schedule import Schedule, Window
from nightshift_desktop.pricing.tariff import Era, Tariff
from nightshift_desktop.routines.periods import Recurrence, evening_of, read_every

MONDAY = date(2026, 10, 19)


@pytest.mark.parametrize(
    ("every", "spellings"),
    [
        ("night", ["night", " Every Day ", "nightly", "每晚", "每天", "每一天", "每天晚上", "mon-sun"]),
        ("weekday", ["weekdays", "Mon–Fri", "monday to friday", "工作日", "周一至周五"]),
        ("weekday", ["weeknights", "mon‑fri", "Monday through Friday.", "每个工作日"]),
        ("week", ["week", "weekly", "每周", "一周", "每个星期"]),
        ("mon", ["on Mondays", "every monday night", "每周一晚上"]),
        (
            "mon,thu",
            ["mon,thu", "Thu, Mon", "mondays and thurs", "ｍｏｎ，ｔｈｕ", "每周一、四", "星期一和星期四"],
        ),
        ("tue,sat,sun", ["tues sat-sun", "周二六日"]),
    ],
)
def test_how_often_as_people_type_it(every, spellings):
    assert {read_every(typed) for typed in spellings} == {every}


@pytest.mark.parametrize(
    "typed", ["", "month", "hour", "2 weeks", "t", "mon-", "0 3 * * *", "每两周", "每三天", "每二周"]
)
def test_what_is_no_rhythm_is_refused(typed):
    with pytest.raises(BadInput, match="mon,thu"):
        read_every(typed)


@pytest.mark.parametrize("start", ["2026-10-19 20:00", "2026-03-23 20:00"], ids=["autumn", "spring"])
@pytest.mark.parametrize(("every", "runs"), [("night", 14), ("weekday", 10), ("week", 2), ("mon,thu", 4)])
def test_each_period_is_due_once_through_a_change_of_the_clocks(berlin, start, every, runs):
    began = berlin(start)
    last = evening_of(began)
    rhythm = Recurrence(every, last)
    promised = rhythm.next_start(last, began)
    made = 0
    for now in range(int(began), int(began) + 14 * 86_400, 1800):
        if period := rhythm.due(last, now):
            assert now == promised == berlin(f"{period} 18:00")
            last = period
            promised = rhythm.next_start(last, now)
            made += 1
    assert made == runs


def test_days_off_give_one_catch_up_and_a_clock_set_back_gives_none(berlin):
    rhythm = Recurrence("mon,thu", MONDAY)
    back_at_work = berlin("2026-11-11 09:00")
    caught_up = rhythm.due(MONDAY, back_at_work)
    assert caught_up == date(2026, 11, 9)
    assert rhythm.due(caught_up, back_at_work) is None
    assert rhythm.due(caught_up, berlin("2026-11-06 09:00")) is None


@pytest.mark.parametrize(
    "typed", ["23:00-07:00", "23:00 – 7:00", "11pm to 7am", "23-7", "２３：００～０７：００", "23点到7点"]
)
def test_hours_as_people_type_them(typed):
    assert str(OwnHours.parse(typed)) == "23:00-07:00"


@pytest.mark.parametrize(
    ("hours", "spellings"),
    [
        ("23:00-07:00", ["11-7am", "11pm-7", "from 11 p.m. till 7 a.m.", "23h-7h", "晚上11点到次日早上7点"]),
        ("21:00-23:00", ["9-11pm", "between 21:00 and 23:00."]),
        ("09:00-17:00", ["9am-5", "9-17", "上午9点到下午5点"]),
        ("22:30-24:00", ["10:30pm-midnight", "22点半到0点", "晚上10点30分到晚上12点"]),
        ("00:00-06:00", ["24:00-06:00", "12-6am", "0-6"]),
        ("01:00-06:00", ["1-6", "凌晨1点到6点"]),
        ("11:00-07:00", ["11:00-07:00"]),
        ("12:00-10:00", ["12:00-10:00"]),
    ],
)
def test_an_end_that_does_not_say_its_half_of_the_day_takes_the_nearer(hours, spellings):
    assert {str(OwnHours.parse(typed)) for typed in spellings} == {hours}


@pytest.mark.parametrize("typed", ["11-7", "11点到7点", "11:30-7:00", "9-5"])
def test_hours_that_could_be_the_day_or_the_night_are_refused(typed):
    with pytest.raises(ValueError, match="day or the night"):
        OwnHours.parse(typed)


@pytest.mark.parametrize("typed", ["night", "23:00", "25:00-07:00", "13pm-7am", "7-7", "1-2-3"])
def test_what_is_no_range_of_hours_is_refused(typed):
    with pytest.raises(ValueError, match=r"(?i)write"):
        OwnHours.parse(typed)


@pytest.mark.parametrize(
    ("hours", "now", "opens"),
    [
        ("23:00-07:00", "2026-10-19 12:00:07", "2026-10-19 23:00"),
        ("23:00-07:00", "2026-10-20 06:59", "2026-10-20 06:59"),
        ("23:10-07:00", "2026-10-20 07:00", "2026-10-20 23:10"),
        ("04:00-07:00", "2026-10-24 22:00", "2026-10-25 04:00"),
        ("02:30-07:00", "2026-03-28 22:00", "2026-03-29 03:00"),
    ],
)
def test_the_hours_follow_the_wall_clock(berlin, hours, now, opens):
    assert OwnHours.parse(hours).open_at(berlin(now)) == berlin(opens)


def test_a_start_needs_both_the_hours_and_off_peak(berlin):
    tariff = Tariff("test", [Era(0, Schedule(ZoneInfo("Europe/Berlin"), (Window.parse("22:00-03:00"),)))])
    noon = berlin("2026-10-19 12:00")
    assert first_start(tariff, None, noon, 60) == noon
    assert first_start(tariff, OwnHours.parse("23:00-07:00"), noon, 60) == berlin("2026-10-20 03:00")
    assert first_start(tariff, OwnHours.parse("23:00-02:00"), noon, 60) is None


HERE, THERE = Kind("dsh", "deepseek", "flash", "/here"), Kind("dsh", "deepseek", "flash", "/there")
HISTORY = [Sample(HERE, 600, cost) for cost in (1, 2, 3)] + [Sample(THERE, 600, 10)]


def at_once(task, at):
    return at


def test_with_no_like_history_there_is_no_estimate():
    other_model = Planned("a", Kind("dsh", "deepseek", "pro", "/here"), 100)
    found = forecast([other_model], HISTORY, 1, at_once)
    assert (found.starts_at, found.ends_about, found.cost, found.samples) == (100, None, None, 0)


def test_the_range_comes_from_the_closest_history_and_stays_inside_budgets():
    def cost(*planned):
        return forecast(planned, HISTORY, 1, at_once).cost

    assert cost(Planned("a", HERE, 0), Planned("b", HERE, 0)) == (2, 6)
    assert cost(Planned("a", THERE, 0)) == (1, 10)
    assert cost(Planned("a", THERE, 0, budget=4, spent=0.5)) == (0.5, 3.5)


def test_the_end_counts_slots_folders_chains_and_peaks():
    def end(slots, opening=at_once, **terms):
        planned = [Planned("a", HERE, 0, **terms), Planned("b", HERE, 0, **terms)]
        return forecast(planned, HISTORY, slots, opening).ends_about

    assert (end(1), end(2), end(2, lock="/here"), end(2, after=("a",))) == (1200, 600, 1200, 1200)
    assert end(1, lambda task, at: at if at < 500 else 5000) == 5600


def test_the_ceiling_needs_a_budget_for_everything():
    budgeted = [Planned("a", HERE, 0, budget=5, spent=1), Planned("b", HERE, 0, budget=2)]
    unlimited = [*budgeted, Planned("c", HERE, 0)]
    assert [ceiling(budgeted, None), ceiling(budgeted, 3)] == [6, 3]
    assert [ceiling(unlimited, None), ceiling(unlimited, 9)] == [None, 9]
