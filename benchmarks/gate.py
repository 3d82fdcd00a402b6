"""The time that the gate adds to a streamed request, and its memory over many."""

import json
import statistics
import time
from collections.abc import Iterator
from http.client import HTTPConnection
from urllib.parse import urlsplit

from benchmarks.scratch import memory_of, scratch_app, server
from benchmarks.table import Row, show
from tests.support.waiting import eventually

ROUNDS = 500


def conversation(size: int) -> bytes:
    turn = {"role": "user", "content": [{"type": "text", "text": '    print("a line of code")\n' * 60}]}
    turns = [turn] * (size // len(json.dumps(turn)))
    return json.dumps({"model": "deepseek-flash", "messages": turns, "tools": [{}], "stream": True}).encode()


class Client:
    def __init__(self, url: str, token: str) -> None:
        self._token = token
        self._connection, self._path = (
            HTTPConnection(urlsplit(url).netloc),
            urlsplit(url).path + "/v1/messages",
        )

    def ask(self, body: bytes) -> float:
        """Milliseconds to the end of the answer."""
        began = time.perf_counter()
        self._connection.request(
            "POST", self._path, body, {"x-api-key": self._token, "Content-Type": "application/json"}
        )
        response = self._connection.getresponse()
        assert b"message_stop" in response.read()
        return (time.perf_counter() - began) * 1000


def rows() -> Iterator[Row]:
    with (
        server("benchmarks.bare_servers") as provider,
        server("benchmarks.bare_servers", provider) as relay,
        scratch_app(provider) as (app, _),
    ):
        # A running task's token, so that every check and every write of a real night is in the figure.
        app.start().add('echo "$NIGHTSHIFT_TOKEN" > draft; mv draft token; sleep 3600', agent="shell")
        eventually((app.folder / "token").exists)
        token = (app.folder / "token").read_text().strip()
        clients = [Client(url, token) for url in (provider, relay, f"{app.url}/gate/deepseek/anthropic")]
        for name, size in (("50 KB", 50_000), ("1 MB", 1_000_000)):
            body = conversation(size)
            timings = [[client.ask(body) for client in clients] for _ in range(ROUNDS)]
            direct, bare, gate = map(statistics.median, zip(*timings, strict=True))
            yield Row(f"Time that the gate adds, {name}", gate - direct, bare - direct, "ms", target=3)

        body = conversation(50_000)
        before = memory_of(app)
        for _ in range(10_000):
            clients[2].ask(body)
        after = memory_of(app)
        priced = [{"priced": 10_000 + 2 * ROUNDS}]
        eventually(lambda: app.rows("SELECT count(cost) AS priced FROM request") == priced)
        yield Row("Memory after 10,000 requests, against before", after, before, "MiB", target=1.25)


if __name__ == "__main__":
    raise SystemExit(not show(rows()))
