"""Add the columns for rationed tries, and turn on the fair share of every hill as a step in its history"""

from hashlib import sha256
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "4e9a61b0c3d7"
down_revision = "3394f998aa41"

FAIR_SHARE = {"fair_share": True}
HILLS = sa.text("SELECT id, terms, last_number, last_serial FROM hill").columns(terms=sa.JSON)
SET_TERMS = sa.text("UPDATE hill SET terms = :terms, version = version + 1 WHERE id = :hill").bindparams(
    sa.bindparam("terms", type_=sa.JSON)
)
LAST_STEP = sa.text("""
    SELECT s.terms, s.created_at, c.public_id FROM snapshot s
    LEFT JOIN challenge c ON c.hill_id = s.hill_id AND c.number = s.number
    WHERE s.hill_id = :hill AND s.serial = :serial
""").columns(terms=sa.JSON, created_at=sa.DateTime)
FIRST_RUNNING = sa.text("SELECT min(number) FROM challenge WHERE hill_id = :hill AND status = 'RUNNING'")
RECORD_STEP = (
    # Challenges that are still running move up by one. Two passes keep their numbers unique meanwhile.
    sa.text("UPDATE challenge SET number = -number WHERE hill_id = :hill AND number >= :number"),
    sa.text("UPDATE challenge SET number = 1 - number WHERE hill_id = :hill AND number < 0"),
    sa.text("""
        INSERT INTO challenge (public_id, hill_id, kind, kills, submitter, priority, turn, seed, status,
            number, submitted_at, finished_at, entered, departures)
        VALUES (:public_id, :hill, 'NEW_TERMS', '[]', 'operator', 10, 0, '', 'DONE',
            :number, :time, :time, false, '{}')
    """).bindparams(sa.bindparam("time", type_=sa.DateTime)),
    sa.text("""
        INSERT INTO snapshot (hill_id, serial, number, created_at, terms, warrior_ids, figures)
        SELECT hill_id, serial + 1, :number, :time, :terms, warrior_ids, figures
        FROM snapshot WHERE hill_id = :hill AND serial = :serial
    """).bindparams(sa.bindparam("time", type_=sa.DateTime), sa.bindparam("terms", type_=sa.JSON)),
    sa.text("UPDATE hill SET last_number = last_number + 1, last_serial = last_serial + 1 WHERE id = :hill"),
)


def upgrade() -> None:
    op.add_column("challenge", sa.Column("unpaid", sa.JSON(none_as_null=True), nullable=True))
    op.add_column("challenge", sa.Column("note", sa.Text(), nullable=True))
    connection = op.get_bind()
    for hill in connection.execute(HILLS).all():
        connection.execute(SET_TERMS, {"hill": hill.id, "terms": hill.terms | FAIR_SHARE})
        if hill.last_serial:  # otherwise it has no history, and begins under the new terms
            _record_step(connection, hill)


def _record_step(connection: sa.Connection, hill: sa.Row[Any]) -> None:
    """Repeat the present standings under the new terms.

    The step takes its id and its time from those standings, so that a backup always restores alike.
    """
    step = {"hill": hill.id, "serial": hill.last_serial}
    last = connection.execute(LAST_STEP, step).one()
    step["number"] = connection.scalar(FIRST_RUNNING, step) or hill.last_number + 1
    step["public_id"] = sha256(f"{revision} {hill.id} {last.public_id}".encode()).hexdigest()[:20]
    step["terms"], step["time"] = last.terms | FAIR_SHARE, last.created_at
    for statement in RECORD_STEP:
        connection.execute(statement, step)
