"""Redcode's words, shared by the stages."""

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


def leading_keyword(text: str) -> str | None:
    """The keyword that follows nothing but other words, which is all that pMARS sees of a skipped line."""
    position = 0
    while match := NEXT_WORD.match(text, position):
        if (word := match[1].upper()) in KEYWORDS:
            return word
        if match[1] == "CURLINE":
            break
        position = match.end()
    return None
