"""What the journal says of a task's rollback."""

from sqlmodel import Session, col, select

from nightshift_desktop.contract.journal import Kind
from nightshift_desktop.store.tables import Entry


def was_partial(session: Session, task_id: str) -> bool:
    """Whether the task's last rollback left something. Older entries tell only of conflicts."""
    rollbacks = select(Entry).where(Entry.run_id == task_id, Entry.kind == Kind.ROLLBACK)
    last = session.exec(rollbacks.order_by(col(Entry.id).desc())).first()
    return last is not None and bool(last.data.get("partial", last.data["conflicts"]))
