"""What an attempt stores is English, and is shown in the user's language."""

import re

import pytest

from nightshift_desktop.text.language import in_english, set_language, tr
from nightshift_desktop.text.stored import translated


def english_words(text):
    return re.findall(r"\b(?:the|is|not|has|was|of|code)\b", text)


def test_sentences_are_found_with_their_values_and_inside_each_other():
    def sentences():
        inner = tr("{path} is not a file.").format(path="Check the path")
        outer = tr("Nightshift refused this, and nothing was run. {reason}").format(reason=inner)
        return f"{outer} {tr('Check the path.')}"

    stored = sentences()
    set_language("zh")
    assert translated(stored) == sentences() != stored
    with in_english():
        assert translated(stored) == stored


@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        ("exit code 3", "退出码 3"),
        ("1 minute 30 seconds", "1 分钟 30 秒"),
        ("Out of memory: killed. Try again in 5 s", "Out of memory: killed. Try again in 5 s"),
        ("done", "done"),
        ("退出码 3", "退出码 3"),
        ("{0} {x} %s", "{0} {x} %s"),
        ("", ""),
    ],
)
def test_only_nightshifts_own_words_change(stored, shown):
    set_language("zh")
    assert translated(stored) == shown


def test_a_refusal_a_failed_check_and_a_missing_key_follow_the_language(app, config, provider):
    config.set("language", "zh")
    config.set("queue.after_failure", "continue")
    config.set("providers.other", {"anthropic_url": provider.url, "model": "m", "key_env": "NO_SUCH_KEY"})
    contract = {"acceptance": [{"run": "exit 3"}], "policy": {"repair_rounds": 0}}
    checked = app.run("@bash git push --force", "@say done", contract=contract, ends="failed")["id"]
    keyless = app.run("@say never", provider="other", ends="blocked")["id"]

    def shown():
        brief = app.get("brief", id=checked)
        task = app.task(keyless)
        return [
            brief["refused"][0]["reason"],
            brief["acceptance"][0]["detail"],
            next(one["output"] for one in app.get("steps", id=checked) if one["kind"] == "refusal"),
            task["reason"],
            task["lastError"],
            task["runs"][0]["reason"],
        ]

    assert [text for text in shown() if english_words(text)] == []
    config.set("language", "en")
    assert all(text.isascii() for text in shown())
