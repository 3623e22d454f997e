"""Score the daemon's candidates and residents on one sample, so that they compare. Start at Scorer."""

from collections.abc import Callable
from random import Random

from evolver.genome import Genome
from evolver.search.arena import Arena
from evolver.search.run import Run

KEPT_SCORES = 1000


class Scorer:
    """Each genome is fought once, on a fresh sample: a champion was chosen for its luck on the run's."""

    def __init__(self, run: Run) -> None:
        self.run = run
        state = run.state
        self._arena = Arena(state.rules, state.opponents, run.context.arena.threads, formula=state.formula)
        self._sample = self._arena.sample(run.context.confirmation_rounds, Random())
        self._scores: dict[Genome, float] = {}

    def score(self, genome: Genome, heartbeat: Callable[[], None]) -> float:
        if genome not in self._scores:
            if len(self._scores) >= KEPT_SCORES:
                self._scores.clear()
            self._arena.heartbeat = heartbeat
            [self._scores[genome]] = self._arena.score([genome], self._sample)
        return self._scores[genome]
