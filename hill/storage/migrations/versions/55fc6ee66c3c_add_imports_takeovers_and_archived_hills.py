"""Add imports, takeovers and archived hills"""

import sqlalchemy as sa
from alembic import op

revision = "55fc6ee66c3c"
down_revision = "493d2425784b"


def upgrade() -> None:
    op.create_table(
        "takeover_link",
        sa.Column("token_hash", sa.Text(), nullable=False),
        sa.Column("warrior_ids", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("token_hash", name=op.f("pk_takeover_link")),
    )
    with op.batch_alter_table("takeover_link", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_takeover_link_expires_at"), ["expires_at"], unique=False)

    op.create_table(
        "former_key",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("hill_id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=True),
        sa.ForeignKeyConstraint(
            ["hill_id"], ["hill.id"], name=op.f("fk_former_key_hill_id"), ondelete="SET NULL"
        ),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_former_key")),
    )
    op.create_table(
        "arrival",
        sa.Column("warrior_id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("import_id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=True),
        sa.Column("age", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("owner_address", sa.Text(), nullable=True),
        sa.Column("has_fought", sa.Boolean(), nullable=False),
        sa.Column("scorecard", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["import_id"], ["challenge.id"], name=op.f("fk_arrival_import_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["warrior_id"], ["warrior.id"], name=op.f("fk_arrival_warrior_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("warrior_id", name=op.f("pk_arrival")),
    )
    with op.batch_alter_table("arrival", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_arrival_import_id"), ["import_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_arrival_owner_address"), ["owner_address"], unique=False)

    with op.batch_alter_table("hill", schema=None) as batch_op:
        batch_op.add_column(sa.Column("is_archived", sa.Boolean(), server_default=sa.false(), nullable=False))
