"""Activity as steps."""

from nightshift_desktop.ui.window.task.steps import StepList


def step(at, kind="command", **fields):
    plain = {"text": f"echo {at}", "state": "ok", "exitCode": 0, "output": "printed", "items": []}
    return plain | {"at": at, "kind": kind} | fields


def test_a_real_agents_commands_and_refusals_are_steps_with_their_output_folded(desk, folder):
    script = [
        "@bash echo '<b>oops</b>'; exit 3",
        "@bash git push --force origin main",
        "@bash until [ -e go ]; do sleep 0.1; done",
        "@say Finished.",
    ]
    task_id = desk.add("\n".join(script), agent="dsh")
    desk.until(lambda: "until" in (desk.task(task_id)["currentStep"] or ""))
    desk.window.show_task(task_id)
    rows = desk.page.view.activity.steps.rows
    desk.until(lambda: len(rows) == 3)
    failed, refused, waiting = rows.values()
    assert [row.line.remark for row in (failed, refused, waiting)] == ["exit code 3", "refused", "running"]
    assert failed.inside is None
    failed.line.click()
    assert "<b>oops</b>" in failed.inside.toPlainText()
    (folder / "go").touch()
    desk.until(lambda: waiting.line.remark == "exit code 0")
    assert failed.inside.isVisible()


def test_only_the_latest_steps_are_built_and_the_latest_plan_is_open(qtbot):
    items = [{"text": "Read", "status": "completed"}, {"text": "Mend", "status": "in_progress"}]
    plans = [step(at, "plan", items=items, output="", exitCode=None) for at in (2000, 2001)]
    steps = StepList()
    qtbot.addWidget(steps)
    steps.show_steps([*map(step, range(2000)), *plans])
    *_, earlier, latest = steps.rows.values()
    assert len(steps.rows) < 100
    assert earlier.inside is None
    assert (latest.line.remark, latest.inside.toPlainText()) == ("1 of 2 done", "✓ Read\n▸ Mend")
    assert latest.line.text() == "The plan"
