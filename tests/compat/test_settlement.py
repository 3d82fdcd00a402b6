"""0.1.0's `claim` and `Settlement`, through random histories of controls and endings."""

import asyncio
import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from nightshift_desktop.engine.service import Service
from nightshift_desktop.engine.settlement import Settlement, claim
from nightshift_desktop.errors import WrongState
from nightshift_desktop.home import Home
from nightshift_desktop.tasks.outcomes import Ending, Outcome

STOPPED = {"blocked", "failed", "cancelled", "done"}
MOVES = {
    "cancel": dict.fromkeys(("queued", "running", "paused", "blocked"), "cancelled"),
    "retry": dict.fromkeys(STOPPED, "queued"),
    "pause": {"queued": "paused", "paused": "paused", "running": "running"},
    "keep": {status: status for status in STOPPED},
}
events = st.sampled_from([*MOVES, "resume", "claim", "claim", "claim"]) | st.sampled_from(Outcome)


async def play(service, history):
    core, attempt_id, paused_by_hand = service.core, None, False
    task_id = (await service.enqueue({"prompt": "x"}))["id"]
    for event in history:
        before = core.task(task_id)
        if isinstance(event, Outcome):
            if attempt_id:
                after = Settlement(core, task_id, attempt_id, Ending(event)).commit()
                attempt_id = None
                # What the user decided meanwhile stands.
                assert after.status != "running" and before.status in ("running", after.status)
        elif event == "claim":
            if attempt_id is None and (claimed := claim(core, task_id)):
                attempt_id = claimed[1]
                assert (before.status, claim(core, task_id)) == ("queued", None)
        else:
            try:
                status = (await getattr(service, event)(task_id))["status"]
            except WrongState:
                assert before.status not in MOVES.get(event, {"paused"})
                assert core.task(task_id) == before
            else:
                assert status == MOVES.get(event, {"paused": "queued", "running": "running"})[before.status]
                paused_by_hand = event == "pause"
        task = core.task(task_id)
        paused_by_hand &= task.status not in STOPPED
        assert not (paused_by_hand and task.status == "queued")
        assert (task.ended_at is not None) == (task.status in STOPPED)
        assert task.retries <= core.settings.queue.max_retries


@settings(max_examples=40)
@given(st.lists(events, min_size=20, max_size=60))
def test_claim_and_settlement_still_move_a_task(history):
    with tempfile.TemporaryDirectory() as scratch:
        service = Service(Home(Path(scratch)))
        asyncio.run(play(service, history))
        service.core.database.close()
