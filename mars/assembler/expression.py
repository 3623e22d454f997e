"""Evaluate expressions in 64 bits, with 26 registers, as pMARS does. Start at Calculator.evaluate()."""

import operator
import re
from collections.abc import Callable

from mars.assembler.arithmetic import MAX_PLAIN_CHARACTERS, divide, plain_value
from mars.assembler.limits import CHARACTER_COST, MAX_DIGITS, MAX_NUMBER, MAX_PARENTHESES, STEP_COST
from mars.assembler.log import DiagnosticLog, LineError, quote
from mars.assembler.syntax import SPACE, WORD, Line

_TOKEN = re.compile(rf"[0-9]+|{WORD}|[<>=!] *+=|&&|\|\||[^{SPACE}]")


_BINARY: dict[str, tuple[int, Callable[[int, int], int]]] = {
    "*": (5, operator.mul),
    "/": (5, divide),
    "%": (5, lambda left, right: left - right * divide(left, right)),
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

_Cell = list[int]
"""Holds one value: a number, a register or a step's result."""
_Step = tuple[Callable[[int, int], int], _Cell, _Cell, _Cell]
"""One operation: function, left side, right side, and where the result goes."""
_Waiting = tuple[int, Callable[[int, int], int], _Cell]
"""An operation that waits for its right side: precedence, function and left side."""
_ZERO = [0]
_MAX_TRANSLATED = 32  # expressions kept. With a counter in it, a FOR makes a new one each time
_OPENING: _Waiting = (_PARENTHESIS, operator.add, _ZERO)


class Calculator:
    """Evaluates one warrior's expressions. It does not recurse, so no input can overflow Python's stack.

    Each expression is translated into steps once, because a FOR may evaluate it for every cell of the core.
    """

    def __init__(self, log: DiagnosticLog, registers: dict[str, int]) -> None:
        self._log = log
        self._registers = {name: [value] for name, value in registers.items()}
        self._assigned: set[int] = set()  # the id() of each register's cell
        self._translated: dict[str, tuple[list[_Step], _Cell]] = {}
        self._steps: list[_Step] = []  # of the expression being translated

    def cost(self, text: str) -> int:
        """The work that evaluate() will take."""
        known = self._translated.get(text)
        return STEP_COST * len(known[0]) if known else CHARACTER_COST * len(text)

    def evaluate(self, text: str, line: Line | None = None) -> int:
        """The expression's value. Raises LineError, and logs any warnings for `line`."""
        if len(text) <= MAX_PLAIN_CHARACTERS and (value := plain_value(text)) is not None:
            return value
        if text not in self._translated:
            if len(self._translated) == _MAX_TRANSLATED:
                self._translated.clear()
            self._steps = []
            try:
                self._translated[text] = self._steps, self._translate(text, line)
            except LineError:
                self._run(self._steps, line)  # an ;assert that is ignored still sets registers
                raise
        steps, result = self._translated[text]
        self._run(steps, line)
        return int(result[0])

    def _run(self, steps: list[_Step], line: Line | None) -> None:
        lowest, overflowed = -MAX_NUMBER - 1, False
        try:
            for function, left, right, result in steps:
                result[0] = value = function(left[0], right[0])
                if not lowest <= value <= MAX_NUMBER:
                    result[0], overflowed = (value + 2**63) % 2**64 - 2**63, True
        except ZeroDivisionError:
            raise LineError("division by zero. Check the value after '/' or '%'") from None
        if overflowed:
            self._log.warn(line, "the result overflows 64 bits and wraps. Reduce it with %")

    def _translate(self, text: str, line: Line | None) -> _Cell:
        """Add the expression's steps, and give the cell that they leave its value in."""
        tokens = [*_TOKEN.findall(text), ""]
        waiting = [_OPENING]
        value: _Cell | None = None
        depth = index = 0
        while True:
            token = tokens[index]
            index += 1
            if value is None:
                if "0" <= token[:1] <= "9":
                    value = [int(token) if len(token) < MAX_DIGITS - 1 else _long_number(token)]
                elif token in _SIGNS:
                    waiting.append((_SIGN, _SIGNS[token], _ZERO))
                elif token == "(":
                    waiting.append(_OPENING)
                    if (depth := depth + 1) > MAX_PARENTHESES:
                        raise LineError(f"parentheses nest deeper than {MAX_PARENTHESES}. Simplify this")
                elif not (len(token) == 1 and token.isascii() and token.isalpha()):
                    raise LineError(_not_a_value(token, text))
                elif tokens[index] == "=":
                    waiting.append((_ASSIGNMENT, operator.add, self._register(token)))
                    index += 1
                else:
                    value = self._read_register(token, line)
            elif binary := _BINARY.get(token) or _BINARY.get(token.replace(" ", "")):
                if waiting[-1][0] >= binary[0]:
                    value = self._apply_before(binary, waiting, value)
                waiting.append((binary[0], binary[1], value))
                value = None
            elif token == (")" if depth else ""):
                while waiting[-1] is not _OPENING:
                    value = self._apply_last(waiting, value)
                if not depth:
                    return value
                waiting.pop()
                depth -= 1
            else:
                raise LineError(_not_an_operator(token, text))

    def _apply_last(self, waiting: list[_Waiting], right: _Cell) -> _Cell:
        precedence, function, left = waiting.pop()
        if precedence == _ASSIGNMENT:
            self._assigned.add(id(left))
            self._copy(right, left)
            return right
        result = [0]
        self._steps.append((function, left, right, result))
        return result

    def _apply_before(
        self, binary: tuple[int, Callable[[int, int], int]], waiting: list[_Waiting], value: _Cell
    ) -> _Cell:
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

    def _copy(self, source: _Cell, target: _Cell) -> None:
        self._steps.append((operator.add, source, _ZERO, target))

    def _register(self, name: str) -> _Cell:
        return self._registers.setdefault(name.lower(), [0])

    def _read_register(self, name: str, line: Line | None) -> _Cell:
        register, value = self._register(name), [0]
        if id(register) not in self._assigned:
            self._assigned.add(id(register))  # one warning is enough
            self._log.warn(
                line,
                f"'{name}' is no label, so it is read as a register, which holds {register[0]}. "
                "Define it if you meant a label",
            )
        self._copy(register, value)  # the rest of the expression may set the register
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
    return f"unexpected {quote(token)} in {quote(text)}. Put a number or a label there"


def _not_an_operator(token: str, text: str) -> str:
    if not token:
        return f"{quote(text)} lacks a ')'. Close each '('"
    if token == ")":
        return f"{quote(text)} has a ')' too many. Remove it or add its '('"
    if token == "=":
        return f"'=' in {quote(text)} can only set a one-letter register. Compare with '=='"
    return f"unexpected {quote(token)} in {quote(text)}. Is a comma or an operator missing?"
