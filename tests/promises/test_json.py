"""Calls every route of a real app, and holds each answer to its shape in shapes.toml."""

import json
import socket
import tomllib
import urllib.request
from pathlib import Path

from tests.support.app import cli, cli_json
from tests.support.config import KEY

SHAPES = tomllib.loads(Path(__file__).with_name("shapes.toml").read_text(encoding="utf-8"))
SCALARS = {"text": (str,), "number": (int, float), "flag": (bool,)}


def fields_of(shape):
    fields = dict(SHAPES[shape])
    base = fields.pop("like", None)
    return fields_of(base) | fields if base else fields


def fits(value, shape, place=""):
    """Returns the value."""
    place = place or shape
    if shape == "any" or (shape.endswith("?") and value is None):
        return value
    shape = shape.removesuffix("?")
    expected = SCALARS.get(shape, (list,) if shape.startswith("[") else (dict,))
    assert type(value) in expected, f"{place} must be {shape}, and is {value!r}"
    if shape.startswith(("[", "{")):
        for item in value if isinstance(value, list) else value.values():
            fits(item, shape[1:-1], f"{place}[]")
    elif shape not in SCALARS:
        for key, field in fields_of(shape).items():
            assert key in value, f"{place}.{key} is gone"
            fits(value[key], field, f"{place}.{key}")
    return value


def stream(app, route, body=None):
    url = f"{app.url}/api/nightshift/{route}"
    request = urllib.request.Request(url, body, {"Authorization": f"Bearer {app.token}"})
    return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=60)


def test_the_queue_the_gate_and_their_controls(app, config, folder):
    config.peak()
    fits(json.loads(app.home.server_file.read_bytes()), "Server")
    target = {"mode": "fresh", "cwd": str(folder)}
    with stream(app, "events") as events:
        task_id = fits(app.post("enqueue", prompt="one", target=target), "Enqueued")["taskId"]
        fits(next(json.loads(line[5:]) for line in events if line.startswith(b"data:")), "Event")
    for control in ("move", "pause", "resume", "cancel", "retry"):
        fits(app.post(f"task/{control}", taskId=task_id), "Controlled")
    for control in ("pause", "resume"):
        fits(app.post(f"task/{control}"), "QueueControlled")
    assert fits(app.get("tariff"), "Tariff")["prices"]
    fits(app.post("check", command="rm -rf ../elsewhere", cwd=str(folder)), "Verdict")
    fits(app.post("show"), "Shown")
    fits(app.request("task", id="zz")[1], "Error")
    with stream(app, "exec", b"") as lease:
        fits(json.loads(lease.readline()), "Lease")

    body = json.dumps({"model": "deepseek-flash", "messages": [{"role": "user", "content": "@say hi"}]})
    with socket.create_connection(("127.0.0.1", int(app.url.rpartition(":")[2]))) as client:
        client.sendall(
            "POST /gate/deepseek/openai/chat/completions HTTP/1.1\r\nHost: 127.0.0.1\r\n"
            f"Authorization: Bearer {KEY}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        held = app.held()
        assert fits(app.get("state"), "State")["queue"]
        assert fits(app.get("diag"), "Diagnosis")["decisions"]
        fits(app.post("task/cancel", taskId=held[0]["id"]), "HeldControlled")

    fits(cli_json("status"), "State")
    fits(cli_json("show", task_id), "ShownTask")
    fits(cli_json("tariff"), "Tariff")
    assert fits(cli_json("list"), "[Task]")
    urgent = fits(cli_json("add", "--agent", "shell", "exit 1", cwd=folder), "TaskInFull")["id"]
    fits(app.post("task/run-now", taskId=urgent), "Controlled")


def test_finished_work(app, folder):
    (folder / "old").touch()
    contract = {
        "intent": {"deliverables": ["made"]},
        "acceptance": [{"run": "echo checked"}],
        "forbidden": [{"pattern": "touch secret"}],
    }
    script = ("@bash touch secret", "@bash rm old", "@bash echo new > made", "@say done")
    task_id = fits(app.run(*script, contract=contract), "TaskInFull")["id"]

    brief = fits(app.get("brief", id=task_id), "Brief")
    assert all(brief[part] for part in ("acceptance", "deliverables", "refused", "changes", "snapshots"))
    assert fits(app.get("diff", id=task_id), "Diff")["changes"]
    assert fits(app.get("report"), "Report")["perTask"]
    assert fits(app.get("reports"), "Reports")["reports"]
    assert fits(app.get("state", all="true"), "State")["lastReport"]
    fits(fits(app.get("sessions"), "[Conversation]")[0], "TaskConversation")
    assert fits(app.post("rollback", id=task_id), "Plan")["steps"]
    fits(app.post("rollback", id=task_id, yes=True), "Plan")
    assert fits(app.get("brief", id=task_id), "Brief")["rolledBack"]

    failed = app.run("touch half; exit 1", agent="shell", ends="failed")
    fits(app.post("task/keep", taskId=failed["id"]), "Controlled")
    app.post("task/pause")
    fits(app.post("task/reply", taskId=task_id, text="@say again"), "Controlled")


def test_a_run_in_a_folder(app, folder):
    fits(cli_json("init", cwd=folder), "NewContract")
    assert fits(cli_json("preflight", cwd=folder), "OpenedRun")["findings"]
    cli("step", "--verify", "exit 1", "--", "touch made", cwd=folder, expect=1)
    assert fits(app.get("state", cwd=str(folder)), "State")["run"]
    assert fits(app.get("brief", cwd=str(folder)), "Brief")["undoneSteps"]
