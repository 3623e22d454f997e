"""Fight many genomes at once on the simulator. Start at Arena.fight()."""

import time
from collections import deque
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import NamedTuple, TypeVar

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


class Bout(NamedTuple):
    """One call of the simulator."""

    roster: Roster
    pairs: Integers
    rounds: int
    positions: Integers
    permute: bool


Verdict = TypeVar("Verdict")
Trial = Generator[Bout, Integers, Verdict]
"""Work that yields each bout that it needs, and is sent the results. Arena.hold() runs it."""


def totals(results: Integers) -> Integers:
    """Each genome's sums over its opponents. einsum() is quicker than sum() on such short rows."""
    return np.asarray(np.einsum("gor->gr", results))


def scores(results: Integers) -> Scores:
    """0 to 300 for each row of (wins, ties, losses, turns)."""
    rounds = results[..., WINS] + results[..., TIES] + results[..., LOSSES]
    return np.asarray(100 * (3 * results[..., WINS] + results[..., TIES]) / rounds, np.float64)


class Arena:
    """`heartbeat` is called during fights. An exception from it abandons the fight."""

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
        return self.hold([self.fighting(pack(genomes, self.rules), sample, positions)])[0]

    def fighting(self, genomes: Packed, sample: Sample, positions: Integers | None = None) -> Trial[Integers]:
        """fight() as a step of a trial."""
        count, matches = len(genomes.lengths), len(sample.opponents)
        roster = Roster(self.rules, *self._packed_opponents.take(sample.opponents).followed_by(genomes))
        pairs = np.empty((count, matches, 2), np.int64)
        pairs[..., 0] = np.arange(matches, matches + count)[:, None]
        pairs[..., 1] = np.arange(matches)
        if positions is None:
            positions = sample.positions[None].repeat(count, 0).ravel()
        results = yield Bout(roster, pairs.reshape(-1, 2), sample.rounds_each, positions, sample.permute)
        return results.reshape(count, matches, 4)

    def score(self, genomes: Sequence[Genome], sample: Sample) -> list[float]:
        return list(scores(totals(self.fight(genomes, sample))).tolist())

    def duel(self, genomes: Sequence[Genome], pairs: Integers, rounds: int, rng: Random) -> Integers:
        """[pair, (wins, ties, losses, turns)] for pairs of indexes into `genomes`, placed at random."""
        roster = Roster(self.rules, *pack(genomes, self.rules))
        return self.play(roster, pairs, rounds, self.positions(len(pairs), rng), permute=False)

    def hold(self, trials: Sequence[Trial[Verdict]]) -> list[Verdict]:
        """Give the trials a bout each in turn, so that one's Python runs during another's bout.

        They go on in the same order on any number of threads.
        """
        due = deque((index, partial(next, trial)) for index, trial in enumerate(trials))
        ready: deque[tuple[int, Bout]] = deque()
        verdicts: dict[int, Verdict] = {}

        def go_on() -> None:
            index, resume = due.popleft()
            try:
                ready.append((index, resume()))
            except StopIteration as end:
                verdicts[index] = end.value

        while due or ready:
            if not ready:
                go_on()
                continue
            index, bout = ready.popleft()
            results = self.play(*bout, chore=go_on if due else None)
            due.append((index, partial(trials[index].send, results)))
        return [verdicts[index] for index in range(len(trials))]

    def play(
        self,
        roster: Roster,
        pairs: Integers,
        rounds: int,
        positions: Integers,
        permute: bool,
        chore: Callable[[], None] | None = None,
    ) -> Integers:
        """This thread does the `chore` once, while the others begin to play."""
        chores = [chore] if chore else []

        def meanwhile(_rounds_done: int) -> None:
            self.heartbeat()
            if chores:
                began = time.perf_counter()
                chores.pop()()
                seconds = time.perf_counter() - began
                self.work.kernel_seconds -= seconds / (self.threads or mars.usable_cores())

        self.heartbeat()
        began = time.perf_counter()
        try:
            results: Integers = fight_pairs(
                roster, pairs, rounds, positions, permute, self.threads, meanwhile
            )
        finally:
            self.work.kernel_seconds += time.perf_counter() - began
        self.work.rounds += len(pairs) * rounds
        self.work.turns += int(results[:, TURNS].sum())
        return results
