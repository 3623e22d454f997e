"""A finished final's matches, read a part at a time, so that memory does not grow with their number.

Start at stage_parts() and find_match().
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from sqlalchemy.orm import Session

import mars
from hill.classrooms.results import Final
from hill.classrooms.stored_results import read_tallies
from hill.errors import NotFoundError
from hill.tournaments import marks, melee, round_robin
from hill.tournaments.stages import ABSENT, Field, Stage


@dataclass(frozen=True)
class FinalMatch:
    """One match of a final."""

    stage: Stage
    warriors: list[mars.Warrior]
    """Named after their entrants."""
    position: int
    tallies: list[list[int]]


def stage_parts(final: Final) -> Iterator[Stage]:
    """The matches of tournaments.judging.planned(), in its order, with each round robin in several parts."""
    tournament, setup = final.tournament, final.tournament.setup
    fields = [Field.of(tournament.entries, each, tournament.seed) for each in setup.rule_sets]
    for field in fields:
        yield from filter(
            len, [melee.plan(field, setup)] if setup.format == "melee" else round_robin.plan_in_parts(field)
        )
    for number in range(1, len(final.outcome.bracket) + 1):
        yield from filter(len, (_knockout_level(final, field, number) for field in fields))
    for rule_set in setup.rule_sets if tournament.opponents else ():
        yield from filter(len, [marks.plan(tournament, rule_set)[0]])


def shared_rule_sets(final: Final, labels: Sequence[str]) -> list[str]:
    """The rule sets under which all these entrants have a warrior. Under any other, one forfeited."""
    entries = [entry for entry in final.tournament.entries if entry.entrant in labels]
    if not labels or len(entries) < len(labels):
        raise NotFoundError("The final has no such entrant.")
    names = (each.name for each in final.tournament.setup.rule_sets)
    return [name for name in names if all(name in entry.warriors for entry in entries)]


def find_match(session: Session, final: Final, stage_key: str, labels: Sequence[str]) -> FinalMatch:
    """The first match of a stage in which these entrants meet. Never one with a teacher's opponent."""
    rule_set = stage_key.partition("/")[2]
    if stage_key.startswith("opponents/") or rule_set not in shared_rule_sets(final, labels):
        raise NotFoundError("The final has no such match.")
    entries = [entry for entry in final.tournament.entries if rule_set in entry.warriors]
    digest_of = {entry.entrant: entry.warriors[rule_set].digest for entry in entries}
    for stage in (part for part in stage_parts(final) if part.key == stage_key):
        digests = [warrior.digest for warrior in stage.warriors]
        wanted = [digests.index(digest_of[label]) for label in labels]
        meets = np.all([(stage.seats == seat).sum(axis=1) >= wanted.count(seat) for seat in wanted], axis=0)
        if meets.any():
            first = [meets.argmax()]
            match = replace(stage, seats=stage.seats[first], positions=stage.positions[first])
            warriors = _named(match, digest_of, labels)
            tallies = read_tallies(session, final.results_key, match)[0]
            return FinalMatch(match, warriors, int(match.positions[0]), tallies.tolist())
    raise NotFoundError("These entrants did not meet there.")


def _named(match: Stage, digest_of: dict[str, str], labels: Sequence[str]) -> list[mars.Warrior]:
    """Twins share a program, so its seats go first to the entrants that were asked for."""
    unseated, warriors = list(dict.fromkeys([*labels, *digest_of])), []
    for seat in match.seats[0].tolist():
        label = next(label for label in unseated if digest_of[label] == match.warriors[seat].digest)
        unseated.remove(label)
        warriors.append(replace(match.warriors[seat], name=label))
    return warriors


def _knockout_level(final: Final, field: Field, number: int) -> Stage:
    index_of = {entry.entrant: index for index, entry in enumerate(final.tournament.entries)}
    duels = [duel for duel in final.outcome.bracket[number - 1] if duel.scores]
    programs = field.program_of[[[index_of[entrant] for entrant in duel.entrants] for duel in duels]]
    return field.stage(f"knockout-{number}", programs[(programs != ABSENT).all(axis=1)])
