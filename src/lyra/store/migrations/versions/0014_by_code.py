"""How much of a reply is code's own words."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.add_column(
        "messages", sa.Column("by_code", sa.Integer(), nullable=False, server_default=sa.text("0"))
    )
