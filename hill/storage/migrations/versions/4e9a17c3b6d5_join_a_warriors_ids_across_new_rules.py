"""Join a warrior's ids across changes of rules, and finish the erasures that missed some of them"""

import sqlalchemy as sa
from alembic import op

revision = "4e9a17c3b6d5"
down_revision = "4e9a61b0c3d7"

ERASED = "(removed)"


def upgrade() -> None:
    op.add_column("warrior", sa.Column("lineage_id", sa.BigInteger().with_variant(sa.Integer(), "sqlite")))
    op.create_index("ix_warrior_lineage_id", "warrior", ["lineage_id"])
    connection, first_ids = op.get_bind(), dict[int, int]()
    # A successor has a higher id, so each row's first id is known before its successor is reached.
    succeeded = "SELECT id, successor_id FROM warrior WHERE successor_id IS NOT NULL ORDER BY id"
    for warrior_id, successor_id in connection.execute(sa.text(succeeded)).all():
        first_ids[successor_id] = first_ids.setdefault(warrior_id, warrior_id)
    if first_ids:
        connection.execute(
            sa.text("UPDATE warrior SET lineage_id = :first_id WHERE id = :id"),
            [{"id": each, "first_id": first_id} for each, first_id in first_ids.items()],
        )
    connection.execute(
        sa.text("""
            UPDATE warrior SET name = :erased, author = :erased, strategy = '', url = '', date = '',
                published_source = NULL, is_open = :is_open
            WHERE lineage_id IN (SELECT lineage_id FROM warrior WHERE name = :erased AND author = :erased)
        """),
        {"erased": ERASED, "is_open": False},
    )
