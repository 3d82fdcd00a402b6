"""What a request and its reply really were. The providers' messages here are model-written."""

import asyncio
import json
from datetime import datetime

import pytest
from aiohttp import web

from nightshift_desktop.demo.provider import ErrorReply
from nightshift_desktop.demo.wires import BY_PATH_END, USAGE, Said
from nightshift_desktop.gate.calls import Grant
from nightshift_desktop.gate.probe import Probe
from nightshift_desktop.providers.refusals import seconds_to_wait
from nightshift_desktop.tasks.outcomes import failure_in
from tests.gate.bare import JSON, Notebook, answering, ask_through_gate, bare_gate, chat, serving

STREAM = "text/event-stream"
PORTAL = "<!DOCTYPE html><html><head><title>Hotel Wi-Fi &amp; Spa</title></head></html>"
NOW = datetime.fromisoformat("2026-12-26T00:00:00Z").timestamp()


def met(status, body, path="chat/completions", **headers):
    async def scene():
        async with serving(answering(status, body, **headers)) as port:
            return await ask_through_gate(f"http://127.0.0.1:{port}", path)

    return asyncio.run(scene())


def trouble(status, body, **headers):
    answer, _ = met(status, body, **headers)[2].ends[0]
    return failure_in(answer)


def error(message, **more):
    return json.dumps({"error": {"message": message, **more}})


def failed_response(code):
    response = {"status": "failed", "error": {"code": code, "message": "Not now"}}
    return f"data: {json.dumps({'type': 'response.failed', 'response': response})}\n\n"


@pytest.mark.parametrize("wire", BY_PATH_END.values())
@pytest.mark.parametrize(
    ("said", "outcome"),
    [
        (Said("m", "Hello", None, False), None),
        (Said("m", "<think>hm</think>Hello", None, False), None),
        (Said("m", 'the "content": "is" a "text": "decoy"', None, False, thinks=True), "no_answer"),
        (Said("m", "<think>hm</think>\n", None, False), "no_answer"),
        (Said("m", " \n", None, False), "no_answer"),
        (Said("m", "hm", None, True, thinks=True), "cut_short"),
        (Said("m", "Hel", None, False, aborted=True), "provider_busy"),
    ],
)
def test_only_words_or_a_tool_call_are_an_answer_and_all_are_billed(wire, said, outcome):
    whole, events = wire(said)
    for body, kind in ((json.dumps(whole), JSON), ("".join(events), STREAM), ("".join(events), "text/plain")):
        status, passed_on, policy = met(200, body, Content_Type=kind)
        answer, tokens = policy.ends[0]
        found = failure_in(answer)
        assert (found and found.outcome, tokens, answer.model) == (outcome, USAGE, "m")
        assert (status, passed_on) == (200, body)


@pytest.mark.parametrize("wire", BY_PATH_END)
def test_a_tool_call_with_no_words_is_an_answer(wire):
    whole, events = BY_PATH_END[wire](Said("m", "", ("bash", "{}"), False))
    assert trouble(200, json.dumps(whole)) is None
    assert trouble(200, "".join(events), Content_Type=STREAM) is None


@pytest.mark.parametrize(
    ("status", "body", "kind", "outcome", "words"),
    [
        (200, "\n\n\n", JSON, "provider_busy", "empty"),
        (200, "", JSON, "provider_busy", "empty"),
        (200, ": keep-alive\n\n", STREAM, "provider_busy", "empty"),
        (200, "data: [DONE]\n\n", STREAM, "provider_busy", "not a model's answer"),
        (200, '{"code": 500, "msg": "oops"}', JSON, "provider_busy", "oops"),
        (200, "OK", "text/plain", "provider_busy", "not a model's answer"),
        (200, PORTAL, "text/html", "unreachable", "Hotel Wi-Fi & Spa"),
        (200, PORTAL, JSON, "unreachable", "web page"),
        (403, PORTAL, "text/html", "unreachable", "web page"),
        (511, PORTAL, "text/html", "unreachable", "web page"),
        (502, PORTAL, "text/html", "provider_busy", "web page"),
        (200, f"data: {error('Overloaded')}\n\n", STREAM, "stream_broken", "Overloaded"),
        (200, error("Usage limit reached"), JSON, "out_of_quota", "Usage limit"),
        (429, error("Rate limit"), JSON, "provider_busy", "Rate limit"),
        (429, error("No", code="insufficient_quota"), JSON, "out_of_quota", "429"),
        (429, error("余额不足或无可用资源包"), JSON, "out_of_quota", "余额不足"),
        (403, error("You've reached your usage limit for this billing cycle"), JSON, "out_of_quota", "403"),
        (403, error("Key limit exceeded (total limit)"), JSON, "out_of_quota", "Key limit"),
        (403, error("Budget limit exceeded"), JSON, "out_of_quota", "Budget limit"),
        (429, error("Quota exceeded. See /error-code#token-limit"), JSON, "provider_busy", "429"),
        (200, failed_response("insufficient_quota"), STREAM, "out_of_quota", "Not now"),
        (200, failed_response("server_error"), STREAM, "provider_busy", "Not now"),
        (403, error("Forbidden"), JSON, "key_refused", "403"),
        (402, error("Insufficient Balance"), JSON, "no_balance", "402"),
        (400, error("Your credit balance is too low to access the API"), JSON, "no_balance", "400"),
        (400, error("Unknown tool: check_quota"), JSON, "request_rejected", "400"),
    ],
)
def test_what_is_not_an_answer_is_named(status, body, kind, outcome, words):
    found = trouble(status, body, Content_Type=kind)
    assert found.outcome == outcome
    assert words in found.detail


def test_a_client_is_not_told_that_a_web_page_is_a_success():
    status, body, _ = met(200, PORTAL, Content_Type="text/html")
    assert (status, "sign in" in body) == (502, True)
    mislabelled = json.dumps(BY_PATH_END["completions"](Said("m", "Hello", None, False))[0])
    assert met(200, mislabelled, Content_Type="text/html")[:2] == (200, mislabelled)


def test_a_portals_redirect_is_waited_out_and_its_credentials_are_dropped():
    found = trouble(302, "", Location="http://me:hunter22@portal.test/login?token=abc")
    assert found.outcome == "unreachable"
    assert "to http://portal.test/login. " in found.detail


@pytest.mark.parametrize(
    ("retry_after", "body", "seconds"),
    [
        ("90", "", 90),
        ("Sat, 26 Dec 2026 01:00:00 GMT", "", 3600),
        ("", error("", resets_at=NOW + 500), 500),
        ("", error("", resets_at=(NOW + 500) * 1000), 500),
        ("", error("", resets_at="2026-12-26T02:00:00+01:00"), 3600),
        ("5", error("", resets_in_seconds=700), 700),
        ("", error("", retryDelay="37s"), 37),
        ("", "Your limit will reset at 2026-12-26 09:00:00", 3600),
        ("", "您的限额将在 2026-12-26 08:30:00 重置。", 1800),
        ("", "It resets at 2026-12-26 10:00:00 (UTC+9)", 3600),
        ("", "You will regain access on 2026-12-27 at 00:00 UTC.", 86_400),
        ("", "Please try again in 1h2m3.5s.", 3723.5),
        ("", "Try again in 20 minutes", 1200),
        ("", "Try again in 1 hour and 30 minutes", 5400),
        ("", "Try again in 500 milliseconds", 0.5),
        ("", "Try again in 2 months", 0),
        ("", error("", metadata={"headers": {"X-RateLimit-Reset": f"{(NOW + 500) * 1000:.0f}"}}), 500),
        ("", "Logged at 2026-12-27 00:00:00", 0),
        ("", "It was reset at 2026-12-25 09:00:00", 0),
        ("nan", error("", resets_at=None), 0),
        ("inf", "resets at 2026-13-45 99:99", 0),
    ],
)
def test_reset_times(retry_after, body, seconds):
    assert seconds_to_wait({"Retry-After": retry_after}, body, NOW) == seconds


def test_uploads_are_free_and_other_posts_are_of_unknown_cost():
    for path in ("v1/files", "v1/uploads/u1/parts", "v1/messages/count_tokens", "v1/responses/r1/cancel"):
        status, _, policy = met(200, '{"id": "1"}', path)
        assert (status, policy.sent) == (200, [])
    for path in ("v1/tools/search", "v1/images/generations", "v1/messages/batches"):
        ((answer, tokens),) = met(200, '{"id": "1"}', path)[2].ends
        assert (failure_in(answer), tokens) == (None, None)


def test_a_key_stays_with_the_server_that_it_was_read_for():
    async def scene():
        keys = []

        async def note(request):
            keys.append((request.url.port, request.headers["x-api-key"]))
            return web.json_response({})

        async with serving(note) as old, serving(note) as new:
            policy = Notebook(f"http://127.0.0.1:{old}")
            async with bare_gate(policy) as (gate, client):
                early = Grant("test", "old key", "a task")
                gate.issue(early)
                slow = Grant("test", "old key", "a task", urls=policy.provider("test").urls)
                policy.url = f"http://127.0.0.1:{new}"
                late = Grant("test", "new key", "a task")
                gate.issue(slow)
                gate.issue(late)
                for grant in (early, slow, late):
                    await client.post("chat/completions", json=chat(), headers={"x-api-key": grant.token})
        assert keys == [(old, "old key"), (old, "old key"), (new, "new key")]

    asyncio.run(scene())


@pytest.mark.parametrize("trouble", [ErrorReply(503), ErrorReply(200, "\n\n"), ErrorReply(200, PORTAL)])
def test_a_failure_that_gets_a_second_chance_never_reaches_the_client(provider, trouble):
    class Patient(Notebook):
        def decide(self, call):
            call.second_chance = mend
            return super().decide(call)

    async def mend(_):
        provider.error_reply = None
        return True

    async def scene():
        policy = Patient(provider.url)
        async with bare_gate(policy) as (_, client):
            reply = await client.post("chat/completions", json=chat(), headers={"x-api-key": provider.key})
            assert (await reply.json())["choices"][0]["message"]["content"] == "hello"
        assert len(policy.ends) == len(provider.log) == 2

    provider.error_reply = trouble
    asyncio.run(scene())


@pytest.mark.parametrize(
    ("wire", "path"),
    [("anthropic", "/v1/messages"), ("openai", "/chat/completions"), ("openai", "/responses")],
)
def test_a_probe_asks_the_providers_own_model_and_is_recorded(provider, wire, path):
    async def scene():
        policy = Notebook(provider.url)
        async with bare_gate(policy) as (gate, _):
            answer = await gate.try_provider(
                policy.provider("test"), provider.key, Probe(wire, path, "broken-model", True)
            )
        assert (failure_in(answer), policy.ends) == (None, [(answer, USAGE)])

    asyncio.run(scene())
    assert [(seen.path, seen.model) for seen in provider.log] == [(path, "deepseek-flash")]
