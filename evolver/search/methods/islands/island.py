"""One small population, which keeps to its family. Start at Island.with_members()."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from statistics import fmean

from evolver.search.population import Individual
from evolver.search.racing import deviation

EXACT_ROUNDS = 10**9  # in place of rounds, for a score that no further sample could change
PROGRESS_POINTS = 0.5  # a smaller gain does not put off a stall
ANY_FAMILY = "any"


@dataclass
class Island:
    origin: str = ""
    """How it was founded: see children.founders_of()."""
    members: list[Individual] = field(default_factory=list)
    level: int = 0
    record: float | None = None
    """The highest score of its two leaders at this level."""
    idle: int = 0
    """The generations since it set that record."""
    family: str = ""
    parents: list[Individual] = field(default_factory=list)
    """What its founders are bred from, until it has members."""

    def accepts(self, family: str) -> bool:
        return self.family in (family, ANY_FAMILY)

    def with_members(self, candidates: Iterable[Individual], places: int) -> "Island":
        """The island one generation later, with the best of these candidates."""
        members = _varied(sorted(candidates, key=cautious_score, reverse=True), places)
        island = replace(self, members=members, parents=[], idle=self.idle + 1)
        if members:
            score = fmean(map(cautious_score, members[:2]))
            if self.record is None or score > self.record + PROGRESS_POINTS:
                island.record, island.idle = score, 0
        return island


def cautious_score(member: Individual, deviations: float = 1) -> float:
    """A newcomer is the luckiest of many, so a score counts for less the fewer rounds it rests on."""
    return member.score - (deviations * deviation(member.rounds) if member.rounds < EXACT_ROUNDS else 0)


def proven_score(member: Individual) -> float:
    return cautious_score(member, deviations=2)


def _varied(ranked: list[Individual], size: int) -> list[Individual]:
    """The best, without clones, and with at most half of the places for the same instructions."""
    kept: dict[float, Individual] = {}
    places: Counter[tuple[int, ...]] = Counter()
    for member in ranked:
        if len(kept) == size:
            break
        forms = member.genome.forms
        if member.score not in kept and places[forms] < max(size / 2, 3):
            kept[member.score] = member
            places[forms] += 1
    return list(kept.values())
