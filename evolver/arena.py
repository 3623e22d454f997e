"""Fight many genomes at once on the simulator. Start at Arena.fight()."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
from numpy.typing import NDArray

import mars
from evolver.genome import Genome, Packed, pack
from mars import Rules
from mars.batch import Roster, fight_pairs

Integers = NDArray[np.int64]
Scores = NDArray[np.float64]
WINS, TIES, LOSSES, TURNS = range(4)


@dataclass
class Work:
    """What a run has cost. Turns (instructions executed) compare runs on any machine."""

    rounds: int = 0
    turns: int = 0
    kernel_seconds: float = 0.0


@dataclass(frozen=True)
class Sample:
    """The matches that every candidate plays, so that luck in placement falls on all alike."""

    opponents: Integers
    positions: Integers
    rounds_each: int
    permute: bool

    @property
    def rounds(self) -> int:
        return len(self.opponents) * self.rounds_each


def totals(results: Integers) -> Integers:
    """Each genome's sums over its opponents. einsum() is quicker than sum() on such short rows."""
    return np.asarray(np.einsum("gor->gr", results))


def scores(results: Integers) -> Scores:
    """0 to 300 for each row of (wins, ties, losses, turns)."""
    rounds = results[..., WINS] + results[..., TIES] + results[..., LOSSES]
    return np.asarray(100 * (3 * results[..., WINS] + results[..., TIES]) / rounds, np.float64)


class Arena:
    """`heartbeat` is called during fights. An exception from it abandons the fight.

    The next fight does the `chore` once, on this thread, while the other threads begin to play.
    """

    def __init__(
        self,
        rules: Rules,
        opponents: Sequence[Genome] = (),
        threads: int | None = None,
        work: Work | None = None,
        heartbeat: Callable[[], None] = lambda: None,
    ) -> None:
        self.rules = rules
        self.opponents = list(opponents)
        self.threads = threads
        self.work = work or Work()
        self.heartbeat = heartbeat
        self.chore: Callable[[], object] | None = None
        self._packed_opponents = pack(opponents, rules)

    def sample(self, rounds: int, rng: Random) -> Sample:
        """About `rounds` rounds over as many opponents as possible, or all placements if that is near."""
        count = min(len(self.opponents), max(1, rounds // 2))
        chosen = rng.sample(range(len(self.opponents)), count)
        rounds_each = 2 * max(1, round(rounds / count / 2))  # even, so that both start equally often
        if rounds_each > 0.7 * self.rules.placements:
            rounds_each = self.rules.placements
        permute = rounds_each > self.rules.placements // 8  # below that, few placements repeat anyway
        return Sample(np.array(sorted(chosen)), self.positions(count, rng), rounds_each, permute)

    def positions(self, count: int, rng: Random) -> Integers:
        """Random values for pMARS's -F."""
        words = np.frombuffer(rng.randbytes(4 * count), "<u4").astype(np.int64)
        return self.rules.min_distance + words % (mars.MAX_POSITION - self.rules.min_distance)

    def fight(self, genomes: Sequence[Genome], sample: Sample, positions: Integers | None = None) -> Integers:
        """[genome, opponent, (wins, ties, losses, turns)]. `positions` gives each match its own -F."""
        return self.fight_packed(pack(genomes, self.rules), sample, positions)

    def fight_packed(self, genomes: Packed, sample: Sample, positions: Integers | None = None) -> Integers:
        count, matches = len(genomes.lengths), len(sample.opponents)
        roster = Roster(self.rules, *self._packed_opponents.take(sample.opponents).followed_by(genomes))
        pairs = np.empty((count, matches, 2), np.int64)
        pairs[..., 0] = np.arange(matches, matches + count)[:, None]
        pairs[..., 1] = np.arange(matches)
        if positions is None:
            positions = sample.positions[None].repeat(count, 0).ravel()
        results = self.play(roster, pairs.reshape(-1, 2), sample.rounds_each, positions, sample.permute)
        return results.reshape(count, matches, 4)

    def score(self, genomes: Sequence[Genome], sample: Sample) -> list[float]:
        return list(scores(totals(self.fight(genomes, sample))).tolist())

    def duel(self, genomes: Sequence[Genome], pairs: Integers, rounds: int, rng: Random) -> Integers:
        """[pair, (wins, ties, losses, turns)] for pairs of indexes into `genomes`, placed at random."""
        roster = Roster(self.rules, *pack(genomes, self.rules))
        return self.play(roster, pairs, rounds, self.positions(len(pairs), rng), permute=False)

    def play(
        self, roster: Roster, pairs: Integers, rounds: int, positions: Integers, permute: bool
    ) -> Integers:
        self.heartbeat()
        began = time.perf_counter()
        try:
            results: Integers = fight_pairs(
                roster, pairs, rounds, positions, permute, self.threads, self._meanwhile
            )
        finally:
            self.work.kernel_seconds += time.perf_counter() - began
        self.work.rounds += len(pairs) * rounds
        self.work.turns += int(results[:, TURNS].sum())
        return results

    def _meanwhile(self, _rounds_done: int) -> None:
        self.heartbeat()
        chore, self.chore = self.chore, None
        if chore:
            began = time.perf_counter()
            chore()
            self.work.kernel_seconds -= (time.perf_counter() - began) / (self.threads or mars.usable_cores())
