"""Check an `;assert` line. Start at check_assertion()."""

import re
from collections.abc import Callable

from mars.assembler.log import DiagnosticLog, LineError, quote
from mars.assembler.syntax import Line

_HALF_OPERATOR = r"(?<=[0-9)]) *+(?:=[^=]|&[^&])"
_Evaluate = Callable[[str, Line | None], int]


def check_assertion(
    condition: str, expression: str, line: Line, evaluate: _Evaluate, log: DiagnosticLog
) -> None:
    """`condition` is what the author wrote, and `expression` is the same with its names replaced."""
    try:
        holds = evaluate(expression, line)
    except LineError as error:
        if _fails_as_pmars_reads_it(expression, evaluate):
            raise LineError(f"{quote(condition)} has half an operator. Write ==, >=, <=, && or ||") from None
        log.warn(line, f"this ;assert is ignored: {error}")
        return
    if not holds:
        log.error(
            line,
            f"the assertion {quote(condition)} fails, as {quote(expression)}. "
            "Choose the rules that the warrior was written for, or change its ;assert",
        )


def _fails_as_pmars_reads_it(expression: str, evaluate: _Evaluate) -> bool:
    """Whether pMARS finds the assertion false. It reads a lone = or &, with the next character, as ==."""
    try:
        return not evaluate(re.sub(_HALF_OPERATOR, "==", expression), None)
    except LineError:
        return False
