"""The parts that all methods share: children, scored individuals, and the SearchContext they work in."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from evolver.genome import Genome
from evolver.genome.gene_pool import GenePool
from evolver.genome.lineage import Lineage
from evolver.genome.templates import Template, Values
from evolver.search.arena import Arena, Sample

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


class Individual(NamedTuple):
    """A scored member of a population."""

    id: int
    genome: Genome
    score: float
    tuning: Tuning | None = None
    rounds: int = 0
    """How many rounds the score rests on, for methods that pool samples."""
    family: str = ""
    """See evolver.genome.families. Empty if its method takes no notice of families."""


class StepResult(NamedTuple):
    """What a method's step() returns. The run scores the nominees again, to see if one beats its champion."""

    nominees: list[Individual]
    children: int
    score_map: list[list[float]]
    """The population's scores, laid out as the method arranges it."""
    win_share: float | None = None
    tie_share: float | None = None
    is_steady: bool = False
    confirmed: Sequence[Individual] = ()
    """The best of each family, which the method has already scored on the run's confirmation."""


Fitness = Callable[[Genome], float]
Newcomers = Callable[[], list[Child]]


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
    fitness: Fitness | None = None
    """Scores genomes in place of the arena."""
    newcomers: Newcomers = list
    """Gives children from outside the method, once in each generation."""
    fixed_samples: dict[int, Sample] = field(default_factory=dict)

    @property
    def confirmation_rounds(self) -> int:
        return min(MOST_CONFIRMATION_ROUNDS, max(500, CONFIRMATION_CYCLES // self.arena.rules.max_cycles))

    def fixed_sample(self, rounds: int) -> Sample:
        """The run's fixed sample of this size. Scores on it compare across generations."""
        if rounds not in self.fixed_samples:
            self.fixed_samples[rounds] = self.arena.sample(rounds, Random(f"{self.seed} {rounds}"))
        return self.fixed_samples[rounds]

    def admit(self, child: Child, score: float, rounds: int = 0) -> Individual:
        number = self.lineage.record(child.parents, child.operator, self.generation, score)
        return Individual(number, child.genome, score, child.tuning, rounds)

    def rescored(self, members: Sequence[Individual], rounds: int) -> list[Individual]:
        """The same individuals with their scores on a fixed sample, best first."""
        if not members:
            return []
        genomes = [member.genome for member in members]
        if self.fitness:
            scores = list(map(self.fitness, genomes))
        else:
            scores = self.arena.score(genomes, self.fixed_sample(rounds))
        return best_first([old._replace(score=score) for old, score in zip(members, scores, strict=True)])


def best_first(members: Sequence[Individual]) -> list[Individual]:
    return sorted(members, key=lambda member: (-member.score, member.id))


def in_rows(values: Sequence[float], width: int) -> list[list[float]]:
    return [list(values[first : first + width]) for first in range(0, len(values), width)]
