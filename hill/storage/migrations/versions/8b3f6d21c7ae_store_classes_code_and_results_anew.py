"""Store classes' code in the hills' form, and split their results into blocks"""

from typing import Any

import numpy as np
import sqlalchemy as sa
from alembic import op

revision = "8b3f6d21c7ae"
down_revision = "1c0a7e5b9d42"

NUMBER = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
BLOCK_MATCHES, ID_BYTES = 2500, 8
OF_CLASS = {
    "class_handout": "classroom_id = :id",
    "class_hand_in": "member_id IN (SELECT id FROM class_member WHERE classroom_id = :id)",
    "class_practice": "member_id IN (SELECT id FROM class_member WHERE classroom_id = :id)",
}


def upgrade() -> None:
    _pack_code(op.get_bind())
    op.alter_column("class_job", "batch_key", new_column_name="stage_key")
    for name, kind in (("results_key", sa.Text()), ("matches_total", NUMBER), ("matches_unqueued", NUMBER)):
        op.add_column("class_scoring", sa.Column(name, kind, nullable=False, server_default="0"))
    op.execute("""
        UPDATE class_scoring SET results_key = classroom_id || purpose, matches_total = (
            SELECT coalesce(sum(job.matches_total), 0) FROM class_job c JOIN job ON job.id = c.job_id
            WHERE c.classroom_id = class_scoring.classroom_id AND c.purpose = class_scoring.purpose
        )""")
    columns: list[sa.Column[Any]] = [
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("results_key", "stage_key")),
        sa.Column("seats", NUMBER, nullable=False),
        *(sa.Column(name, sa.LargeBinary(), nullable=False) for name in ("match_ids", "tallies")),
    ]
    key = sa.Column("id", NUMBER, primary_key=True)
    blocks = op.create_table("class_result_block", key, *columns, sqlite_autoincrement=True)
    op.create_index("ix_class_result_block_results_key_stage_key", blocks.name, ["results_key", "stage_key"])
    old = "SELECT classroom_id || purpose, batch_key, seats, match_ids, tallies FROM class_fought"
    for *head, ids, tallies in op.get_bind().execute(sa.text(old)):
        count = len(ids) // ID_BYTES
        for start in range(0, count, BLOCK_MATCHES):
            parts = (np.frombuffer(each, np.uint8).reshape(count, -1) for each in (ids, tallies))
            values = [*head, *(each[start : start + BLOCK_MATCHES].tobytes() for each in parts)]
            op.bulk_insert(blocks, [{each.name: value for each, value in zip(columns, values, strict=True)}])
    op.drop_table("class_fought")


def _pack_code(connection: sa.Connection) -> None:
    for classroom in connection.execute(
        sa.text("SELECT id, setup FROM classroom").columns(setup=sa.JSON)
    ).all():
        sizes = {each["name"]: each["rules"]["core_size"] for each in classroom.setup["rule_sets"]}
        for name, condition in OF_CLASS.items():
            table = sa.table(name, sa.column("id"), sa.column("code", sa.JSON))
            is_practice = name == "class_practice"
            rows = sa.select(table, sa.column("rule_set") if is_practice else sa.null())
            for row in connection.execute(rows.where(sa.text(condition)), {"id": classroom.id}).all():
                code = {}
                for rule_set, (start, cells) in ({row[2]: row.code} if is_practice else row.code).items():
                    size = sizes[rule_set]
                    packed = np.array([(form, a % size, b % size) for form, a, b in cells], "<u2")
                    code[rule_set] = [size, start, None, packed.tobytes().hex()]
                connection.execute(table.update().where(table.c.id == row.id).values(code=code))
