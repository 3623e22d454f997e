"""Fight many matches of two warriors in one call. Start at fight_pairs()."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mars.engine import jobs
from mars.engine.seeds import check_position, seed_for_position
from mars.match import pack
from mars.rules import Rules, RulesError
from mars.warrior import Warrior


def as_int64(values: ArrayLike) -> NDArray[np.int64]:
    return np.array(values, np.int64, order="C")


class Roster:
    """The warriors that fight_pairs() picks from. `code` is [warrior, line, (form, a, b)], with padding."""

    def __init__(self, rules: Rules, code: ArrayLike, lengths: ArrayLike, starts: ArrayLike) -> None:
        self.rules = rules
        self.code, self.lengths, self.starts = as_int64(code), as_int64(lengths), as_int64(starts)
        if self.code.shape[2:] != (3,) or not self.lengths.shape == self.starts.shape == self.code.shape[:1]:
            raise RulesError(
                "a roster needs code of shape [warriors, lines, 3], and a length and a start for each"
            )

    @classmethod
    def of(cls, warriors: Sequence[Warrior], rules: Rules) -> Self:
        code, lengths, starts = pack(warriors, rules)
        return cls(rules, as_int64(code).reshape(len(warriors), max(lengths, default=0), 3), lengths, starts)

    def __len__(self) -> int:
        return len(self.lengths)


def fight_pairs(
    roster: Roster,
    pairs: ArrayLike,
    rounds: int,
    position: ArrayLike,
    permute: bool = False,
    threads: int | None = None,
    progress: jobs.Progress | None = None,
) -> NDArray[np.int64]:
    """For each pair of roster indexes: the first one's wins, ties and losses, and the turns they lasted.

    Each row is what mars.fight() gives, except that no PIN shares P-space.
    `position` is one number for all pairs, or one for each. `progress` counts the rounds of all pairs.
    """
    entrants = as_int64(pairs)
    if not entrants.size:
        return np.zeros((0, 4), np.int64)
    if entrants.shape[1:] != (2,):
        raise RulesError(f"pairs must have the shape [pairs, 2], not {list(entrants.shape)}")
    positions = np.full(len(entrants), position, np.int64)
    for extreme in (positions[positions.argmin()], positions[positions.argmax()]):
        check_position(extreme, roster.rules)
    seeds = seed_for_position(positions, roster.rules, permute)
    tables = jobs.Tables(roster.code, roster.lengths, roster.starts, entrants, seeds)
    played = jobs.run(jobs.plan(tables, roster.rules, 2, rounds, permute), threads, progress)
    results = np.frombuffer(played.tallies, np.int64).reshape(-1, 6)[:, :4].copy()
    results[:, 3] = np.frombuffer(played.turns, np.int64)
    return results
