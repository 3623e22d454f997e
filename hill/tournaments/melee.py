"""Many warriors in one core, in heats drawn from the seed. Start at plan()."""

import math

import numpy as np

from hill.rules.fighting import Tallies
from hill.rules.seeds import draw
from hill.tournaments.model import Setup
from hill.tournaments.ranking import Scores
from hill.tournaments.stages import Field, Stage
from mars.analysis.margins import score_variance


def heats(entrants: int, heat_size: int, heats_each: int, seed: str, purpose: str) -> list[list[int]]:
    """Full heats, equally many for each entrant: `heats_each`, or the next number that divides evenly."""
    step = heat_size // math.gcd(entrants, heat_size)
    queue: list[int] = []
    for lap in range(math.ceil(heats_each / step) * step):
        draws = [draw(seed, "heats", purpose, lap, entrant) for entrant in range(entrants)]
        order = sorted(range(entrants), key=draws.__getitem__)
        # The last lap may have left a heat unfilled. Nobody already in it may complete it.
        seated = queue[len(queue) - len(queue) % heat_size :]
        fillers = [entrant for entrant in order if entrant not in seated][: heat_size - len(seated)]
        queue += fillers + [entrant for entrant in order if entrant not in fillers]
    return [queue[start : start + heat_size] for start in range(0, len(queue), heat_size)]


def plan(field: Field, setup: Setup) -> Stage:
    entrants = np.repeat(np.arange(len(field.programs)), field.copies)
    if len(entrants) < 2:
        return field.stage("melee", np.empty((0, 2), np.int64), melee=True)
    heat_size = min(setup.heat_size, len(entrants))
    drawn = heats(len(entrants), heat_size, setup.heats_each, field.seed, field.rule_set.name)
    return field.stage("melee", entrants[np.array(drawn)], melee=True)


def score(field: Field, stage: Stage, tallies: Tallies) -> Scores:
    """Each program's mean over its heats. Entrants with identical code pool theirs."""
    heat_size = stage.seats.shape[1]
    outcome_scores = field.rule_set.outcome_scores(heat_size)
    seated = stage.seats.ravel()
    rounds = tallies.reshape(len(seated), heat_size + 1)

    totals = np.zeros((len(stage.warriors), heat_size + 1), np.int64)
    np.add.at(totals, seated, rounds)
    played = np.maximum(np.bincount(seated, minlength=len(totals)), 1)
    values = totals @ outcome_scores / (played * stage.rounds)
    shares = np.stack([totals[:, 0], totals[:, 1:-1].sum(axis=1), totals[:, -1]], axis=1)

    # The spread among heats holds both the luck of the draw and that of the placements. One imagined
    # heat with the whole field's spread keeps a few equal heats from looking certain.
    heat_scores = rounds @ outcome_scores / stage.rounds
    squares = np.bincount(seated, (heat_scores - values[seated]) ** 2, minlength=len(totals))
    spread = (squares + (heat_scores.var() if len(seated) else 0)) / played
    variances = np.maximum(spread / played, score_variance(totals, outcome_scores))  # heats may all be equal
    return Scores(values, np.diag(variances), 100 * shares / (played * stage.rounds)[:, None])
