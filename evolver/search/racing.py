"""Drop weak children after a few rounds, so that most rounds go to the promising ones. Start at race()."""

import math
from collections.abc import Sequence
from random import Random

import numpy as np

from evolver.search.arena import TURNS, Arena, Evaluation, Integers, totals
from evolver.search.packing import Packed

ROUND_DEVIATION = 135  # of one round's score, which is 0, 100 or 300
DEVIATIONS_BEHIND = 1.0  # a good child lost by bad luck costs less than the rounds that would save it
KEPT_SHARE = 1 / 3


def race(
    arena: Arena, children: Packed, members: Packed, stages: Sequence[int], score_to_beat: float, rng: Random
) -> Evaluation[list[int]]:
    """The indexes of the children that may score above `score_to_beat`, best first.

    Each stage is a fresh sample of that many rounds, so no family can learn it. The first also removes
    twins: children that play exactly as a member or an earlier child does.
    """
    running, first_child = np.arange(len(children.lengths)), len(members.lengths)
    so_far = np.zeros((len(running), 4), np.int64)
    played = 0
    for rounds in stages:
        if not len(running):
            break
        sample = arena.sample(rounds, rng)
        if played:
            so_far[running] += totals((yield from arena.fight_step(children.take(running), sample)))
        else:
            results = yield from arena.fight_step(members.followed_by(children), sample)
            so_far += totals(results[first_child:])
            originals = _originals(results)
            running = originals[originals >= first_child] - first_child
        played += sample.rounds
        estimates = arena.scores(so_far[running])
        leaders = np.argsort(-estimates, kind="stable")[: math.ceil(len(running) * KEPT_SHARE)]
        slack = DEVIATIONS_BEHIND * ROUND_DEVIATION / math.sqrt(played)
        running = running[leaders[estimates[leaders] + slack > score_to_beat]]
    return list(running.tolist())


def _originals(results: Integers) -> Integers:
    """The first of each set of twins. Equal results and turns in every match almost prove equal play."""
    weights = np.arange(1, results.shape[1] + 1) ** 3 * 2 + 1
    fingerprints = (results[..., TURNS] * 1009 + results[..., 0] * 31 + results[..., 1]) @ weights
    return np.sort(np.unique(fingerprints, return_index=True)[1])
