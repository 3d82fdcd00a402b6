"""A check is stored and told to the agent in English, and shown in the user's language."""

import asyncio
import json
import os

import pytest

from nightshift_desktop.contract.acceptance import run_acceptance
from nightshift_desktop.contract.commands import Runner
from nightshift_desktop.contract.journal import Kind
from nightshift_desktop.contract.terms import Contract
from nightshift_desktop.review.brief import compute_brief
from nightshift_desktop.store.tables import Entry
from nightshift_desktop.text.language import set_language


def detail_shown(stored, language):
    set_language(language)
    entry = Entry(id=1, run_id="run", at=0, kind=Kind.ACCEPTANCE, data=stored)
    return compute_brief("run", [entry])["acceptance"][0]["detail"]


@pytest.mark.parametrize(
    ("check", "english"),
    [
        ({"run": "exit 3"}, "exit code 3"),
        ({"run": "echo no", "output": "yes"}, "the output does not match yes"),
        ({"run": "sleep 60", "timeout_s": 0.1}, "still running after 0 seconds"),
    ],
)
def test_a_check_that_fails_for_a_chinese_user(folder, check, english):
    set_language("zh")
    runner = Runner(folder, dict(os.environ), os.urandom(8).hex())
    acceptance = asyncio.run(run_acceptance(Contract(acceptance=[check]), runner))
    stored = json.dumps(acceptance.to_json(), ensure_ascii=False)

    assert english in acceptance.feedback()
    assert acceptance.feedback().isascii()
    assert stored.isascii()
    assert detail_shown(json.loads(stored), "en") == english
    assert not detail_shown(json.loads(stored), "zh").isascii()


def test_a_check_that_was_stored_as_words_still_shows():
    check = {"run": "false", "result": "failed", "output": "", "detail": "退出码 1"}
    assert detail_shown({"checks": [check], "deliverables": [], "result": "failed"}, "en") == "退出码 1"
