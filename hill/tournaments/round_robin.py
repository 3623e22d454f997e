"""Everyone meets everyone once. Start at plan()."""

import numpy as np

from hill.rules.fighting import Tallies
from hill.rules.margins import Floats, score_covariance, score_variance
from hill.rules.scoring import points_by_outcome
from hill.tournaments.batches import Batch, Field
from hill.tournaments.ranking import Scores

SCORE_OF_OUTCOME = 100 * np.array(points_by_outcome(2))


def plan(field: Field) -> Batch:
    """A program meets itself only if several entrants sent it."""
    meets = np.triu(np.ones((len(field.programs),) * 2, np.bool_), 1)
    np.fill_diagonal(meets, field.copies > 1)
    return field.batch("round-robin", np.argwhere(meets))


def head_to_head(batch: Batch, tallies: Tallies) -> Floats:
    """[program, opponent]: the score of one against the other."""
    return _by_program(batch, tallies @ SCORE_OF_OUTCOME / batch.rounds)


def score(field: Field, batch: Batch, tallies: Tallies) -> Scores:
    """Each program's mean over the other entrants who have a warrior under these rules."""
    copies = field.copies
    opponents = max(int(copies.sum()) - 1, 1)
    meetings = copies - np.eye(len(copies))
    outcomes = [(_by_program(batch, tallies[:, :, kind]) * meetings).sum(axis=1) for kind in range(3)]
    fractions = np.stack(outcomes, axis=1) / (opponents * batch.rounds)

    variances, covariances = duel_noise(tallies[:, 0])
    sampled = field.is_sampled(batch.seats)[:, None]
    weights = meetings / opponents
    covariance = (
        _by_program(batch, np.repeat(covariances[:, None], 2, axis=1) * sampled) * weights * weights.T
    )
    np.fill_diagonal(covariance, (_by_program(batch, variances * sampled) * weights**2).sum(axis=1))
    return Scores(fractions @ SCORE_OF_OUTCOME, covariance, 100 * fractions)


def duel_noise(first_seats: Tallies) -> tuple[Floats, Floats]:
    """From [match, (wins, ties, losses)]: the variance of each seat's score, and their covariance."""
    seats = SCORE_OF_OUTCOME, SCORE_OF_OUTCOME[::-1]
    variances = np.stack([score_variance(first_seats, scores) for scores in seats], axis=1)
    return variances, score_covariance(first_seats, *seats)


def _by_program(batch: Batch, by_seat: Floats | Tallies) -> Floats:
    """[match, seat] as [program, opponent]. A program that met itself gets the mean of both seats."""
    table = np.zeros((len(batch.warriors),) * 2)
    first, second = batch.seats.T
    table[first, second] += by_seat[:, 0]
    table[second, first] += by_seat[:, 1]
    np.fill_diagonal(table, table.diagonal() / 2)
    return table
