import asyncio
import logging
import sys

import keyring
import pytest

from nightshift_desktop.api.server import running
from nightshift_desktop.demo.provider import ErrorReply
from nightshift_desktop.errors import BadInput, NightshiftError
from nightshift_desktop.notices import service as notices
from nightshift_desktop.notices.addresses import AddressBook
from nightshift_desktop.notices.sender import Notice, Receipt, carry
from tests.support.app import cli
from tests.support.engine import soon
from tests.support.phone import SECRET
from tests.support.waiting import eventually


@pytest.fixture
def secrets(monkeypatch):
    """A keyring in memory."""
    kept = {}
    monkeypatch.setattr(keyring, "get_password", lambda *name: kept.get(name))
    monkeypatch.setattr(keyring, "set_password", lambda *entry: kept.update({entry[:2]: entry[2]}))
    monkeypatch.setattr(keyring, "delete_password", lambda *name: kept.pop(name))
    return kept


def files_with_the_secret(home):
    return [path for path in home.root.rglob("*") if path.is_file() and SECRET.encode() in path.read_bytes()]


@pytest.mark.slow
def test_an_address_lives_in_the_keyring_and_a_failed_notice_is_tried_again(
    bench, home, phone, secrets, monkeypatch, caplog
):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setattr(notices, "TRY_AGAIN_AFTER_S", (0, 0))
    service = bench.service.notices
    [address] = asyncio.run(service.add(f' "{phone.url}"\r\n'))
    assert (list(secrets.values()), phone.notices) == ([phone.url], [])

    phone.statuses = [500]
    asyncio.run(service.send(Notice("夜间", "<b>&")))
    assert phone.notices == ["夜间\n<b>&"] * 2
    shown = asyncio.run(service.addresses())
    assert shown[0]["outcome"] == "ok"
    assert SECRET not in caplog.text + str(shown) and not files_with_the_secret(home)
    assert "apprise" not in sys.modules

    assert asyncio.run(service.remove(address["id"][:3])) == [] and not secrets


@pytest.mark.parametrize(("reads", "arrives"), [("markdown", r"\*a\* \<b\>"), ("html", "*a*&nbsp;&lt;b&gt;")])
def test_a_notice_stays_text_for_a_service_that_reads_markup(phone, reads, arrives):
    asyncio.run(carry([f"{phone.url}?format={reads}"], Notice("Night", "*a* <b>")))
    assert phone.notices == [f"Night\n{arrives}"]


@pytest.mark.parametrize("typed", [SECRET, f"nosuchservice://{SECRET}"])
def test_what_is_no_address_is_refused_without_being_repeated(bench, secrets, typed):
    with pytest.raises(BadInput, match="ntfy://") as refusal:
        asyncio.run(bench.service.notices.add(typed))
    assert SECRET not in str(refusal.value) and not secrets


def test_with_no_keyring_the_variable_is_named_and_read(home, monkeypatch):
    book = AddressBook(home)
    with pytest.raises(NightshiftError, match="NIGHTSHIFT_NOTIFY"):
        book.add("json://127.0.0.1/a", "JSON")
    assert book.addresses() == []
    urls = ["json://127.0.0.1/a?to=x,y", "form://127.0.0.1/b", "xml://127.0.0.1/c"]
    monkeypatch.setenv("NIGHTSHIFT_NOTIFY", f"{urls[0]},{urls[1]}, {urls[2]}")
    assert [book.url_of(address) for address in book.addresses()] == urls


@pytest.mark.slow
def test_under_serve_a_notice_arrives_and_one_that_hangs_holds_up_no_task(
    stopped_app, home, phone, monkeypatch
):
    monkeypatch.setenv("NIGHTSHIFT_NOTIFY", phone.url)
    app = stopped_app.start()
    phone.answers.clear()
    first = app.run("env # private_code", agent="shell")
    [summary] = eventually(lambda: phone.notices)
    app.run("true", agent="shell")

    assert "private_code" not in summary and "NIGHTSHIFT_NOTIFY" not in first["answer"]
    phone.answers.set()
    eventually(lambda: len(phone.notices) == 2)
    phone.statuses = [403]
    assert "did not arrive" in cli("notify", "test", expect=1).stdout
    assert not files_with_the_secret(home)


@pytest.mark.slow
def test_a_question_the_summary_and_an_outage_are_told_with_titles_and_no_code(
    home, config, provider, folder, monkeypatch
):
    sent = []

    async def carry(urls, notice):
        sent.append(f"{notice.title}\n{notice.body}")
        return [Receipt("ok")]

    monkeypatch.setenv("NIGHTSHIFT_NOTIFY", "json://127.0.0.1/never-called")
    monkeypatch.setattr(notices, "carry", carry)

    async def night():
        async with running(home) as service:
            order = {"target": {"cwd": str(folder)}}
            await service.enqueue(order | {"prompt": "Ask @all\n@say Is it `secret_code()` or not?"})
            await soon(lambda: len(sent) == 2)
            provider.error_reply = ErrorReply(503)
            await service.enqueue(order | {"prompt": "Wait"})
            await soon(lambda: len(sent) == 3)

    asyncio.run(night())
    question, summary, outage = sent
    assert question == "Nightshift: a task has a question\nAsk @\u200ball"
    assert summary.startswith("Nightshift: 1 question") and summary.endswith("all (asks a question)")
    assert "deepseek has been busy or down since" in outage
