"""John Perry's two experiments in "Core Wars Genetics: The Evolution of Predation" (1991)."""

from dataclasses import dataclass, field
from functools import cache
from random import Random
from typing import Literal

import numpy as np

from evolver.genome import Genome, Line
from evolver.genome.chance import below
from evolver.genome.gene_pool import GenePool, forms_88
from evolver.search.arena import LOSSES, TIES, TURNS, WINS, Integers, Sample, totals
from evolver.search.packing import pack
from evolver.search.population import Child, Individual, SearchContext, StepResult, best_first, in_rows
from mars.batch import Roster

LONGEST_WARRIOR = 64
CROSSOVER_RATE = 0.25
MUTATION_RATE = 0.0005
MOST_OPPONENTS = 8
FIELD_BITS = 16  # an instruction's 40 bits: 4 of opcode, 2 for each mode, 16 for each field
ANNEALING_START = (2.0, 100.0)  # times the usual crossover and mutation rates
ANNEALING_HALF_LIFE = 10  # generations


@cache
def _codes_88() -> dict[int, tuple[int, int, int]]:
    return {form: code for code, form in forms_88().items()}


def is_88(genome: Genome) -> bool:
    return all(form in _codes_88() for form in genome.forms)


def random_88(pool: GenePool, rng: Random) -> Genome:
    forms, length = list(_codes_88()), 1 + below(min(LONGEST_WARRIOR, pool.max_length), rng)
    code = tuple((rng.choice(forms), pool.field(rng), pool.field(rng)) for _ in range(length))
    return Genome(code, below(length, rng))


def flip_bit(line: Line, core_size: int, rng: Random) -> Line:
    """Flip one of 40 bits. An illegal instruction becomes a DAT, which is as fatal and still assembles."""
    form, a, b = line
    bit = below(2 * FIELD_BITS + 8, rng)
    if bit < FIELD_BITS:
        return form, (a ^ 1 << bit) % core_size, b
    if bit < 2 * FIELD_BITS:
        return form, a, (b ^ 1 << bit - FIELD_BITS) % core_size
    opcode, a_mode, b_mode = _codes_88()[form]
    head = (opcode << 4 | a_mode << 2 | b_mode) ^ 1 << bit - 2 * FIELD_BITS
    return forms_88().get((head >> 4, head >> 2 & 3, head & 3), forms_88()[0, 0, 0]), a, b


def mate(
    parents: tuple[Genome, Genome], rates: tuple[float, float], pool: GenePool, rng: Random
) -> list[Genome]:
    """Two children. Each crossover moves on to the next pairing of parent and child, in Perry's order."""
    crossover_rate, mutation_rate = rates
    unread = [list(reversed(parent.code)) for parent in parents]
    children: tuple[list[Line], list[Line]] = ([], [])
    turn = 0
    while unread[0] or unread[1]:
        parent, child = ((0, 0), (1, 1), (1, 0), (0, 1))[turn % 4]
        if unread[parent]:
            line = unread[parent].pop()
            children[child].append(
                flip_bit(line, pool.core_size, rng) if rng.random() < mutation_rate else line
            )
        if not unread[parent] or rng.random() < crossover_rate:
            turn += 1
    longest = min(LONGEST_WARRIOR, pool.max_length)
    codes = [tuple(lines[:longest]) or parent.code for lines, parent in zip(children, parents, strict=True)]
    return [Genome(code, below(len(code), rng)) for code in codes]


def roulette(members: list[Individual], rng: Random) -> list[Individual]:
    """Two parents, each with a chance in proportion to its score."""
    weights = [member.score for member in members]
    return rng.choices(members, weights if any(weights) else None, k=2)


@dataclass
class _Generational:
    """Both phases replace the whole population in each generation."""

    anneal: bool = False
    members: list[Individual] = field(default_factory=list)

    def living(self) -> list[Individual]:
        return self.members

    def rescore(self, context: SearchContext) -> None:
        """Nothing to do: every generation is scored anew."""

    def _offspring(self, candidates: list[Individual], context: SearchContext) -> list[Child]:
        rates = CROSSOVER_RATE, MUTATION_RATE
        if self.anneal:
            heat = 0.5 ** (context.generation / ANNEALING_HALF_LIFE)
            rates = (
                CROSSOVER_RATE * ANNEALING_START[0] * max(heat, 0.05),
                MUTATION_RATE * max(ANNEALING_START[1] * heat, 1),
            )
        mother, father = roulette(candidates, context.rng)
        genomes = mate((mother.genome, father.genome), rates, context.pool, context.rng)
        return [Child(genome, "crossover", (mother.id, father.id)) for genome in genomes]

    def _replace(
        self, children: list[Child], results: Integers, width: int, context: SearchContext
    ) -> StepResult:
        earned = context.arena.scores(results).tolist()
        self.members = [context.admit(child, score) for child, score in zip(children, earned, strict=True)]
        wins, ties, _ = (results[:, :TURNS].sum(axis=0) / results[:, :TURNS].sum()).tolist()
        return StepResult(best_first(self.members)[:1], len(children), in_rows(earned, width), wins, ties)


def _founders(count: int, context: SearchContext) -> list[Child]:
    return [Child(random_88(context.pool, context.rng), "random") for _ in range(count)]


@dataclass
class PerryPhase1(_Generational):
    """Everyone fights the same few opponents at random placements, and the top tenth breeds."""

    name: Literal["perry1"] = "perry1"
    size: int = 1000

    def step(self, context: SearchContext) -> StepResult:
        if self.members:
            champions = best_first(self.members)[: max(1, self.size // 10)]
            children = [child for _ in range(self.size // 2) for child in self._offspring(champions, context)]
        else:
            children = _founders(self.size, context)
        panel = context.fixed_sample(2 * MOST_OPPONENTS)
        sample = Sample(panel.opponents, panel.positions, rounds_each=1, permute=False)
        positions = context.arena.positions(len(children) * len(sample.opponents), context.rng)
        results = context.arena.fight([child.genome for child in children], sample, positions)
        return self._replace(children, totals(results), 40, context)


@dataclass
class PerryPhase2(_Generational):
    """On a torus, each warrior fights its eight neighbours, and two of them parent its successor."""

    name: Literal["perry2"] = "perry2"
    side: int = 30

    def step(self, context: SearchContext) -> StepResult:
        around = neighbours(self.side)
        if self.members:
            circles = ([self.members[cell] for cell in cells] for cells in around.tolist())
            children = [self._offspring(circle, context)[0] for circle in circles]
        else:
            children = _founders(len(around), context)
        # The first four directions are the opposites of the rest, so each pair meets once.
        pairs = np.column_stack([np.repeat(np.arange(len(around)), 4), around[:, :4].ravel()])
        rules = context.arena.rules
        roster = Roster(rules, *pack([child.genome for child in children], rules))
        duels = context.arena.duel(roster, pairs, 2, context.rng)
        results = np.zeros((len(around), 4), np.int64)
        np.add.at(results, pairs[:, 0], duels)
        np.add.at(results, pairs[:, 1], duels[:, [LOSSES, TIES, WINS, TURNS]])
        return self._replace(children, results, self.side, context)


def neighbours(side: int) -> Integers:
    """[cell, direction]: the eight cells around each cell of a square torus."""
    cells = np.arange(side * side).reshape(side, side)
    steps = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]
    return np.stack([np.roll(cells, step, axis=(0, 1)).ravel() for step in steps], axis=1)
