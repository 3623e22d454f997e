"""All of a hill's results as CSV. A large hill has millions, so they come in pieces."""

import codecs
from collections.abc import Iterator

from sqlalchemy import select

from hill.reports.matches import pin_note, pins_of, pmars_options
from hill.reports.standings import Standings
from hill.spreadsheet import Cell, csv_text
from hill.storage.database import Database
from hill.storage.models import Job, Match

COLUMNS = (
    *("match_id", "first_id", "first_name", "second_id", "second_name"),
    *("wins", "ties", "losses", "pmars_options", "note"),
)


def duels_csv(database: Database, standings: Standings) -> Iterator[bytes]:
    """A row for each match between these warriors, counted from the first one's side."""
    names = {row.warrior_id: row.name for row in standings.standings}
    with database.read() as session:
        pins = pins_of(session, names)
    mark = b"" if "".join(names.values()).isascii() else codecs.BOM_UTF8  # as csv_bytes() explains
    yield mark + csv_text([COLUMNS]).encode()
    for first_id, first_name in names.items():
        duels = Match.first_id == first_id, Match.melee_entrants.is_(None)
        with database.read() as session:
            found = session.execute(select(Match, Job).join_from(Match, Job).where(*duels).order_by(Match.id))
            rows: list[list[Cell]] = [
                [
                    *(match.id, first_id, first_name, match.second_id, names[match.second_id]),
                    *(match.wins, match.ties, match.losses, pmars_options(job, match), pin_note(match, pins)),
                ]
                for match, job in found
                if match.second_id in names
            ]
        yield csv_text(rows).encode()
