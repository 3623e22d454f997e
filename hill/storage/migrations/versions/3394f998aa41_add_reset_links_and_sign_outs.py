"""Add reset links and sign-outs"""

import sqlalchemy as sa
from alembic import op

revision = "3394f998aa41"
down_revision = "8b3f6d21c7ae"


def upgrade() -> None:
    op.create_table(
        "sign_out",
        sa.Column("browser_hash", sa.Text(), nullable=False),
        sa.Column("signed_out_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("browser_hash", name=op.f("pk_sign_out")),
    )
    with op.batch_alter_table("sign_out", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_sign_out_signed_out_at"), ["signed_out_at"], unique=False)

    op.create_table(
        "reset_link",
        sa.Column("account_id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("token_hash", sa.Text(), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["account_id"], ["account.id"], name=op.f("fk_reset_link_account_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("account_id", name=op.f("pk_reset_link")),
        sa.UniqueConstraint("token_hash", name=op.f("uq_reset_link_token_hash")),
    )
