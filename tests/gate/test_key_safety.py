"""Every server here is one that the test itself set up on loopback."""

import gzip
import json
import threading
import urllib.request
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support.app import http
from tests.support.config import KEY
from tests.support.waiting import eventually

BODY = {"model": "deepseek-flash", "messages": [{"role": "user", "content": "@say hi"}]}


@contextmanager
def leased_token(app):
    request = urllib.request.Request(
        f"{app.url}/api/nightshift/exec", b"", {"Authorization": f"Bearer {app.token}"}
    )
    with urllib.request.urlopen(request, timeout=60) as lease:
        yield json.loads(lease.readline())["token"]


def ask(app, token, provider="deepseek", path="chat/completions", **headers):
    headers |= {"Authorization": f"Bearer {token}"} if token else {}
    return http(f"{app.url}/gate/{provider}/openai/{path}", BODY, headers)


@pytest.fixture
def odd_provider(config):
    """Answers with whatever `reply` is set to."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            status, headers, body = server.reply
            self.send_response(status)
            for name, value in {**headers, "Content-Length": str(len(body))}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        config.set("providers.deepseek.openai_url", f"http://127.0.0.1:{server.server_port}")
        yield server
        server.shutdown()


def test_only_a_live_token_for_this_provider_from_this_computer_gets_the_key(app, config, provider):
    config.set("providers.other.openai_url", provider.url)
    with leased_token(app) as token:
        assert ask(app, token, Host="attacker.invalid")[0] == 403
        assert ask(app, token, Origin="http://127.0.0.1")[0] == 403
        assert ask(app, token, provider="other")[0] == 403
        assert ask(app, token, path="%2e%2e/elsewhere")[0] == 400
        assert http(f"{app.url}/api/nightshift/state", headers={"Authorization": f"Bearer {token}"})[0] == 401
        assert http(f"{app.url}/guard/before", {}, {"Authorization": f"Bearer {token}"})[0] == 401
        assert provider.log == []
        assert ask(app, token)[0] == 200
    assert "expired" in eventually(lambda: ask(app, token)[1].get("error"))["message"]
    for not_a_grant in (None, app.token):
        assert ask(app, not_a_grant)[1]["error"]["message"] == "Authentication fails"


def test_a_redirect_is_not_followed_and_an_echo_of_the_key_is_not_passed_on(odd_provider, app, provider):
    with leased_token(app) as token:
        odd_provider.reply = (307, {"Location": f"{provider.url}/chat/completions"}, b"")
        status, refusal = ask(app, token)
        assert (status, provider.log) == (502, [])
        assert "redirects" in refusal["error"]["message"]

        odd_provider.reply = (401, {}, json.dumps({"error": {"message": f"Bad key {KEY}"}}).encode())
        assert ask(app, token) == (401, {"error": {"message": "Bad key [key]"}})


def test_a_compressed_stream_reaches_the_client_byte_for_byte(odd_provider, app):
    chunk = {"choices": [{"finish_reason": "stop"}], "usage": {"prompt_tokens": 7, "completion_tokens": 5}}
    packed = gzip.compress(f": keep-alive\n\ndata: {json.dumps(chunk)}\n\ndata: [DONE]\n\n".encode())
    odd_provider.reply = (
        200,
        {"Content-Type": "text/event-stream", "Content-Encoding": "gzip", "X-Id": "9"},
        packed,
    )
    url = f"{app.url}/gate/deepseek/openai/chat/completions"
    request = urllib.request.Request(url, json.dumps(BODY).encode(), {"Accept-Encoding": "gzip"})
    with urllib.request.urlopen(request, timeout=60) as reply:
        assert (reply.read(), reply.headers["X-Id"]) == (packed, "9")
    eventually(lambda: [(row["uncached_input"], row["output"]) for row in app.ledger()] == [(7, 5)])


def test_replies_with_no_usage_do_not_run_on_under_a_budget(odd_provider, app, folder):
    odd_provider.reply = (200, {"Content-Type": "application/json"}, b"{}")
    task_id = app.add('echo "$NIGHTSHIFT_TOKEN" > t; mv t token; sleep 600', agent="shell", maxCost=5)
    eventually((folder / "token").exists)
    statuses = [ask(app, (folder / "token").read_text().strip())[0] for _ in range(4)]
    task = app.until(task_id, "blocked")
    assert (statuses, task["reasonCode"]) == ([200, 200, 200, 401], "budget_blind")
    assert "no budget counts: 3" in task["warnings"][0]
