"""Drop weak children after a few rounds, so that most rounds go to the promising ones. Start at Race."""

import math
from collections.abc import Sequence
from random import Random

import numpy as np

from evolver.genome import Genome
from evolver.search.arena import TURNS, Arena, Integers, Scores, totals
from evolver.search.packing import pack

ROUND_DEVIATION = 135  # of one round's score, which is 0, 100 or 300
DEVIATIONS_BEHIND = 1.0  # a good child lost by bad luck costs less than the rounds that would save it
KEPT_SHARE = 1 / 3


class Race:
    """Children play one stage after another. Each stage is a fresh sample, so no family can learn it."""

    def __init__(
        self, arena: Arena, children: Sequence[Genome], members: Sequence[Genome], rng: Random
    ) -> None:
        self.running: Integers = np.arange(len(children))
        """The indexes of the children that are left, best first."""
        self.rounds = 0
        self._arena, self._rng = arena, rng
        self._children, self._members = pack(children, arena.rules), pack(members, arena.rules)
        self._totals = np.zeros((len(children), 4), np.int64)

    @property
    def scores(self) -> Scores:
        """Of those that are running, over all stages so far."""
        return self._arena.scores(self._totals[self.running])

    def play(self, stages: Sequence[int], score_to_beat: float) -> None:
        """After each stage of that many rounds, keep the best third, less those too far below this score."""
        for rounds in stages:
            if len(self.running):
                self._play_stage(rounds)
                self.running = self.running[: math.ceil(len(self.running) * KEPT_SHARE)]
                slack = DEVIATIONS_BEHIND * deviation(self.rounds)
                self.running = self.running[self.scores + slack > score_to_beat]

    def _play_stage(self, rounds: int) -> None:
        """The first also removes twins: children that play exactly as a member or another child does."""
        sample = self._arena.sample(rounds, self._rng)
        if self.rounds:
            results = self._arena.fight_packed(self._children.take(self.running), sample)
            self._totals[self.running] += totals(results)
        else:
            first_child = len(self._members.lengths)
            results = self._arena.fight_packed(self._members.followed_by(self._children), sample)
            self._totals += totals(results[first_child:])
            originals = _originals(results)
            self.running = originals[originals >= first_child] - first_child
        self.rounds += sample.rounds
        self.running = self.running[np.argsort(-self.scores, kind="stable")]


def deviation(rounds: int) -> float:
    """The standard deviation of a score over this many rounds."""
    return ROUND_DEVIATION / math.sqrt(rounds)


def _originals(results: Integers) -> Integers:
    """The first of each set of twins. Equal results and turns in every match almost prove equal play."""
    weights = np.arange(1, results.shape[1] + 1) ** 3 * 2 + 1
    fingerprints = (results[..., TURNS] * 1009 + results[..., 0] * 31 + results[..., 1]) @ weights
    return np.sort(np.unique(fingerprints, return_index=True)[1])
