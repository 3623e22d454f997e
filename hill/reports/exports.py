"""All of a hill's results as CSV. A large hill has millions, so they come in pieces."""

from collections.abc import Iterator

from sqlalchemy import bindparam, select

from hill.reports.matches import pin_note, pins_of
from hill.reports.standings import Standings
from hill.spreadsheet import csv_text
from hill.storage.database import Database
from hill.storage.models import Match

COLUMNS = (
    *("match_id", "first_id", "first_name", "second_id", "second_name"),
    *("wins", "ties", "losses", "pmars_options", "note"),
)
LINE_END = "\r\n"
DUELS_AS_CHALLENGER = (
    select(Match.id, Match.second_id, Match.wins, Match.ties, Match.losses, Match.position)
    .where(Match.first_id == bindparam("first_id"))
    .order_by(Match.id)
)


def duels_csv(database: Database, standings: Standings) -> Iterator[str]:
    """A row for each match between these warriors, counted from the first one's side.

    Only names need guarding and quoting, so that is done once for each warrior and not for each row.
    """
    terms = standings.terms  # warriors that stand in one table all fought under the same rules
    cells = {
        row.warrior_id: csv_text([[row.warrior_id, row.name]]).removesuffix(LINE_END)
        for row in standings.standings
    }
    before_position, _, after_position = terms.rules.match_options(terms.rounds, 0, terms.permute).partition(
        "-F 0"
    )
    with database.read() as session:
        pins = pins_of(session, cells)
    yield csv_text([COLUMNS])
    for first_id, first in cells.items():
        with database.read() as session:
            duels = session.connection().execute(DUELS_AS_CHALLENGER, {"first_id": first_id}).all()
        notes = {each: pin_note((first_id, each), pins) for each in pins} if first_id in pins else {}
        endings = {each: csv_text([[note]]) for each, note in notes.items() if note}
        yield "".join(
            [
                f"{match_id},{first},{cells[second_id]},{wins},{ties},{losses},"
                f"{before_position}-F {position}{after_position},{endings.get(second_id, LINE_END)}"
                for match_id, second_id, wins, ties, losses, position in duels
                if second_id in cells
            ]
        )
