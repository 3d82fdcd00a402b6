import json
import socket
import sys
import time

import pytest

from tests.support.app import cli, cli_json, http
from tests.support.checks import assert_ledger_equals_log
from tests.support.config import KEY
from tests.support.waiting import eventually


def client_errors():
    import anthropic
    import openai

    return openai.APIError, anthropic.APIError


def raw_request(app, prompt="@say hi", stream=True):
    body = json.dumps(
        {"model": "deepseek-flash", "stream": stream, "messages": [{"role": "user", "content": prompt}]}
    )
    connection = socket.create_connection(("127.0.0.1", int(app.url.rpartition(":")[2])), timeout=60)
    connection.sendall(
        f"POST /gate/deepseek/openai/chat/completions HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n"
        f"Authorization: Bearer {KEY}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
    )
    return connection


def everything_from(connection):
    with connection, connection.makefile("rb") as reply:
        return reply.read().decode()


def held_past_the_first_keep_alive(app, count):
    held = app.held(count)
    eventually(lambda: time.time() - max(one["since"] for one in held) / 1000 > 1.5)
    return held


@pytest.mark.slow
def test_every_wire_is_metered_streamed_or_not_and_kept_apart(app, clients, provider):
    assert [ask("@say 你好", stream) for ask in clients for stream in (True, False)] == ["你好"] * 6
    eventually(lambda: all(row["ended_at"] for row in app.ledger()))
    assert_ledger_equals_log(app, provider)
    report = app.get("report")
    assert (report["cost"], report["tasks"]["total"]) == (0, 0)
    assert [report["outside"][key] for key in ("requests", "cost", "savedVsPeak")] == [6, 0.1188, 0]


@pytest.mark.slow
def test_held_requests_leave_at_the_boundary_and_count_as_savings(app, clients, config, provider, pool):
    config.peak()
    answers = [pool.submit(ask, "@say hi", stream) for ask in clients for stream in (True, False)]
    held_past_the_first_keep_alive(app, 6)
    boundary = config.peak(ends_in_s=3)
    assert [answer.result(60) for answer in answers] == ["hi"] * 6
    assert min(seen.at for seen in provider.log) >= boundary
    eventually(lambda: app.get("report")["outside"]["savedVsPeak"] == 0.1188)
    assert {one["decision"] for one in app.get("diag")["decisions"]} == {"hold", "send"}


@pytest.mark.slow
def test_after_keep_alives_a_provider_error_arrives_in_the_stream(app, clients, config, pool):
    config.peak()
    answers = [pool.submit(ask, "@fail 402 9\n@say never") for ask in clients]
    streamed, silent = raw_request(app), raw_request(app, "@fail 402 9\n@say never", stream=False)
    held_past_the_first_keep_alive(app, 5)
    config.off_peak()
    for answer in answers:
        with pytest.raises(client_errors(), match="Insufficient Balance"):
            answer.result(60)
    assert ": keep-alive" in everything_from(streamed)
    assert everything_from(silent).startswith("HTTP/1.1 402")


@pytest.mark.slow
def test_the_other_policies_and_the_margin(app, clients, config, provider):
    ask = clients[0]
    boundary = config.peak(starts_in_s=600)
    config.set("gate.margin_s", 900)
    for key, value in (("gate.max_hold_s", 0.5), ("gate.at_peak", "error")):
        config.set(key, value)
        with pytest.raises(client_errors(), match=time.strftime("%H:%M:%S", time.localtime(boundary))):
            ask("@say never")
    assert provider.log == []
    config.peak()
    config.set("gate.at_peak", "pass")
    assert ask("@say hi") == "hi"
    eventually(lambda: app.get("report")["outside"]["cost"] == 0.0396)


def test_a_provider_with_no_peak_is_never_held_and_its_cost_is_unknown(app, config, provider):
    config.peak()
    config.set("providers.local.openai_url", provider.url)
    body = {"model": "deepseek-flash", "messages": [{"role": "user", "content": "@say hi"}]}
    assert http(f"{app.url}/gate/local/openai/chat/completions", body, {"x-api-key": KEY})[0] == 200
    outside = eventually(lambda: app.get("report")["outside"])
    assert (outside["cost"], outside["unpricedRequests"], outside["tokens"]["output"]) == (None, 1, 2000)


def test_by_hand_one_client_is_released_for_the_rest_of_the_peak_and_another_rejected(
    app, clients, config, pool
):
    config.peak()
    first = pool.submit(clients[0], "@say hi")
    [held] = app.held()
    assert held["id"] in cli("status").stdout
    cli("resume", held["id"][:5])
    assert (first.result(60), clients[0]("@say again")) == ("hi", "again")

    other = pool.submit(clients[2], "@say never")
    app.control("cancel", app.held()[0]["id"])
    with pytest.raises(client_errors(), match="rejected"):
        other.result(60)


@pytest.mark.slow
def test_off_peak_lifts_neither_a_pause_by_hand_nor_a_hold_without_auto_resume(
    app, clients, config, provider, pool
):
    config.peak()
    config.set("gate.auto_resume", False)
    answers = [pool.submit(ask, "@say hi") for ask in clients[:2]]
    paused = app.control("pause", app.held(2)[0]["id"])
    config.off_peak()
    assert clients[2]("@say new") == "new"
    assert len(held_past_the_first_keep_alive(app, 2)) == 2
    app.control("resume")
    assert [one["id"] for one in app.held(1)] == [paused["id"]]
    app.control("resume", paused["id"])
    assert [answer.result(60) for answer in answers] == ["hi", "hi"]


@pytest.mark.slow
def test_200_held_requests_are_released_or_dropped_and_quitting_answers_the_rest(app, config, provider):
    config.peak()
    connections = [raw_request(app, f"@say n{number}.", stream=number % 4 < 2) for number in range(200)]
    held_past_the_first_keep_alive(app, 200)
    for connection in connections[1::2]:
        connection.close()
    app.held(100)
    config.off_peak()
    for number in range(0, 200, 2):
        assert f"n{number}." in everything_from(connections[number])
    assert sorted(seen.step for seen in provider.log) == sorted(
        f"say n{number}." for number in range(0, 200, 2)
    )

    config.peak()
    connections = [raw_request(app, stream=number % 2 == 0) for number in range(200)]
    held_past_the_first_keep_alive(app, 200)
    assert app.stop() == 0
    assert all("quitting" in everything_from(connection) for connection in connections)
    assert_ledger_equals_log(app, provider)


def test_a_cut_stream_stays_cut_and_a_hang_up_is_still_metered(app, clients, provider):
    for ask in clients:
        with pytest.raises(Exception, match=r"(?i)incomplete|connection"):
            ask("@drop 9\n@say never")
    connection = raw_request(app, "@slow 1\n@say unheard")
    eventually(lambda: len(provider.log) == 4)
    connection.close()
    eventually(lambda: all(row["ended_at"] for row in app.ledger()))
    assert [row["cost"] for row in app.ledger()] == [None, None, None, 19_800_000_000]


@pytest.mark.slow
def test_exec_lends_a_token_and_never_the_key(app):
    script = (
        "import os, anthropic, sys;"
        "print(anthropic.Anthropic().messages.create(model='deepseek-flash', max_tokens=9,"
        " messages=[{'role': 'user', 'content': '@say hi'}]).content[0].text, dict(os.environ)); sys.exit(7)"
    )
    printed = cli("exec", "--", sys.executable, "-c", script, expect=7).stdout
    assert printed.startswith("hi ")
    assert KEY not in printed
    assert cli_json("report")["outside"]["requests"] == 1
    assert "cannot be started" in cli("exec", "no-such-program", expect=2).stderr


def test_an_outside_clients_held_request_does_not_pause_a_task_that_is_starting(app, config):
    config.peak()
    with raw_request(app):
        app.held()
        task_id = app.add("@say hi", contract={"checks": [{"run": "sleep 1"}]})
        app.control("run-now", task_id)
        assert len(app.until(task_id, lambda task: task["status"] != "running")["runs"]) == 1
        assert app.task(task_id)["status"] == "done"
