"""A quick way to evaluate plain arithmetic, which nearly all operands are. Start at plain_value()."""

import re
from functools import lru_cache

from mars.assembler.limits import MAX_PARENTHESES

MAX_PLAIN_CHARACTERS = 2 * MAX_PARENTHESES  # too few to nest too deep
_MAX_PRODUCT = 2**48  # so that no sum of products overflows 64 bits
_TOKEN = re.compile("[0-9]{1,9}|[^ ]")


def divide(left: int, right: int) -> int:
    """Divide as C does, rounding towards zero."""
    return left // right if (left < 0) == (right < 0) else -(-left // right)


@lru_cache(maxsize=4096)  # most fields are the same few small numbers
def plain_value(text: str) -> int | None:
    """The value of small numbers joined by + - * / % and parentheses. None for anything else."""
    if not text.isascii():
        return None
    outer: list[tuple[int, int, str, bool]] = []
    total = term = 0
    operation, negative, wants_value = "+", False, True
    for token in _TOKEN.findall(text):
        if not wants_value:
            if token != ")":
                operation, negative, wants_value = token, False, True
                continue
            if not outer:
                return None
            value = total + term
            total, term, operation, negative = outer.pop()
        elif token.isdigit():
            value = int(token)
            wants_value = False
        elif token == "(":
            outer.append((total, term, operation, negative))
            total = term = 0
            operation, negative = "+", False
            continue
        elif token == "-":
            negative = not negative
            continue
        else:
            return None
        if negative:
            value = -value
        if operation == "+":
            total, term = total + term, value
        elif operation == "-":
            total, term = total + term, -value
        elif operation == "*" and abs(term * value) < _MAX_PRODUCT:
            term *= value
        elif operation == "/" and value:
            term = divide(term, value)
        elif operation == "%" and value:
            term -= value * divide(term, value)
        else:
            return None
    return None if wants_value or outer else total + term
