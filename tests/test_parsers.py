"""What holds for any input of the small parsers. Each gets soups of the pieces that mean something to it."""

import re
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from yarl import URL

from nightshift_desktop.contract.suggested_checks import suggested_checks
from nightshift_desktop.copies.ignored_files import _spec
from nightshift_desktop.errors import BadInput
from nightshift_desktop.git.repository import _slug
from nightshift_desktop.pricing.own_hours import OwnHours
from nightshift_desktop.providers.refusals import seconds_to_wait
from nightshift_desktop.review.code_hosts import page_to_open
from nightshift_desktop.routines.periods import read_every
from nightshift_desktop.system.proxies import Proxy
from nightshift_desktop.tasks.results import declared_in
from nightshift_desktop.ui.window.task.markdown import rendered

HOURS = st.integers(0, 23)
DRAWN = "p a span table thead tbody tr td th pre code em strong s ul ol li br hr h1 h2 blockquote"


def soup(pieces):
    return st.lists(st.sampled_from(pieces.split("|")) | st.text(max_size=1), max_size=10).map("".join)


def on_a_dial(hour):
    return f"{hour % 12 or 12}{'pm' if hour >= 12 else 'am'}"


@given(HOURS, HOURS.filter(bool))
def test_hours_mean_the_same_on_either_clock_and_once_saved(start, length):
    end = (start + length) % 24
    hours = OwnHours.parse(f"{on_a_dial(start)}-{on_a_dial(end)}")
    assert (hours.window.start, hours.window.end) == (start * 3600, (end or 24) * 3600)
    assert OwnHours.parse(str(hours)) == hours


@given(soup("mon|thu|,| |-|to|周|一|每|天|every |s|.|week| night"))
def test_how_often_is_refused_or_means_the_same_once_saved(typed):
    with suppress(BadInput):
        every = read_every(typed)
        assert every in ("night", "weekday", "week") or re.fullmatch(r"\w{3}(,\w{3})*", every)
        assert read_every(f"every {every}") == every


@given(soup("http://|socks5://|a|:|@|80|[::1]|/|%| |é|\\"))
def test_a_proxy_is_refused_or_can_be_given_to_the_client(text):
    try:
        proxy = Proxy.parse(text)
    except ValueError:
        return
    assert URL(proxy.url).port == proxy.port
    assert Proxy.parse(proxy.url) == proxy


@given(soup('try again in |1|999|s|m|,| |"resets_at":"|2026-12-27|T|00:00|+99|UTC|Sat, 26 Dec |e|-'))
def test_no_refusal_asks_for_an_endless_wait(text):
    assert 0 <= seconds_to_wait({"Retry-After": text}, text, 1.8e9) <= 40 * 86_400


@given(st.sampled_from(["https://me:secret@", "ssh://git@", "git@", ""]), soup("a.org|:|/|o/r|.git|22|?"))
def test_the_page_for_a_pull_request_is_on_the_web_and_has_no_password(start, rest):
    page = page_to_open(start + rest, "main", "a")
    assert page is None or (page.startswith("https://") and "secret" not in page)


@given(st.text())
def test_any_title_gives_a_name_that_git_and_every_disk_take(title):
    assert re.fullmatch(r'[^\0- \x7f~^:?*\[\\/.@<>|"-][^\0- \x7f~^:?*\[\\/.@<>|"]{0,39}', _slug(title))


@given(soup('[|](|)|![|<|>|*|`|```|\n|http://a|file:|"|<img src=a>|- |> |[a]: '))
def test_an_agents_markdown_loads_nothing_and_links_only_to_the_web(text):
    html = rendered(text)
    assert set(re.findall(r"<(\w+)", html)) <= set(DRAWN.split())
    assert all(target.startswith("http") for target in re.findall('<a href="([^"]*)', html))


@given(soup("done|\n|\n\n|- |`|```|?|**|http://a"), st.sampled_from(["", "**", "__", "`", "> "]))
def test_a_marker_on_the_last_line_is_read_whatever_is_above_it(above, dress):
    assert declared_in(f"{above}\n{dress}COULD NOT FINISH: no network{dress}") == "gave_up"


@pytest.mark.timeout(20)
def test_long_input_that_once_took_minutes_does_not(folder):
    (folder / "pyproject.toml").write_text("a." * 400_000 + "a = 1")
    assert suggested_checks(folder) == []
    assert seconds_to_wait({}, '"resets_at": "a' + "1" * 200_000, 0) == 0
    assert not _spec(["*" * 40 + "b"]).match_file("a" * 40)
