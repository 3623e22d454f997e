"""Fight many matches of two warriors in one call. Start at fight_pairs()."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mars.arguments import check_rules, check_warriors, check_whole_numbers
from mars.checks import require
from mars.engine import jobs
from mars.engine.layout import RECORD_HEAD, Job
from mars.engine.seeds import check_position, seed_for_position
from mars.match import pack
from mars.rules import Rules, RulesError
from mars.warrior import Warrior

OUTCOME_BY_SURVIVOR_BITS = np.array([-1, 0, 2, 1], np.int64)  # a duel always has a survivor


def as_int64(values: ArrayLike) -> NDArray[np.int64]:
    return np.array(values, np.int64, order="C")


def whole_numbers(name: str, values: ArrayLike) -> NDArray[np.int64]:
    """Like as_int64(), which would round 1.5 down and read "7" as a number."""
    array = np.asarray(values)
    if array.size and array.dtype.kind not in "iu":
        raise TypeError(f"{name} must hold whole numbers, not {array.dtype.name}")
    return as_int64(array)


class Roster:
    """The warriors that fight_pairs() picks from. `code` is [warrior, line, (form, a, b)], with padding."""

    def __init__(self, rules: Rules, code: ArrayLike, lengths: ArrayLike, starts: ArrayLike) -> None:
        check_rules(rules)
        self.rules = rules
        self.code, self.lengths, self.starts = as_int64(code), as_int64(lengths), as_int64(starts)
        if self.code.shape[2:] != (3,) or not self.lengths.shape == self.starts.shape == self.code.shape[:1]:
            raise RulesError(
                "a roster needs code of shape [warriors, lines, 3], and a length and a start for each"
            )

    @classmethod
    def of(cls, warriors: Sequence[Warrior], rules: Rules) -> Self:
        check_warriors(warriors, rules)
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
    *,
    play_repeats: bool = False,
) -> NDArray[np.int64]:
    """For each pair of roster indexes: the first one's wins, ties and losses, and the turns they lasted.

    Each row is what mars.fight() gives, except that no PIN shares P-space.
    `position` is one number for all pairs, or one for each. `progress` counts the rounds of all pairs.
    `play_repeats` plays a placement each time it comes up, for timing the simulator. It changes no result.
    """
    check_whole_numbers(threads=threads)
    job = plan_pairs(roster, pairs, rounds, position, permute)
    job.play_repeats = bool(play_repeats)
    played = jobs.run(job, threads, progress)
    results = np.frombuffer(played.tallies, np.int64).reshape(-1, 6)[:, :4].copy()
    results[:, 3] = np.frombuffer(played.turns, np.int64)
    return results


def round_outcomes(
    roster: Roster,
    pairs: ArrayLike,
    rounds: int,
    position: ArrayLike,
    permute: bool = False,
    threads: int | None = None,
    progress: jobs.Progress | None = None,
) -> NDArray[np.int64]:
    """Like fight_pairs(), but [pair, round]: 0 where the first warrior won, 1 for a tie and 2 for a loss."""
    check_whole_numbers(threads=threads)
    job = plan_pairs(roster, pairs, rounds, position, permute)
    records = np.frombuffer(jobs.keep_records(job), np.int64).reshape(job.matches, rounds, RECORD_HEAD + 2)
    jobs.run(job, threads, progress)
    return OUTCOME_BY_SURVIVOR_BITS[records[:, :, 1]]


def plan_pairs(roster: Roster, pairs: ArrayLike, rounds: int, position: ArrayLike, permute: bool) -> Job:
    require(roster, Roster, "roster", "a Roster, as Roster.of(warriors, rules) makes")
    check_whole_numbers(rounds=rounds)
    entrants = whole_numbers("pairs", pairs)
    if entrants.size and entrants.shape[1:] != (2,):
        raise RulesError(f"pairs must have the shape [pairs, 2], not {list(entrants.shape)}")
    positions = np.full(entrants.size // 2, whole_numbers("position", position))
    if entrants.size:
        for extreme in (positions[positions.argmin()], positions[positions.argmax()]):
            check_position(extreme, roster.rules)
    seeds = seed_for_position(positions, roster.rules, permute)
    tables = jobs.Tables(roster.code, roster.lengths, roster.starts, entrants, seeds)
    return jobs.plan(tables, roster.rules, 2, rounds, permute)
