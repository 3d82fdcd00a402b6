import json
import stat
import sys
import urllib.request

from tests.support.app import http


def test_who_may_call(app):
    url, allowed = f"{app.url}/api/nightshift/state", {"Authorization": f"Bearer {app.token}"}
    assert http(url, headers=allowed)[0] == 200
    assert http(url)[0] == http(url, headers={"Authorization": "Bearer é"})[0] == 401
    assert http(f"{app.url}/api/nightshift/events")[0] == 401
    for foreign in ({"Host": "127.0.0.1.attacker.invalid"}, {"Origin": "null"}):
        status, body = http(url, headers=allowed | foreign)
        assert (status, body["ok"], bool(body["error"])) == (403, False, True)
    assert sys.platform == "win32" or stat.S_IMODE(app.home.server_file.stat().st_mode) == 0o600


def test_status_codes(app, config, folder):
    config.peak()
    good = {"prompt": "x", "target": {"mode": "fresh", "cwd": str(folder)}}
    bad_orders = [
        b"{",
        b"[]",
        b"[" * 100_000,
        {},
        *(good | change for change in (
            {"prompt": " "}, {"prompt": 5}, {"prompt": "x" * 102_401}, {"prompt": "\ud800"},
            {"model": "\ud800"}, {"contract": {"budgt": {}}},
            {"agent": "nobody"}, {"provider": "nobody"}, {"priority": 10**30}, {"notBefore": "soon"},
            {"maxCost": -1}, {"forbid": ["("]}, {"forbid": ["\ud800"]}, {"misspelt": 1},
            {"target": {"mode": "sideways"}}, {"target": {"mode": "continue"}},
            {"target": {"mode": "fresh", "cwd": "relative"}}, {"target": {"mode": "fresh", "cwd": "/a\0b"}},
        )),
    ]  # fmt: skip
    assert [app.request("enqueue", order)[0] for order in bad_orders] == [400] * len(bad_orders)
    assert app.request("enqueue", good | {"prompt": "x" * 1024**2})[0] == 413
    assert app.get("state")["queue"] == []

    task_id = app.add("x" * 102_400)
    assert app.request("task/retry", {"taskId": task_id})[0] == 409
    assert app.request("task/cancel", {})[0] == 400
    for route in ("task", "brief"):
        assert [app.request(route, id=missing)[0] for missing in ("zz", "%", "' OR 1=1")] == [404] * 3
    assert (app.request("report")[0], app.request("report", date="x")[0]) == (404, 400)
    assert app.request("nowhere")[0] == 404


def test_the_shapes_that_scripts_depend_on(app, folder):
    task = app.run("true", agent="shell")
    report = app.get("report")
    shapes = [
        (
            task,
            "id prompt target status reason sessionId answer createdAt attempts continuations nextRetryAt",
        ),
        (task, "lastError tokens cost savedVsPeak currency"),
        (app.get("state"), "now window nextTransitionAt running queue history held lastReport"),
        (
            app.get("tariff", at="2026-12-25T10:00:00+08:00"),
            "window reason nextTransitionAt tariff matchedBy prices",
        ),
        (
            report,
            "date generatedAt tokens cost savedVsPeak currency otherCurrencies unpricedRequests perTask",
        ),
        (report["tasks"], "total done failed blocked cancelled retried"),
        (report["outside"], "requests tokens cost savedVsPeak"),
        (app.post("check", command="ls", cwd=str(folder)), "decision level reason paths"),
        (task["preflight"], "decision findings coverage"),
        (app.get("brief", id=task["id"]), "acceptance refused counts changes budget coverage snapshots"),
    ]
    assert [set(names.split()) - set(shape) for shape, names in shapes] == [set()] * len(shapes)


def test_events_tell_of_a_change(app, config):
    config.peak()
    request = urllib.request.Request(
        f"{app.url}/api/nightshift/events", None, {"Authorization": f"Bearer {app.token}"}
    )
    with urllib.request.urlopen(request, timeout=60) as stream:
        task_id = app.add("x")
        events = (json.loads(line[5:]) for line in stream if line.startswith(b"data:"))
        assert {"type": "task", "id": task_id} in events
