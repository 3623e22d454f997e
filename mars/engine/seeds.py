"""Derive the seed from which pMARS draws a match's positions."""

import os
from collections.abc import Sequence
from ctypes import c_int32
from typing import Any

from mars.instruction import Mode
from mars.rules import Rules, RulesError
from mars.warrior import Warrior

MAX_POSITION = 2**30 - 1  # pMARS doubles it for -P, in a signed 32-bit number


def next_seed(seed: int) -> int:
    """Park and Miller's "minimal standard" generator."""
    return seed * 16807 % (2**31 - 1)


def check_position(position: int, rules: Rules) -> None:
    if not rules.min_distance <= position <= MAX_POSITION:
        raise RulesError(
            f"the position must be from {rules.min_distance} (the minimum distance) "
            f"to {MAX_POSITION}, not {position}"
        )


def varying_position(position: int | None, rules: Rules) -> int:
    """A position from which the placements vary between rounds: `position` if it is one, or a random one.

    From the minimum distance, pMARS's generator has the seed 0 and never leaves it. That position is
    replaced by the largest that gives the same first round. A small one would repeat it in the second.
    """
    if position is None:
        return rules.min_distance + 1 + int.from_bytes(os.urandom(8)) % (MAX_POSITION - rules.min_distance)
    check_position(position, rules)
    if position > rules.min_distance:
        return position
    return MAX_POSITION - (MAX_POSITION - position) % max(rules.placements // 2, 1)


def seed_for_position(position: Any, rules: Rules, permute: bool) -> Any:
    """The seed of -F, for one position or an array of them."""
    return (position - rules.min_distance) * (2 if permute else 1)


def seed_for_code(warriors: Sequence[Warrior]) -> int:
    """The seed of -f: a checksum of the instructions as pMARS holds them."""

    def mode_number(mode: Mode) -> int:
        return mode if mode < Mode.A_INDIRECT else 128 + mode - (Mode.A_INDIRECT - Mode.B_INDIRECT)

    numbers = [
        number
        for warrior in warriors
        for opcode, modifier, a_mode, a, b_mode, b in warrior.code
        for number in (8 * opcode + modifier, mode_number(a_mode), mode_number(b_mode), a, b)
    ]
    return next_seed(c_int32(sum(number ^ index for index, number in enumerate(numbers))).value)
