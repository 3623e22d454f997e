"""Redcode's keywords and the patterns for its names, which every stage uses."""

import re
from typing import NamedTuple

from mars.instruction import Opcode

SPACE = " \t\v\f"
WORD = r"[A-Za-z_][A-Za-z0-9_]*+"
JOINED_WORD = rf"{WORD}(?:&[A-Za-z][A-Za-z0-9_]*+)*+"  # spot&row&column

OPCODES = {opcode.name: opcode for opcode in Opcode}
OPERATIONS = frozenset([*OPCODES, "ORG", "END", "PIN"])
KEYWORDS = OPERATIONS | {"EQU", "FOR", "ROF"}

NEXT_WORD = re.compile(rf"[{SPACE}]*+({WORD})")


class Line(NamedTuple):
    number: int
    text: str


class Statement:
    """An instruction, ORG, END or PIN. Its operands may still name what is defined further down."""

    __slots__ = ("copies", "line", "operands", "operation")

    def __init__(self, operation: str, operands: str, line: Line) -> None:
        self.operation = operation
        self.operands = operands
        self.line = line
        self.copies = 0
        """How many more of it follow."""


def leading_keyword(text: str) -> str | None:
    """A line's first keyword, if only labels come before it. pMARS reads no more of a skipped line."""
    position = 0
    while match := NEXT_WORD.match(text, position):
        if (word := match[1].upper()) in KEYWORDS:
            return word
        if match[1] == "CURLINE":
            break
        position = match.end()
    return None
