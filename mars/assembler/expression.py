"""Evaluate expressions in 64 bits, with 26 registers, as pMARS does. Start at Calculator.evaluate()."""

import operator
import re
from collections.abc import Callable

from mars.assembler.limits import MAX_DIGITS, MAX_NUMBER, MAX_PARENTHESES
from mars.assembler.log import DiagnosticLog, LineError, quote
from mars.assembler.syntax import SPACE, WORD, Line

_TOKEN = re.compile(rf"[0-9]+|{WORD}|[<>=!] *+=|&&|\|\||[^{SPACE}]")


def _divide(left: int, right: int) -> int:
    if right == 0:
        raise LineError("division by zero. Check the value after '/' or '%'")
    return left // right if (left < 0) == (right < 0) else -(-left // right)


_BINARY: dict[str, tuple[int, Callable[[int, int], int]]] = {
    "*": (5, operator.mul),
    "/": (5, _divide),
    "%": (5, lambda left, right: left - right * _divide(left, right)),
    "+": (4, operator.add),
    "-": (4, operator.sub),
    "<": (3, operator.lt),
    ">": (3, operator.gt),
    "<=": (3, operator.le),
    ">=": (3, operator.ge),
    "==": (3, operator.eq),
    "!=": (3, operator.ne),
    "&&": (2, lambda left, right: bool(left and right)),
    "||": (1, lambda left, right: bool(left or right)),
}
# A sign is a binary operator with 0 on its left, which binds tighter than any other.
_SIGN = 6
_SIGNS = {"-": operator.sub, "+": operator.add, "!": operator.eq}
_ASSIGNMENT, _PARENTHESIS = 0, -1

_Waiting = tuple[int, Callable[[int, int], int], int]
"""An operation that waits for its right side: precedence, function and left side."""
_OPENING: _Waiting = (_PARENTHESIS, operator.add, 0)


class Calculator:
    """Evaluates one warrior's expressions. It does not recurse, so no input can overflow Python's stack."""

    def __init__(self, log: DiagnosticLog, registers: dict[str, int]) -> None:
        self._log = log
        self._registers = {ord(name): value for name, value in registers.items()}
        self._assigned: set[int] = set()
        self._line: Line | None = None
        self._overflowed = False

    def evaluate(self, text: str, line: Line | None = None) -> int:
        """The expression's value. Raises LineError, and logs any warnings for `line`."""
        self._line, self._overflowed = line, False
        tokens = [*_TOKEN.findall(text), ""]
        waiting = [_OPENING]
        value: int | None = None
        depth = index = 0
        while True:
            token = tokens[index]
            index += 1
            if value is None:
                if "0" <= token[:1] <= "9":
                    value = int(token) if len(token) < MAX_DIGITS - 1 else _long_number(token)
                elif token in _SIGNS:
                    waiting.append((_SIGN, _SIGNS[token], 0))
                elif token == "(":
                    waiting.append(_OPENING)
                    if (depth := depth + 1) > MAX_PARENTHESES:
                        raise LineError(f"parentheses nest deeper than {MAX_PARENTHESES}. Simplify this")
                elif not (len(token) == 1 and token.isascii() and token.isalpha()):
                    raise LineError(_not_a_value(token, text))
                elif tokens[index] == "=":
                    waiting.append((_ASSIGNMENT, self._assign, ord(token.lower())))
                    index += 1
                else:
                    value = self._read_register(token)
            elif binary := _BINARY.get(token) or _BINARY.get(token.replace(" ", "")):
                if waiting[-1][0] >= binary[0]:
                    value = self._apply_before(binary, waiting, value)
                waiting.append((binary[0], binary[1], value))
                value = None
            elif token == (")" if depth else ""):
                while waiting[-1] is not _OPENING:
                    value = self._apply_last(waiting, value)
                if not depth:
                    return int(value)
                waiting.pop()
                depth -= 1
            else:
                raise LineError(_not_an_operator(token, text))

    def _apply_last(self, waiting: list[_Waiting], right: int) -> int:
        _, function, left = waiting.pop()
        value = function(left, right)
        if -MAX_NUMBER - 1 <= value <= MAX_NUMBER:
            return value
        if not self._overflowed:
            self._overflowed = True
            self._log.warn(self._line, "the result overflows 64 bits and wraps. Reduce it with %")
        return (value + 2**63) % 2**64 - 2**63

    def _apply_before(
        self, binary: tuple[int, Callable[[int, int], int]], waiting: list[_Waiting], value: int
    ) -> int:
        """Apply the waiting operators that come before `binary`. As in pMARS, two cases differ from C."""
        precedence, function = binary
        while waiting[-1][0] == _SIGN:
            value = self._apply_last(waiting, value)
        finished = 0
        # From the third level down, an equal precedence stays waiting: 1<2+3*4<5 is 1<(2+3*4<5).
        while waiting[-1][0] >= precedence + (finished >= 2):
            value = self._apply_last(waiting, value)
            finished += 1
        if finished >= 2 and function is operator.eq:
            raise LineError("pMARS cannot read '==' after mixed operators. Put its left side in parentheses")
        return value

    def _assign(self, register: int, value: int) -> int:
        self._registers[register] = value
        self._assigned.add(register)
        return value

    def _read_register(self, name: str) -> int:
        register = ord(name.lower())
        value = self._registers.get(register, 0)
        if register not in self._assigned:
            self._assigned.add(register)  # one warning is enough
            self._log.warn(
                self._line,
                f"'{name}' is no label, so it is read as a register, which holds {value}. "
                "Define it if you meant a label",
            )
        return value


def _long_number(digits: str) -> int:
    if len(digits) > MAX_DIGITS or int(digits) > MAX_NUMBER:
        raise LineError(f"the number {quote(digits)} is too large. The largest is {MAX_NUMBER}")
    return int(digits)


def _not_a_value(token: str, text: str) -> str:
    if not text.strip():
        return "a value is missing. Add a number or a label"
    if not token:
        return f"{quote(text)} ends too early. Add a value or remove the last operator"
    if re.fullmatch(WORD, token):
        return f"{quote(token)} is not known yet. Define it above this line"
    return _stray(token) or f"unexpected {quote(token)} in {quote(text)}. Put a number or a label there"


def _not_an_operator(token: str, text: str) -> str:
    if not token:
        return f"{quote(text)} lacks a ')'. Close each '('"
    if token == ")":
        return f"{quote(text)} has a ')' too many. Remove it or add its '('"
    if token == "=":
        return f"'=' in {quote(text)} can only set a one-letter register. Compare with '=='"
    return _stray(token) or f"unexpected {quote(token)} in {quote(text)}. Is a comma or an operator missing?"


def _stray(token: str) -> str | None:
    """The error message for a character that Redcode never uses, if the token is one."""
    if token.isascii() and token.isprintable():
        return None
    return f"the character {quote(token)} (U+{ord(token[0]):04X}) is not Redcode. Retype it in plain ASCII"
