"""Fight many matches under one set of rules, for a worker or a local tournament. Start at fight_matches()."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

import mars
from hill.rules.code import CELL, Code, fighters
from mars.batch import Roster, fight_pairs

Tallies = NDArray[np.int32]
"""[match, seat, outcome]: for each match, what mars.fight() gives as `tallies`."""


class MatchRules(NamedTuple):
    rules: mars.Rules
    rounds: int
    permute: bool


def fight_matches(
    under: MatchRules,
    programs: Sequence[Code],
    seats: ArrayLike,
    positions: ArrayLike,
    threads: int | None,
    progress: Callable[[int], None],
) -> Tallies:
    """`seats` is [match, seat], and indexes `programs`. `progress` gets the rounds done; it may raise."""
    rules, rounds, permute = under
    seats, positions = np.asarray(seats), np.asarray(positions)
    count, size = seats.shape
    tallies = np.zeros((count, size, size + 1), np.int32)
    # Duels go to the simulator in one call, unless they are self-fights that share P-space.
    has_pin = np.array([code.pin is not None for code in programs])
    is_duel = (size == 2) & ~((seats[:, 0] == seats[:, 1]) & has_pin[seats[:, 0]])
    if done := int(is_duel.sum()):
        duels = fight_pairs(
            _roster(rules, programs), seats[is_duel], rounds, positions[is_duel], permute, threads, progress
        )
        tallies[is_duel, 0], tallies[is_duel, 1] = duels[:, :3], duels[:, 2::-1]
    if done == count:
        return tallies
    others, threads = np.flatnonzero(~is_duel), threads or mars.usable_cores()

    def report(_rounds_of_one_match: int) -> None:
        progress(done * rounds)

    def fight(match: int) -> list[list[int]]:
        warriors = fighters([programs[seat] for seat in seats[match]], len(set(seats[match])) == 1)
        position, own_threads = int(positions[match]), max(threads // len(others), 1)
        return mars.fight(warriors, rules, rounds, position, permute, own_threads, progress=report).tallies

    with ThreadPoolExecutor(threads) as pool:
        for match, fought in zip(others, pool.map(fight, others), strict=True):
            tallies[match], done = fought, done + 1
            progress(done * rounds)
    return tallies


def _roster(rules: mars.Rules, programs: Sequence[Code]) -> Roster:
    sizes = [len(code.cells) for code in programs]
    longest = max(sizes)
    padded = np.frombuffer(b"".join([code.cells.ljust(longest, b"\0") for code in programs]), CELL)
    lengths, starts = np.array(sizes) // CELL.itemsize, [code.start for code in programs]
    return Roster(rules, padded.reshape(len(programs), -1, 3), lengths, starts)
