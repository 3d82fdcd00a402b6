"""A real llama.cpp server as the local preset. The ledger is checked against the server's own counters."""

import os
import re
import shutil
import socket
import subprocess
from contextlib import suppress
from http.client import HTTPConnection
from pathlib import Path

import pytest

from tests.support.app import cli_json
from tests.support.platforms import needs_tool
from tests.support.tiny_model import write_model
from tests.support.waiting import eventually

TOOLS = Path(__file__).parents[2] / ".tools" / "llama" / "bin"
SERVER = shutil.which("llama-server", path=os.pathsep.join([str(TOOLS), os.environ["PATH"]]))
QUESTION = [{"role": "user", "content": "What shall I sow in March?"}]
WIRES = {
    "openai/chat/completions": lambda limit: {"messages": QUESTION, "max_tokens": limit},
    "openai/responses": lambda limit: {"input": QUESTION, "max_output_tokens": limit},
    "anthropic/v1/messages": lambda limit: {"messages": QUESTION, "max_tokens": limit},
}


def counters(address):
    """The tokens that the server has read and written so far. None until it is ready."""
    with suppress(OSError):
        connection = HTTPConnection(address)
        connection.request("GET", "/metrics")
        found = dict(re.findall(r"^llamacpp:(\w+) (\S+)", connection.getresponse().read().decode(), re.M))
        if found:
            return int(found["prompt_tokens_total"]), int(found["tokens_predicted_total"])
    return None


@pytest.fixture
def llama(tmp_path):
    write_model(tmp_path / "tiny.gguf")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = f"--model tiny.gguf --port {port} --threads 1 --parallel 1 --metrics --chat-template chatml"
    with subprocess.Popen([SERVER, *options.split()], cwd=tmp_path) as server:
        try:
            eventually(lambda: server.poll() is not None or counters(f"127.0.0.1:{port}"))
            assert server.poll() is None
            yield f"127.0.0.1:{port}"
        finally:
            server.kill()


@pytest.mark.slow
@needs_tool("llama-server", SERVER)
def test_it_is_metered_to_the_token_on_every_wire_streamed_or_not(llama, app, lent_task):
    added = cli_json("provider", "add", "local", "--url", llama)
    assert added["model"] == "tiny.gguf"
    task = lent_task("local")
    counted = []
    for path, question in WIRES.items():
        for stream in (False, True):
            before = counters(llama)
            limit = 20 + len(counted)
            status, reply = task.post(path, {"model": added["model"], "stream": stream, **question(limit)})
            assert (status, "ok" in reply) == (200, True), reply
            if stream and "chat" in path:
                assert '"usage"' not in reply
            after = counters(llama)
            counted.append((after[0] - before[0], after[1] - before[1]))
            assert counted[-1][1] == limit

    assert task.finish()["cost"] == 0
    rows = app.ledger()
    assert [(row["uncached_input"], row["output"]) for row in rows] == counted
    # The first request read the whole prompt, and the others found most of it in the cache.
    assert {row["uncached_input"] + row["cache_read"] for row in rows} == {counted[0][0]}
    assert all(row["cache_read"] for row in rows[1:])
