"""Line up two warriors. Start at align()."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from mars import Warrior

SHORTEST_MOVED_RUN = 2  # a lone line turns up somewhere in any warrior

LinePair = tuple[int, int]


@dataclass(frozen=True)
class ComparedLine:
    """One row of a side-by-side view. Lines are indexes into Warrior.code."""

    left: int | None
    right: int | None
    kind: Literal["same", "constants", "starter", "apart"]
    """"constants": the same instruction but for its numbers or unused modes."""


def align(left: Sequence[int], right: Sequence[int]) -> list[LinePair]:
    """Pairs of equal shapes: runs that stand in the same order, then runs that were moved."""
    ours, theirs = list(left), list(right)
    matches: list[LinePair] = []
    shortest = 1
    while True:
        blocks = SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()
        found = [(i + step, j + step) for i, j, size in blocks if size >= shortest for step in range(size)]
        if not found:
            return sorted(matches)
        matches += found
        for i, j in found:
            ours[i], theirs[j] = -1, -2
        shortest = SHORTEST_MOVED_RUN


def side_by_side(
    left: Warrior, right: Warrior, matches: Sequence[LinePair], starter: set[LinePair]
) -> list[ComparedLine]:
    """Every line of both, in the left one's order."""
    partner = dict(matches)
    taken = set(partner.values())

    def unmatched_from(line: int) -> Iterator[ComparedLine]:
        while line < len(right.code) and line not in taken:
            yield ComparedLine(None, line, "apart")
            line += 1

    rows = list(unmatched_from(0))
    for line, cell in enumerate(left.code):
        if (other := partner.get(line)) is None:
            rows.append(ComparedLine(line, None, "apart"))
            continue
        if (line, other) in starter:
            rows.append(ComparedLine(line, other, "starter"))
        else:
            rows.append(ComparedLine(line, other, "same" if cell == right.code[other] else "constants"))
        rows += unmatched_from(other + 1)
    return rows
