"""Stored matches, each with the pMARS options that reproduce it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sqlalchemy import Select, exists, select
from sqlalchemy.orm import Session

from hill.reports.base import Documented
from hill.reports.names import Named, names_of
from hill.reports.past_terms import terms_when_ranked
from hill.rules.scoring import score_of
from hill.rules.states import State
from hill.rules.terms import Terms
from hill.storage.models import Challenge, Hill, Job, Match, Program, Snapshot, Status, Warrior

EQUAL_PINS = (
    "These warriors have equal PINs, but a hill shares no P-space. Remove the PINs to reproduce this."
)


class Figures(Documented):
    """One warrior's rounds in one match. In a melee it wins by surviving alone, and ties with others."""

    wins: int
    ties: int
    losses: int
    score: float


class Opponent(Figures, Named):
    """One match, or one rival in a melee. The figures are those of the warrior asked about."""

    match_id: int
    rival: Figures
    """This opponent's own figures in the same match."""
    entrants: list[int]
    """Warrior ids, in the order in which their files follow the options."""
    pmars_options: str
    note: str | None


class Entrant(Figures, Named):
    pass


class MatchDetail(Documented):
    id: int
    hill: str
    rounds: int
    sole_survivor: bool
    """Whether the scores pay only a sole survivor. They follow the hill's terms at the time."""
    entrants: list[Entrant]
    """In the order in which their files follow the options."""
    pmars_options: str
    note: str | None


def match_detail(session: Session, match_id: int) -> MatchDetail:
    """A hill's match, scored as it was when its challenge was ranked."""
    fought = select(Match, Job, Challenge).join_from(Match, Job).join(Challenge, Challenge.job_id == Job.id)
    match, job, challenge = session.execute(fought.where(Match.id == match_id)).one()
    names, terms = names_of(session, match.entrants), terms_when_ranked(session, challenge)
    return MatchDetail(
        id=match.id,
        hill=challenge.hill.key,
        rounds=job.rounds,
        sole_survivor=terms.sole_survivor,
        entrants=[
            Entrant(**names[entrant], **_counts(terms, tally))
            for entrant, tally in zip(match.entrants, match.tallies, strict=True)
        ],
        pmars_options=pmars_options(job, match),
        note=pin_note(match.entrants, pins_of(session, match.entrants)),
    )


def melee_behind(session: Session, snapshot: Snapshot | None) -> int | None:
    """The id of the one match behind a melee hill's standings. A warrior alone has fought none."""
    if snapshot is None or snapshot.terms.kind.has_duels:
        return None
    its_step = Challenge.hill_id == snapshot.hill_id, Challenge.number == snapshot.number
    return session.scalar(select(Match.id).join(Challenge, Challenge.job_id == Match.job_id).where(*its_step))


def last_melee_of(session: Session, warrior: Warrior) -> MatchDetail | None:
    """The melee behind the last standings that a warrior stands in, if those were a melee hill's."""
    if warrior.first_serial is None:
        return None
    serial = warrior.last_serial or warrior.hill.last_serial
    match_id = melee_behind(session, session.get(Snapshot, (warrior.hill_id, serial)))
    return match_detail(session, match_id) if match_id else None


def pmars_options(job: Job, match: Match) -> str:
    return job.rules.match_options(job.rounds, match.position, job.permute)


def opponents_in(session: Session, terms: Terms, warrior_id: int, matches: Select[Match]) -> list[Opponent]:
    """A warrior's results in the selected matches."""
    rows = session.execute(matches.add_columns(Job).join(Job, Job.id == Match.job_id)).all()
    everyone = {entrant for match, _ in rows for entrant in match.entrants}
    names = names_of(session, everyone)
    pins = pins_of(session, everyone)
    opponents = []
    for match, job in rows:
        own_seat = match.entrants.index(warrior_id)
        opponents += [
            Opponent(
                **names[rival],
                **_counts(terms, match.tallies[own_seat]),
                match_id=match.id,
                rival=Figures(**_counts(terms, match.tallies[seat])),
                entrants=match.entrants,
                pmars_options=pmars_options(job, match),
                note=pin_note(match.entrants, pins),
            )
            for seat, rival in enumerate(match.entrants)
            if seat != own_seat
        ]
    return opponents


def results_against(session: Session, hill: Hill, warrior_id: int, rivals: Sequence[int]) -> list[Opponent]:
    """A warrior's duels with these rivals, in their order. A page of the standings makes a good list."""
    if not hill.terms.kind.has_duels:  # its first melee had two entrants, and is stored like a duel
        return []
    if session.scalar(select(Warrior.state).where(Warrior.id == warrior_id)) is State.WAITING:
        return []
    as_challenger = (Match.first_id == warrior_id) & Match.second_id.in_(rivals)
    as_resident = Match.first_id.in_(rivals) & (Match.second_id == warrior_id)
    # Until a challenge is ranked, its results against private warriors may still be withheld.
    is_ranked = exists().where(Challenge.job_id == Match.job_id, Challenge.status == Status.DONE)
    duels = select(Match).where(as_challenger | as_resident, Match.melee_entrants.is_(None), is_ranked)
    found = {each.warrior_id: each for each in opponents_in(session, hill.terms, warrior_id, duels)}
    return [found[rival] for rival in rivals if rival in found]


def score_matrix(
    session: Session, terms: Terms, rows: Sequence[int], columns: Sequence[int]
) -> list[list[tuple[int, float] | None]]:
    """For each pair of warriors that has met, the match's id and the score of the row's warrior."""
    found = select(Match.id, Match.first_id, Match.second_id, Match.wins, Match.ties, Match.losses).where(
        (Match.first_id.in_(rows) & Match.second_id.in_(columns))
        | (Match.first_id.in_(columns) & Match.second_id.in_(rows)),
        Match.melee_entrants.is_(None),
    )
    cells = {}
    for match_id, first, second, wins, ties, losses in session.execute(found) if terms.kind.has_duels else ():
        cells[second, first] = match_id, score_of((losses, ties, wins), terms.sole_survivor)
        cells[first, second] = match_id, score_of((wins, ties, losses), terms.sole_survivor)
    return [[cells.get((row, column)) for column in columns] for row in rows]


def pins_of(session: Session, warrior_ids: Iterable[int]) -> dict[int, int | None]:
    pinned = select(Program.id, Program.pin).where(Program.id.in_(warrior_ids), Program.pin.is_not(None))
    return {row.id: row.pin for row in session.execute(pinned)}


def pin_note(entrants: Iterable[int], pins: Mapping[int, int | None]) -> str | None:
    own_pins = [pins[entrant] for entrant in set(entrants) if entrant in pins]
    return EQUAL_PINS if len(set(own_pins)) < len(own_pins) else None


def _counts(terms: Terms, tally: Sequence[int]) -> dict[str, Any]:
    score = score_of(tally, terms.sole_survivor)
    return {"wins": tally[0], "ties": sum(tally[1:-1]), "losses": tally[-1], "score": score}
