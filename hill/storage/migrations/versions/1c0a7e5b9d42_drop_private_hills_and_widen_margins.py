"""Drop private hills, and add one win and one loss to the stored margins"""

import numpy as np
import sqlalchemy as sa
from alembic import op

revision = "1c0a7e5b9d42"
down_revision = "d7aa55ccc213"

FIGURES = np.dtype(
    [("score", "<f8"), ("wins", "<f4"), ("losses", "<f4"), ("ties", "<f4"), ("margin", "<f4"), ("age", "<i4")]
)
SNAPSHOT = sa.text("""
    SELECT terms, figures, (
        SELECT m.melee_entrants FROM challenge c JOIN "match" m ON m.job_id = c.job_id
        WHERE c.hill_id = s.hill_id AND c.number = s.number LIMIT 1
    ) AS entrants FROM snapshot s WHERE hill_id = :hill_id AND serial = :serial
""").columns(terms=sa.JSON, figures=sa.LargeBinary, entrants=sa.JSON)
STORE = sa.text("UPDATE snapshot SET figures = :figures WHERE hill_id = :hill_id AND serial = :serial")


def upgrade() -> None:
    op.drop_column("hill", "is_public")
    connection = op.get_bind()
    for key in connection.execute(sa.text("SELECT hill_id, serial FROM snapshot")).mappings().all():
        terms, packed, entrants = connection.execute(SNAPSHOT, dict(key)).one()
        figures = np.frombuffer(packed, FIGURES).copy()
        opponents = len(figures) - (not terms["self_fights"])
        if terms["permute"] or (opponents < 1 and not figures["score"].any()):
            continue
        # The new variance of a round follows from the old one. It is exact unless matches weigh differently.
        rounds = terms["rounds"]
        real = rounds / (rounds + 2)
        old = rounds * (figures["margin"] / 196) ** 2
        if terms["melee"]:
            middle = (max(len(entrants or figures), 2) ** 2 - 1) / 2
            new = real * old + (1 - real) * (middle**2 + real * (figures["score"] / 100 - middle) ** 2)
        else:
            ties = figures["ties"] / 100 * (not terms["sole_survivor"])
            new = real**2 * old + (1 - real) * (2.25 * (1 + real) - 2 * real * ties) / opponents
        figures["margin"] = 196 * np.sqrt(new / rounds)
        connection.execute(STORE, {**key, "figures": figures.tobytes()})
