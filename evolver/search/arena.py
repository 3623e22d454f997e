"""Score many genomes at once on the simulator. Start at Arena.fight()."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
from numpy.typing import NDArray

import mars
from evolver.genome import Genome
from evolver.search.packing import Packed, pack
from mars import Rules
from mars.analysis.margins import margin, score_variance
from mars.batch import Roster, fight_pairs
from mars.score import DEFAULT_FORMULA

Integers = NDArray[np.int64]
Scores = NDArray[np.float64]
WINS, TIES, LOSSES, TURNS = range(4)
WIN_POINTS = 3
MELEE_FORMULA = "11-S"  # a tie pays nine tenths of a win, because in a melee it is staying alive that pays


@dataclass
class Work:
    """What a run has cost. Turns (instructions executed) compare runs on any machine."""

    rounds: int = 0
    turns: int = 0
    kernel_seconds: float = 0.0


@dataclass(frozen=True)
class Sample:
    """The matches that every genome plays. All get the same placements, so their scores compare fairly."""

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


def tie_points(formula: str) -> float:
    """What a tie is worth under this score formula, when a win is scaled to WIN_POINTS."""
    win, tie = mars.survivor_points(2, formula)
    if not 0 <= tie <= win or not win:
        raise mars.FormulaError(
            f"the score formula {formula} pays {win} for a win and {tie} for a tie. "
            "Breeding needs a win to pay more than 0, and a tie from 0 up to as much as a win"
        )
    return WIN_POINTS * tie / win


class Arena:
    """Fights genomes, and counts the work.

    `heartbeat` is called during fights. An exception from it abandons the fight.
    """

    def __init__(
        self,
        rules: Rules,
        opponents: Sequence[Genome] = (),
        threads: int | None = None,
        work: Work | None = None,
        heartbeat: Callable[[], None] = lambda: None,
        formula: str = DEFAULT_FORMULA,
    ) -> None:
        self.rules = rules
        self.formula = formula
        self._tie_points = tie_points(formula)
        self.opponents = list(opponents)
        self.threads = threads
        self.work = work or Work()
        self.heartbeat = heartbeat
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
        """Random values for pMARS's -F, from each of which the placements vary between rounds."""
        words = np.frombuffer(rng.randbytes(4 * count), "<u4").astype(np.int64)
        nearest = self.rules.min_distance
        positions = nearest + words % (mars.MAX_POSITION - nearest)
        return np.where(positions == nearest, mars.varying_position(nearest, self.rules), positions)

    def fight(self, genomes: Sequence[Genome], sample: Sample, positions: Integers | None = None) -> Integers:
        """[genome, opponent, (wins, ties, losses, turns)]. `positions` gives each match its own -F."""
        # Sums of floats over a transposed view round differently, and a seed must keep its result.
        return np.ascontiguousarray(self.fight_packed(pack(genomes, self.rules), sample, positions))

    def fight_packed(self, genomes: Packed, sample: Sample, positions: Integers | None = None) -> Integers:
        count, matches = len(genomes.lengths), len(sample.opponents)
        roster = Roster(self.rules, *self._packed_opponents.take(sample.opponents).followed_by(genomes))
        # All meet one opponent before the next. Relatives play alike, so the processor predicts them better.
        pairs = np.empty((matches, count, 2), np.int64)
        pairs[..., 0] = np.arange(matches, matches + count)
        pairs[..., 1] = np.arange(matches)[:, None]
        if positions is None:
            positions = sample.positions.repeat(count)
        else:
            positions = positions.reshape(count, matches).T.ravel()
        results = self._play(roster, pairs.reshape(-1, 2), sample.rounds_each, positions, sample.permute)
        return results.reshape(matches, count, 4).swapaxes(0, 1)

    def is_exact(self, sample: Sample) -> bool:
        """Whether it has every placement against every opponent, so that no sample could say more."""
        return (len(sample.opponents), sample.rounds_each) == (len(self.opponents), self.rules.placements)

    def score(self, genomes: Sequence[Genome], sample: Sample) -> list[float]:
        return list(self.scores(totals(self.fight(genomes, sample))).tolist())

    def scores(self, results: Integers) -> Scores:
        """0 to 300 for each row of (wins, ties, losses, turns)."""
        rounds = results[..., WINS] + results[..., TIES] + results[..., LOSSES]
        points = WIN_POINTS * results[..., WINS] + self._tie_points * results[..., TIES]
        return np.asarray(100 * points / rounds, np.float64)

    def margins(self, results: Integers, sample: Sample) -> Scores:
        """Half the width of a 95% interval for each genome's score, from what fight() gave."""
        matches = len(sample.opponents)
        if matches < len(self.opponents):  # the choice of opponents is a matter of chance too
            return margin(self.scores(results).var(axis=1, ddof=1) / matches)
        variances = score_variance(results[..., :TURNS], [100 * WIN_POINTS, 100 * self._tie_points, 0])
        unplayed_share = 1 - sample.rounds_each / self.rules.placements if sample.permute else 1
        return margin(variances.mean(axis=1) * unplayed_share / matches)

    def duel(self, roster: Roster, pairs: Integers, rounds: int, rng: Random) -> Integers:
        """[pair, (wins, ties, losses, turns)] for pairs of indexes into `roster`, placed at random."""
        return self._play(roster, pairs, rounds, self.positions(len(pairs), rng), permute=False)

    def _play(
        self, roster: Roster, pairs: Integers, rounds: int, positions: Integers, permute: bool
    ) -> Integers:
        self.heartbeat()
        began = time.perf_counter()
        try:
            results = fight_pairs(
                roster, pairs, rounds, positions, permute, self.threads, lambda _: self.heartbeat()
            )
        finally:
            self.work.kernel_seconds += time.perf_counter() - began
        self.work.rounds += len(pairs) * rounds
        self.work.turns += int(results[:, TURNS].sum())
        return results
