"""Everyone meets everyone once. Start at plan()."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from hill.rules.fighting import Tallies
from hill.tournaments.ranking import Scores
from hill.tournaments.stages import Field, Indexes, Stage
from mars.analysis.margins import Floats, score_covariance, score_variance

MATCHES_IN_A_PART = 30_000


def plan(field: Field) -> Stage:
    """Pair every two programs. A program meets itself only if several entrants sent it."""
    return _part(field, np.arange(len(field.programs)))


def plan_in_parts(field: Field) -> Iterator[Stage]:
    """The matches of plan(), in its order, about MATCHES_IN_A_PART at a time."""
    count = len(field.programs)
    step = max(MATCHES_IN_A_PART // max(count, 1), 1)
    for start in range(0, count, step):
        yield _part(field, np.arange(start, min(start + step, count)))


def _part(field: Field, firsts: Indexes) -> Stage:
    """The matches in which one of these consecutive programs has the first seat."""
    lowest_opponent = firsts + (field.copies[firsts] == 1)
    seats = np.argwhere(np.arange(len(field.programs)) >= lowest_opponent[:, None])
    seats[:, 0] += firsts[:1]
    return field.stage("round-robin", seats)


def add_head_to_head(table: Floats, field: Field, part: Stage, tallies: Tallies) -> None:
    """Add a part's matches to [program, opponent]: the score of one against the other."""
    _add_by_program(table, part, tallies @ field.rule_set.outcome_scores() / part.rounds)


def score(field: Field, stage: Stage, tallies: Tallies) -> Scores:
    """Each program's mean over the other entrants who have a warrior under these rules."""
    copies, outcome_scores = field.copies, field.rule_set.outcome_scores()
    opponents = max(int(copies.sum()) - 1, 1)
    meetings = copies - np.eye(len(copies))
    outcomes = [(_by_program(stage, tallies[:, :, kind]) * meetings).sum(axis=1) for kind in range(3)]
    fractions = np.stack(outcomes, axis=1) / (opponents * stage.rounds)

    variances, covariances = duel_noise(tallies[:, 0], outcome_scores)
    sampled = field.is_sampled(stage.seats)[:, None]
    weights = meetings / opponents
    covariance = (
        _by_program(stage, np.repeat(covariances[:, None], 2, axis=1) * sampled) * weights * weights.T
    )
    np.fill_diagonal(covariance, (_by_program(stage, variances * sampled) * weights**2).sum(axis=1))
    return Scores(fractions @ outcome_scores, covariance, 100 * fractions)


def duel_noise(first_seats: Tallies, outcome_scores: NDArray[np.int64]) -> tuple[Floats, Floats]:
    """From [match, (wins, ties, losses)]: the variance of each seat's score, and their covariance."""
    seats = outcome_scores, outcome_scores[::-1]
    variances = np.stack([score_variance(first_seats, scores) for scores in seats], axis=1)
    return variances, score_covariance(first_seats, *seats)


def _by_program(stage: Stage, by_seat: Floats | Tallies) -> Floats:
    """[match, seat] as [program, opponent]. A program that met itself gets the mean of both seats."""
    table = np.zeros((len(stage.warriors),) * 2)
    _add_by_program(table, stage, by_seat)
    return table


def _add_by_program(table: Floats, stage: Stage, by_seat: Floats | Tallies) -> None:
    first, second = stage.seats.T
    table[first, second] += by_seat[:, 0]
    table[second, first] += by_seat[:, 1]
    met_itself = first[first == second]
    table[met_itself, met_itself] /= 2
