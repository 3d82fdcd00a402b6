"""A server that behaves as OpenAI's docs describe, and a task whose token the test itself uses."""

import json
import sys
import threading
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support.waiting import eventually

USAGE = {"prompt_tokens": 10_000, "completion_tokens": 1_000, "total_tokens": 11_000}
LENDS_ITS_TOKEN = """
import os, pathlib, time
pathlib.Path("token.part").write_text(os.environ["OPENAI_API_KEY"])
os.rename("token.part", "token")
while not os.path.exists("finish"):
    time.sleep(0.05)
"""


class Strict(BaseHTTPRequestHandler):
    """It gives a stream's usage only when asked, and names the tier that served."""

    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.asked.append(asked)
        if unknown := self.server.unknown_fields & set(asked):
            return self._refuse(400, f"Unrecognized request argument supplied: {unknown.pop()}")
        if asked.get("service_tier") == "flex" and self.server.full_for > 0:
            self.server.full_for -= 1
            return self._refuse(429, "Resource Unavailable")
        about = {"model": asked["model"], "service_tier": self.server.tier or asked.get("service_tier")}
        choice = {"index": 0, "finish_reason": "stop"}
        if not asked.get("stream"):
            reply = about | {"choices": [choice | {"message": {"content": "Hello"}}], "usage": USAGE}
            return self._send(200, "application/json", json.dumps(reply))
        chunks = [about | {"choices": [choice | {"delta": {"content": "Hello"}}]}]
        if asked.get("stream_options", {}).get("include_usage"):
            chunks.append(about | {"choices": [], "usage": USAGE})
        events = [*map(json.dumps, chunks), "[DONE]"]
        return self._send(200, "text/event-stream", "".join(f"data: {event}\n\n" for event in events))

    def _refuse(self, status, message):
        self._send(status, "application/json", json.dumps({"error": {"message": message}}))

    def _send(self, status, kind, body):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def strict():
    with ThreadingHTTPServer(("127.0.0.1", 0), Strict) as server:
        server.asked = []
        server.unknown_fields = set()
        server.full_for = 0
        server.tier = None
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()


class LentTask:
    """A running shell task. The test sends the requests that its script would."""

    def __init__(self, app, provider, **options):
        self._app = app
        self._provider = provider
        (app.folder / "lend.py").write_text(LENDS_ITS_TOKEN)
        self.id = app.add(f'"{sys.executable}" lend.py', agent="shell", provider=provider, **options)
        eventually((app.folder / "token").exists)
        self.token = (app.folder / "token").read_text()

    def post(self, path, body, token=None):
        """The status and the text."""
        connection = HTTPConnection(self._app.url.removeprefix("http://"), timeout=120)
        headers = {"Authorization": f"Bearer {token or self.token}", "Content-Type": "application/json"}
        connection.request("POST", f"/gate/{self._provider}/{path}", json.dumps(body), headers)
        reply = connection.getresponse()
        return reply.status, reply.read().decode()

    def chat(self, model, token=None, **fields):
        body = {"model": model, "messages": [{"role": "user", "content": "Hi"}], **fields}
        return self.post("openai/chat/completions", body, token)

    def finish(self, ends="done"):
        (self._app.folder / "finish").touch()
        return self._app.until(self.id, ends)


@pytest.fixture
def lent_task(app):
    return lambda provider, **options: LentTask(app, provider, **options)
