"""What an attempt stores is English, and is shown in the user's language."""

import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from sqlmodel import select

from nightshift_desktop.errors import BadInput
from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import Attempt, Entry
from nightshift_desktop.text.language import Translatable, in_english, joined, set_language, tr
from nightshift_desktop.text.plain import spelled_duration
from nightshift_desktop.text.stored import translated

RELEASED = Path(__file__).parents[1] / "store/homes/0007/home/nightshift.db"


def english_words(text):
    return re.findall(r"\b(?:the|is|not|has|was|of|code)\b", text)


def sentences():
    inner = tr("{path} is not a file.").format(path=Path("Free some space and try again"))
    remedy = tr("Free some space and try again.")
    outer = tr("Nightshift refused this, and nothing was run. {reason}").format(
        reason=BadInput(inner, remedy)
    )
    return joined("HTTP 400: " + outer, "", spelled_duration(90))


def test_text_keeps_its_templates_in_a_text_column_and_in_json(tmp_path):
    set_language("zh")
    with in_english():
        english = sentences()
    database = Database(tmp_path / "stored.db")
    database.set_mark("words", {"inside": [english]})
    with database.writing() as session:
        session.add(Attempt(id="one", task_id="task", started_at=0, detail=english))
    with database.reading() as session:
        stored = [session.get(Attempt, "one").detail, *database.mark("words")["inside"]]

    assert stored == [english, english]
    assert english.isascii()
    assert [translated(one) for one in stored] == [sentences(), sentences()] != stored


@pytest.mark.parametrize("text", ["exit code 3", '{"$text": torn', "{0} {x} %s", ""])
def test_other_peoples_words_stay_as_they_are(tmp_path, text):
    set_language("zh")
    database = Database(tmp_path / "stored.db")
    with database.writing() as session:
        session.add(Attempt(id="one", task_id="task", started_at=0, detail=text))
    with database.reading() as session:
        assert translated(session.get(Attempt, "one").detail) == text


def test_a_template_of_an_earlier_release_keeps_its_translation():
    set_language("zh")
    assert translated(
        Translatable("Mend it, then retry the task.", "Mend it, then retry the task.", {})
    ) == tr("Fix it, then retry the task.")


def test_a_template_that_no_catalog_has_shows_in_english():
    set_language("zh")
    assert (
        translated(Translatable("It had 3 legs.", "It had {count} legs.", {"count": 3})) == "It had 3 legs."
    )


def test_what_a_released_home_stored_is_still_whole_and_translated(tmp_path):
    english = f"{sentences()}"
    set_language("zh")
    shown = {
        english: sentences(),
        "exit code 3": "退出码 3",
        "Out of memory: killed. Try again in 5 s": "Out of memory: killed. Try again in 5 s",
        "done": "done",
        "退出码 3": "退出码 3",
        "{0} {x} %s": "{0} {x} %s",
    }
    path = Path(shutil.copy(RELEASED, tmp_path))
    with closing(sqlite3.connect(path)) as connection, connection:
        for text in shown:
            attempt = "INSERT INTO attempt (id, task_id, started_at, detail) VALUES (?, 'old', 0, ?)"
            connection.execute(attempt, [text, text])
            entry = "INSERT INTO entry (run_id, at, kind, data) VALUES ('old', 0, 'action', ?)"
            connection.execute(entry, [json.dumps({"action": text, "decision": "refuse", "reason": text})])

    with Database(path).reading() as session:
        details = [session.get(Attempt, text).detail for text in shown]
        entries = [one.data for one in session.exec(select(Entry).where(Entry.run_id == "old"))]
    for stored in (details, [entry["reason"] for entry in entries]):
        assert {text: translated(text) for text in stored} == shown
    assert [translated(entry["action"]) for entry in entries] == list(shown)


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
