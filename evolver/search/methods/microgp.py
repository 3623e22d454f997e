"""MicroGP as in Sanchez, Schillaci and Squillero, "Evolving Warriors for the Nano Core" (2006)."""

import math
from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from evolver.genome import Genome, operators
from evolver.search.arena import Sample, Scores
from evolver.search.population import Child, Individual, SearchContext, StepResult, in_rows

STRENGTH_SETS = 5
CROSSOVER_SHARE = 0.3
SCAN_SHARE = 0.004  # one scan yields up to 80 children
RANKING_RIVALS = 50


def fitness(kind: str, match_scores: Scores, strengths: Scores) -> Scores:
    """[warrior, term] from [warrior, opponent]. An earlier term outweighs all later ones."""
    if kind == "A":
        return np.asarray(match_scores.mean(axis=1, keepdims=True))
    if kind == "B":
        sets = np.array_split(np.argsort(-strengths, kind="stable"), min(STRENGTH_SETS, len(strengths)))
        return np.stack([match_scores[:, opponents].mean(axis=1) for opponents in sets], axis=1)
    weights = strengths - strengths.min() + 1
    return np.asarray(match_scores @ weights / weights.sum())[:, None]


def entropy_shares(genomes: list[Genome]) -> list[float]:
    """How much the entropy of the population's instructions would fall without each genome."""

    def weight(count: int) -> float:
        return count * math.log(count) if count else 0.0

    def entropy(total: int, weights: float) -> float:
        return math.log(total) - weights / total if total else 0.0

    counts = Counter(line for genome in genomes for line in genome.code)
    total, weights = counts.total(), sum(map(weight, counts.values()))

    def without(genome: Genome) -> float:
        own = Counter(genome.code).items()
        lost = sum(weight(counts[line]) - weight(counts[line] - count) for line, count in own)
        return entropy(total - len(genome.code), weights - lost)

    return [entropy(total, weights) - without(genome) for genome in genomes]


@dataclass
class MicroGP:
    name: Literal["microgp"] = "microgp"
    fitness: Literal["A", "B", "C"] = "C"
    size: int = 300
    offspring: int = 200
    fitness_hole: float = 1.0
    """The chance that a tournament is won by adding entropy, not by fitness."""
    steady_generations: int = 50
    idle: int = 0
    strengths: list[float] = field(default_factory=list)
    ranked: list[tuple[list[float], Individual]] = field(default_factory=list)

    def living(self) -> list[Individual]:
        return [member for _, member in self.ranked]

    def rescore(self, context: SearchContext) -> None:
        self.strengths = []
        members = self.living()
        if members:
            judged = zip(members, self._fitnesses([each.genome for each in members], context), strict=True)
            self._keep([(terms, member._replace(score=score)) for member, (terms, score) in judged])

    def step(self, context: SearchContext) -> StepResult:
        brood = self._brood(context) if self.ranked else self._founders(context)
        known = {member.genome for member in self.living()}
        children = list({child.genome: child for child in brood if child.genome not in known}.values())
        judged = self._fitnesses([child.genome for child in children], context) if children else []
        leader = self.living()[:1]
        born = zip(children, judged, strict=True)
        self._keep([*self.ranked, *((terms, context.admit(child, score)) for child, (terms, score) in born)])
        members = self.living()
        self.idle = self.idle + 1 if members[:1] == leader else 0
        score_map = in_rows([member.score for member in members], 20)
        return StepResult(members[:1], len(brood), score_map, is_steady=self.idle >= self.steady_generations)

    def _keep(self, entries: list[tuple[list[float], Individual]]) -> None:
        self.ranked = sorted(entries, key=lambda entry: entry[0], reverse=True)[: self.size]

    def _founders(self, context: SearchContext) -> list[Child]:
        given = [Child(genome, "assimilated") for genome in context.assimilated]
        return given + [Child(context.pool.genome(context.rng), "random") for _ in range(self.size)]

    def _brood(self, context: SearchContext) -> list[Child]:
        members, pool, rng = self.living(), context.pool, context.rng
        shares = entropy_shares([member.genome for member in members])

        def tournament() -> Individual:
            rivals = rng.choices(range(len(members)), k=2)
            by_entropy = rng.random() < self.fitness_hole
            return members[max(rivals, key=shares.__getitem__) if by_entropy else min(rivals)]

        brood: list[Child] = []
        while len(brood) < self.offspring:
            parent, roll = tournament(), rng.random()
            if roll < SCAN_SHARE:
                scanned = operators.scan_mutation(parent.genome, pool, rng)
                brood += [Child(genome, "scan_mutation", (parent.id,)) for genome in scanned]
            elif roll < SCAN_SHARE + CROSSOVER_SHARE:
                father = tournament()
                genome = operators.safe_crossover(parent.genome, father.genome, pool, rng)
                brood.append(Child(genome, "safe_crossover", (parent.id, father.id)))
            else:
                brood.append(Child(*operators.mutate(parent.genome, pool, rng), (parent.id,)))
        return brood

    def _fitnesses(self, genomes: list[Genome], context: SearchContext) -> list[tuple[list[float], float]]:
        """Each genome's fitness terms and plain score."""
        sample = context.fixed_sample(context.confirmation_rounds // 16)
        if len(self.strengths) != len(sample.opponents):
            self.strengths = _strengths(sample, context)
        match_scores = context.arena.scores(context.arena.fight(genomes, sample))
        terms = fitness(self.fitness, match_scores, np.array(self.strengths))
        return list(zip(terms.tolist(), match_scores.mean(axis=1).tolist(), strict=True))


def _strengths(sample: Sample, context: SearchContext) -> list[float]:
    """How the test warriors score among themselves."""
    opponents = [context.arena.opponents[index] for index in sample.opponents]
    return context.arena.score(opponents, context.fixed_sample(4 * RANKING_RIVALS))
