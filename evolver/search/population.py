"""The parts that all methods share: children, scored individuals, and the SearchContext they work in."""

from collections.abc import Callable, Hashable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple, Self

from evolver.genome import Genome
from evolver.genome.gene_pool import GenePool
from evolver.genome.lineage import Lineage
from evolver.genome.templates import Template, Values
from evolver.search.arena import Arena, Sample
from evolver.search.packing import Packed, pack
from mars import Rules

CONFIRMATION_CYCLES = 330_000_000  # 4,125 rounds in a core of 8000
MOST_CONFIRMATION_ROUNDS = 16_000  # all placements against 110 nano warriors


class Tuning(NamedTuple):
    """The template that a genome's lines still follow, and its constants."""

    template: str
    values: Values


class Child(NamedTuple):
    """A genome that has not been scored."""

    genome: Genome
    operator: str
    parents: tuple[int, ...] = ()
    tuning: Tuning | None = None


class Brood(NamedTuple):
    """Children that are new to their island, ready to fight."""

    children: list[Child]
    hashes: list[int]
    packed: Packed
    bred: int
    """How many were bred, including duplicates and those that the island had already tried."""

    @classmethod
    def of(cls, children: Sequence[Child], tried: Set[int], rules: Rules) -> Self:
        by_hash = {key: child for child in children if (key := hash(child.genome)) not in tried}
        packed = pack([child.genome for child in by_hash.values()], rules)
        return cls(list(by_hash.values()), list(by_hash), packed, len(children))


class Individual(NamedTuple):
    """A scored member of a population."""

    id: int
    genome: Genome
    score: float
    tuning: Tuning | None = None
    rounds: int = 0
    """How many rounds the score rests on, for methods that pool samples."""


class StepResult(NamedTuple):
    """What a method's step() returns. The run scores the nominees again, to see if one beats its champion."""

    nominees: list[Individual]
    children: int
    score_map: list[list[float]]
    """The population's scores, laid out as the method arranges it."""
    win_share: float | None = None
    tie_share: float | None = None
    is_steady: bool = False


Breed = Callable[[Sequence[Individual], "SearchContext"], list[Child]]


@dataclass
class SearchContext:
    """What a run lends its method to breed and score children with."""

    arena: Arena
    pool: GenePool
    rng: Random
    lineage: Lineage
    templates: Mapping[str, Template]
    assimilated: Sequence[Genome]
    seed: int
    generation: int = 0
    champion_score: float = 0.0

    def __post_init__(self) -> None:
        self._fixed_samples: dict[int, Sample] = {}
        self._broods: dict[Hashable, Brood] = {}

    @property
    def confirmation_rounds(self) -> int:
        return min(MOST_CONFIRMATION_ROUNDS, max(500, CONFIRMATION_CYCLES // self.arena.rules.max_cycles))

    def fixed_sample(self, rounds: int) -> Sample:
        """The run's fixed sample of this size. Scores on it compare across generations."""
        if rounds not in self._fixed_samples:
            self._fixed_samples[rounds] = self.arena.sample(rounds, Random(f"{self.seed} {rounds}"))
        return self._fixed_samples[rounds]

    def brood(self, breed: Breed, parents: Sequence[Individual], tried: Set[int], turn: int) -> Brood:
        """An island's children for one turn. They have their own seed, so breeding early changes nothing."""
        key = turn, len(tried), tuple(parents)  # within a level, `tried` only grows
        if key not in self._broods:
            children = breed(parents, replace(self, rng=Random(f"{self.seed} turn {turn}")))
            # The one in use stays until the next is bred, so that freeing it also happens during a fight.
            self._broods = dict([*self._broods.items()][-1:])
            self._broods[key] = Brood.of(children, tried, self.arena.rules)
        return self._broods[key]

    def admit(self, child: Child, score: float, rounds: int = 0) -> Individual:
        number = self.lineage.record(child.parents, child.operator, self.generation, score)
        return Individual(number, child.genome, score, child.tuning, rounds)

    def rescored(self, members: Sequence[Individual], rounds: int) -> list[Individual]:
        """The same individuals with their scores on a fixed sample, best first."""
        if not members:
            return []
        scores = self.arena.score([member.genome for member in members], self.fixed_sample(rounds))
        return best_first([old._replace(score=score) for old, score in zip(members, scores, strict=True)])


def best_first(members: Sequence[Individual]) -> list[Individual]:
    return sorted(members, key=lambda member: (-member.score, member.id))


def in_rows(values: Sequence[float], width: int) -> list[list[float]]:
    return [list(values[first : first + width]) for first in range(0, len(values), width)]
