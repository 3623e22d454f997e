"""Stored matches, each with the pMARS options that reproduce it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from hill.koth.matches import FoundMatch
from hill.reports.base import Documented
from hill.reports.names import Named, names_of
from hill.rules.scoring import score_of
from hill.storage.models import Hill, Job, Match, Program

EQUAL_PINS = (
    "These warriors have equal PINs, but a hill shares no P-space. Remove the PINs to reproduce this."
)


class Opponent(Named):
    """One match, or one rival in a melee. The counts are rounds, from the side of the warrior asked about."""

    match_id: int
    wins: int
    ties: int
    losses: int
    score: float
    entrants: list[int]
    """Warrior ids, in the order in which their files follow the options."""
    pmars_options: str
    note: str | None


class Entrant(Named):
    wins: int
    ties: int
    losses: int
    score: float


class MatchDetail(Documented):
    id: int
    hill: str
    rounds: int
    entrants: list[Entrant]
    """In the order in which their files follow the options."""
    pmars_options: str
    note: str | None


def match_detail(session: Session, found: FoundMatch) -> MatchDetail:
    match, job, hill, _ = found
    names = names_of(session, match.entrants)
    return MatchDetail(
        id=match.id,
        hill=hill.key,
        rounds=job.rounds,
        entrants=[
            Entrant(**names[entrant], **_counts(hill, tally))
            for entrant, tally in zip(match.entrants, match.tallies, strict=True)
        ],
        pmars_options=pmars_options(job, match),
        note=pin_note(match, pins_of(session, match.entrants)),
    )


def pmars_options(job: Job, match: Match) -> str:
    return job.rules.match_options(job.rounds, match.position, job.permute)


def opponents_in(session: Session, hill: Hill, warrior_id: int, matches: Select[Match]) -> list[Opponent]:
    """A warrior's results in the selected matches."""
    rows = session.execute(matches.add_columns(Job).join(Job, Job.id == Match.job_id)).all()
    everyone = {entrant for match, _ in rows for entrant in match.entrants}
    names = names_of(session, everyone)
    pins = pins_of(session, everyone)
    opponents = []
    for match, job in rows:
        tally = match.tallies[match.entrants.index(warrior_id)]
        opponents += [
            Opponent(
                **names[rival],
                match_id=match.id,
                **_counts(hill, tally),
                entrants=match.entrants,
                pmars_options=pmars_options(job, match),
                note=pin_note(match, pins),
            )
            for rival in [each for each in match.entrants if each != warrior_id] or [warrior_id]
        ]
    return opponents


def results_against(session: Session, hill: Hill, warrior_id: int, rivals: Sequence[int]) -> list[Opponent]:
    """A warrior's duels with these rivals, in their order. A page of the standings makes a good list."""
    as_challenger = (Match.first_id == warrior_id) & Match.second_id.in_(rivals)
    as_resident = Match.first_id.in_(rivals) & (Match.second_id == warrior_id)
    duels = select(Match).where(as_challenger | as_resident, Match.melee_entrants.is_(None))
    found = {each.warrior_id: each for each in opponents_in(session, hill, warrior_id, duels)}
    return [found[rival] for rival in rivals if rival in found]


def score_matrix(
    session: Session, hill: Hill, rows: Sequence[int], columns: Sequence[int]
) -> list[list[tuple[int, float] | None]]:
    """For each pair of warriors that has met, the match's id and the score of the row's warrior."""
    found = select(Match.id, Match.first_id, Match.second_id, Match.wins, Match.ties, Match.losses).where(
        (Match.first_id.in_(rows) & Match.second_id.in_(columns))
        | (Match.first_id.in_(columns) & Match.second_id.in_(rows)),
        Match.melee_entrants.is_(None),
    )
    cells = {}
    for match_id, first, second, wins, ties, losses in session.execute(found):
        cells[second, first] = match_id, score_of((losses, ties, wins), hill.terms.sole_survivor)
        cells[first, second] = match_id, score_of((wins, ties, losses), hill.terms.sole_survivor)
    return [[cells.get((row, column)) for column in columns] for row in rows]


def pins_of(session: Session, warrior_ids: Iterable[int]) -> dict[int, int | None]:
    pinned = select(Program.id, Program.pin).where(Program.id.in_(warrior_ids), Program.pin.is_not(None))
    return {row.id: row.pin for row in session.execute(pinned)}


def pin_note(match: Match, pins: Mapping[int, int | None]) -> str | None:
    own_pins = [pins[entrant] for entrant in set(match.entrants) if entrant in pins]
    return EQUAL_PINS if len(set(own_pins)) < len(own_pins) else None


def _counts(hill: Hill, tally: Sequence[int]) -> dict[str, Any]:
    score = score_of(tally, hill.terms.sole_survivor)
    return {"wins": tally[0], "ties": sum(tally[1:-1]), "losses": tally[-1], "score": score}
