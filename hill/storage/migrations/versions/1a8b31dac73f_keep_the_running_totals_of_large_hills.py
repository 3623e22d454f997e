"""Keep the running totals of large hills"""

import sqlalchemy as sa
from alembic import op

revision = "1a8b31dac73f"
down_revision = "55fc6ee66c3c"


def upgrade() -> None:
    op.create_table(
        "running_totals",
        sa.Column("hill_id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("packed", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["hill_id"], ["hill.id"], name=op.f("fk_running_totals_hill_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("hill_id", name=op.f("pk_running_totals")),
    )
