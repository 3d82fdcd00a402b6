"""A task's next message, and its five flags, become one value."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"

_FLAGS = {
    "sent": "message_sent",
    "answered": "message_answered",
    "rollback_untold": "rollback_untold",
    "terms_untold": "terms_untold",
}
_ROLLED_BACK = "Your earlier changes were rolled back, so the folder is as it was before you began.\n\n"


def upgrade() -> None:
    connection = op.get_bind()
    columns = ["message_kind", *_FLAGS.values()]
    rows = connection.execute(sa.text(f"SELECT id, message, {', '.join(columns)} FROM task"))
    for row in rows.mappings().all():
        message = {name: bool(row[column]) for name, column in _FLAGS.items()}
        # The note is now added as the message is sent.
        text = row["message"].removeprefix(_ROLLED_BACK) if row["rollback_untold"] else row["message"]
        stored = json.dumps({"text": text, "kind": row["message_kind"], **message})
        update = sa.text("UPDATE task SET message = :message WHERE id = :id")
        connection.execute(update, {"message": stored, "id": row["id"]})
    with op.batch_alter_table("task") as table:
        table.alter_column("message", type_=sa.JSON(), existing_nullable=False)
        for column in columns:
            table.drop_column(column)
