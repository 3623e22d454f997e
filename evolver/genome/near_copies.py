"""Tell whether one warrior is a near copy of another. Start at Fingerprint.is_near_copy_of().

Only working lines count, so names, padding and decoys hide nothing. A fingerprint holds sets, so the order of
a warrior's parts hardly matters, and the many like lines of a quickscan count once.
"""

from collections import Counter
from collections.abc import Set
from itertools import pairwise
from typing import NamedTuple, Self

from mars import Warrior
from mars.analysis.working_lines import shape, working_lines

LEAST_SHARE_OF_LARGER = 0.25  # a few common lines can be found in any long warrior
VARIANT_TRAITS = 12  # of structure, as when two lines change
MOST_LIKE_LINES = 5  # more of one shape are a quickscan, whose constants would drown the rest


class Threshold(NamedTuple):
    """How many traits two warriors must share. `python -m benchmarks.near_copies` measures the effect."""

    traits: int
    share_of_smaller: float

    def is_met(self, ours: Set[object], theirs: Set[object]) -> bool:
        smaller, larger = sorted((len(ours), len(theirs)))
        needed = max(self.traits, self.share_of_smaller * smaller, LEAST_SHARE_OF_LARGER * larger)
        return len(ours & theirs) >= needed


SAME_STRUCTURE = Threshold(12, 0.8)  # five lines have nine such traits at most, so on nano constants decide
SAME_DETAILS = Threshold(6, 0.6)


class Fingerprint(NamedTuple):
    lines: tuple[object, ...]
    """The working lines themselves, for warriors that are too short to meet a threshold."""
    structure: frozenset[object]
    """Each instruction without its constants, and each pair of them that follow one another."""
    details: frozenset[object]
    """Each instruction without its constants, and each constant other than 0 with its opcode and field."""

    @classmethod
    def of(cls, warrior: Warrior) -> Self:
        lines = [warrior.code[index] for index in working_lines(warrior)]
        shapes = [shape(line) for line in lines]
        counts = Counter(shapes)
        telling = [line for line in lines if counts[shape(line)] <= MOST_LIKE_LINES]
        a_fields = [(line.opcode, "a", line.a) for line in telling if line.a]
        b_fields = [(line.opcode, "b", line.b) for line in telling if line.b]
        return cls(
            tuple(lines), frozenset([*shapes, *pairwise(shapes)]), frozenset([*shapes, *a_fields, *b_fields])
        )

    def is_near_copy_of(self, other: "Fingerprint") -> bool:
        return (
            self.lines == other.lines
            or SAME_STRUCTURE.is_met(self.structure, other.structure)
            or SAME_DETAILS.is_met(self.details, other.details)
        )

    def is_variant_of(self, other: "Fingerprint") -> bool:
        """A near copy throughout. Two designs that share only their quickscan are not."""
        return self.is_near_copy_of(other) and len(self.structure ^ other.structure) <= VARIANT_TRAITS
