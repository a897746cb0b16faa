"""The parts of her character that the user has rewritten."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

Time = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.create_table(
        "character_edits",
        sa.Column("account_id", sa.Integer(), nullable=False),
        sa.Column("part", sa.Text(), nullable=False),
        sa.Column("lines", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("account_id", "part"),
    )
