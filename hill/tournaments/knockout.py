"""A bracket seeded from the round robin. Start at bracket()."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from hill.rules.seeds import draw
from hill.tournaments.model import Tournament
from hill.tournaments.ranking import SCORE_DECIMALS, Placing
from hill.tournaments.round_robin import duel_noise
from hill.tournaments.stages import ABSENT, Field, Results, Stage
from mars.analysis.margins import Floats, margin


@dataclass(frozen=True)
class Duel:
    """The better seed comes first. A bye has one entrant and no scores."""

    entrants: tuple[str, ...]
    seeds: tuple[int, ...]
    scores: tuple[float, ...] = ()
    """The mean over the rule sets."""
    close: bool = False
    """Whether the two scores are within sampling error."""

    @property
    def winning_side(self) -> int:
        """The better seed wins a tie."""
        return int(bool(self.scores) and self.scores[1] > self.scores[0])

    @property
    def winner(self) -> str:
        return self.entrants[self.winning_side]


def seed_order(size: int) -> list[int]:
    """Seeds from top to bottom of a bracket (1, 4, 2, 3), so that the best meet last."""
    order = [1]
    while len(order) < size:
        order = [seed for upper in order for seed in (upper, 2 * len(order) + 1 - upper)]
    return order


def bracket(
    tournament: Tournament, fields: Sequence[Field], table: Sequence[Placing], results: Results
) -> tuple[list[list[Duel]], list[Stage]]:
    """The levels that the results decide, and the stages of those levels and of the next."""
    seeded = sorted(table, key=lambda row: (row.rank, draw(tournament.seed, "seeding", row.entrant)))
    entrant_of = {seed: row.entrant for seed, row in enumerate(seeded, 1)}
    index_of = {entry.entrant: index for index, entry in enumerate(tournament.entries)}
    levels: list[list[Duel]] = []
    stages: list[Stage] = []
    alive = seed_order(len(table))
    while len(alive) > 1:
        slots = [sorted(set(alive[at : at + 2]) & entrant_of.keys()) for at in range(0, len(alive), 2)]
        duels = [Duel(tuple(entrant_of[seed] for seed in slot), tuple(slot)) for slot in slots]
        fought = [at for at, slot in enumerate(slots) if len(slot) == 2]
        sides = np.array([[index_of[entrant] for entrant in duels[at].entrants] for at in fought])
        planned = [_plan(field, field.program_of[sides], len(levels) + 1) for field in fields]
        stages += planned
        if any(len(stage) and stage.key not in results for stage in planned):
            break
        parts = [_score(f, f.program_of[sides], b, results) for f, b in zip(fields, planned, strict=True)]
        scores = np.mean([part[0] for part in parts], axis=0).round(SCORE_DECIMALS)
        errors = margin(np.sum([part[1] for part in parts], axis=0)) / len(parts)
        for at, (first, second), error in zip(fought, scores.tolist(), errors.tolist(), strict=True):
            duels[at] = replace(duels[at], scores=(first, second), close=abs(first - second) <= error)
        levels.append(duels)
        alive = [duel.seeds[duel.winning_side] for duel in duels]
    return levels, stages


def final_ranking(levels: Sequence[Sequence[Duel]], table: Sequence[Placing]) -> list[Placing]:
    """By the level reached, and among those who left at one level by the round robin."""
    reached = {duel.winner: number for number, level in enumerate(levels, 1) for duel in level}
    merit = {row.entrant: (-reached.get(row.entrant, 0), row.rank) for row in table}
    ordered = sorted(table, key=lambda row: merit[row.entrant])
    ranks: dict[tuple[int, int], int] = {}
    final = []
    for place, row in enumerate(ordered, 1):
        rank = ranks.setdefault(merit[row.entrant], place)
        final.append(replace(row, rank=rank, best_rank=rank, worst_rank=rank))
    return final


def _plan(field: Field, programs: np.ndarray, level: int) -> Stage:
    return field.stage(f"knockout-{level}", programs[(programs != ABSENT).all(axis=1)])


def _score(field: Field, programs: np.ndarray, stage: Stage, results: Results) -> tuple[Floats, Floats]:
    """Both sides' scores, and the variance of their difference. Having no warrior is a forfeit."""
    present, outcome_scores = programs != ABSENT, field.rule_set.outcome_scores()
    scores = present * float(outcome_scores.max())
    noise = np.zeros(len(programs))
    if len(stage):
        tallies = results[stage.key]
        fought = tallies @ outcome_scores / stage.rounds
        twins = stage.seats[:, 0] == stage.seats[:, 1]
        fought[twins] = fought[twins].mean(axis=1, keepdims=True)
        variances, covariances = duel_noise(tallies[:, 0], outcome_scores)
        scores[present.all(axis=1)] = fought
        noise[present.all(axis=1)] = (variances.sum(axis=1) - 2 * covariances) * field.is_sampled(stage.seats)
    return scores, noise
