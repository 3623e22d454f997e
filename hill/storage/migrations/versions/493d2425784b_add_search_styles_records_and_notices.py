"""Add search, styles, records and notices. The server's chores fill them for the warriors already stored."""

import sqlalchemy as sa
from alembic import op

revision = "493d2425784b"
down_revision = "903fa5569cc0"

INTEGER = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
PARTIAL_INDEXES = {
    "of_account_by_state": ("account_id IS NOT NULL", ["account_id", "state", "id"]),
    "of_account_by_rank": ("best_rank IS NOT NULL", ["account_id", "hill_id", "best_rank", "id"]),
    "of_author": ("account_id IS NULL", ["author_key", "id"]),
    "of_author_by_state": ("account_id IS NULL", ["author_key", "state", "id"]),
    "of_author_by_rank": (
        "account_id IS NULL AND best_rank IS NOT NULL",
        ["author_key", "hill_id", "best_rank", "id"],
    ),
    "not_searchable": ("NOT is_searchable", ["hill_id", "id"]),
    "without_style": ("is_open AND style IS NULL", ["id"]),
}


def upgrade() -> None:
    _extend_warriors()
    _add_following()
    _add_notices()


def _extend_warriors() -> None:
    for column in (
        sa.Column("author_key", sa.Text()),
        sa.Column("is_searchable", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("best_rank", INTEGER),
        sa.Column("king_seconds", sa.Double(), server_default="0", nullable=False),
        sa.Column("style", sa.Text()),
    ):
        op.add_column("warrior", column)
    for name, (condition, columns) in PARTIAL_INDEXES.items():
        where = sa.text(condition)
        op.create_index(f"ix_warrior_{name}", "warrior", columns, sqlite_where=where, postgresql_where=where)


def _add_following() -> None:
    op.create_table(
        "search_word",
        sa.Column("warrior_id", INTEGER, nullable=False),
        sa.Column("word", sa.Text(), nullable=False),
        sa.Column("weight", INTEGER, nullable=False),
        _deleted_with("search_word", "warrior_id", "warrior"),
        sa.PrimaryKeyConstraint("warrior_id", "word", name=op.f("pk_search_word")),
    )
    op.create_index("ix_search_word_word_weight_warrior_id", "search_word", ["word", "weight", "warrior_id"])
    op.create_table(
        "records_mark",
        sa.Column("hill_id", INTEGER, nullable=False),
        sa.Column("serial", INTEGER, nullable=False),
        _deleted_with("records_mark", "hill_id", "hill"),
        sa.PrimaryKeyConstraint("hill_id", name=op.f("pk_records_mark")),
    )


def _add_notices() -> None:
    op.create_table(
        "notice_target",
        sa.Column("id", INTEGER, nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("service", sa.Text(), nullable=False),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("hill_id", INTEGER),
        sa.Column("kings_only", sa.Boolean(), nullable=False),
        sa.Column("due_at", sa.DateTime(), nullable=False),
        sa.Column("failures", INTEGER, nullable=False),
        sa.Column("delivered_at", sa.DateTime()),
        _deleted_with("notice_target", "hill_id", "hill"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_notice_target")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "notice",
        sa.Column("id", INTEGER, nullable=False),
        sa.Column("target_id", INTEGER, nullable=False),
        sa.Column("warrior_id", INTEGER),
        sa.Column("rank", INTEGER),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        _deleted_with("notice", "target_id", "notice_target"),
        _deleted_with("notice", "warrior_id", "warrior"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_notice")),
        sqlite_autoincrement=True,
    )
    for column in ("target_id", "warrior_id"):
        op.create_index(f"ix_notice_{column}", "notice", [column])


def _deleted_with(table: str, column: str, parent: str) -> sa.ForeignKeyConstraint:
    name = op.f(f"fk_{table}_{column}")
    return sa.ForeignKeyConstraint([column], [f"{parent}.id"], name=name, ondelete="CASCADE")
