"""Read the marks that say which constants to tune: `step equ 3048 ; tune 8..7992 by 8`. Start at read_mark().

A comment that looks like a mark is understood in full or refused, and never passed over.
"""

import re
from random import Random
from typing import NamedTuple

_MARK = re.compile(r";\s*tune\b[\s:=]*(?P<rest>[^;]*)", re.IGNORECASE)
_STRAY_MARK = re.compile(r"\btune[\s:=(\[]*[-+]?\d+\s*\.\.|;\s*tune\s*(;|$)", re.IGNORECASE)
_CONSTANT = re.compile(r"\s*(?P<name>\w+):?\s+equ\s+\(?\s*(?P<value>[-+]?\d{1,9})\s*\)?\s*", re.IGNORECASE)
_RANGE = re.compile(
    r"([-+]?\d{1,9})\s*\.\.\s*([-+]?\d{1,9})(?:[\s,]+(?:by|step)\s+(\d{1,9}))?(?![\w.])", re.IGNORECASE
)
_RESTRICTION = re.compile(r"\d|\.\.|\b(even|odd|multiples?|primes?|steps of)\b", re.IGNORECASE)


class TuningError(ValueError):
    """A mark that cannot be obeyed."""


class Constant(NamedTuple):
    name: str
    written: int
    choices: range
    line: int
    columns: tuple[int, int]
    is_bounded: bool
    """Whether its mark gives a range."""

    @property
    def nearest_allowed(self) -> int:
        """The written value, or if the mark rules that out, the nearest one that it allows."""
        index = round((self.written - self.choices.start) / self.choices.step)
        return self.choices[min(max(index, 0), len(self.choices) - 1)] if self.is_bounded else self.written

    def other_value(self, value: int, rng: Random) -> int:
        """Usually any value in range, because two steps that are close seldom score alike."""
        if value in self.choices and rng.random() < 0.25:
            near = value + rng.choice((-3, -2, -1, 1, 2, 3)) * self.choices.step
            if near in self.choices:
                return near
        return rng.choice(self.choices)


def read_mark(text: str, line: int, core_size: int) -> Constant | None:
    """The constant that this line marks, if any. `line` counts from 0."""
    code = text.partition(";")[0]
    comment, place = text[len(code) :], f"line {line + 1}"
    mark = _MARK.search(comment)
    if not mark or not code.strip():
        if _STRAY_MARK.search(comment) and not comment.lower().startswith(";strategy"):
            raise TuningError(f"{place}: a mark follows its constant, as in 'step equ 12 ; tune 5..40'")
        return None
    if not (constant := _CONSTANT.fullmatch(code)):
        raise TuningError(f"{place}: a tuned constant is one whole number, as in 'step equ 12 ; tune'")
    choices, remark = range(core_size), mark["rest"].strip()
    if bounds := _RANGE.match(remark):
        low, high, stride = int(bounds[1]), int(bounds[2]), int(bounds[3] or 1)
        if low > high or stride == 0:
            raise TuningError(f"{place}: the range '{bounds[0]}' holds no value")
        choices, remark = range(low, high + 1, stride), remark[bounds.end() :].strip()
    if _RESTRICTION.search(remark):
        raise TuningError(
            f"{place}: cannot obey {remark[:40]!r}. Write the range as in '; tune 5..40' or "
            "'; tune 8..800 by 8', and put any remark after another ';'"
        )
    if _STRAY_MARK.search(comment, mark.end()):
        raise TuningError(f"{place}: a constant takes only one mark")
    return Constant(
        constant["name"], int(constant["value"]), choices, line, constant.span("value"), bool(bounds)
    )
