"""Decide whether a mail program's line breaks may have changed a warrior. Start at changing_line()."""

from collections.abc import Callable, Collection, Sequence

import mars
from hill.errors import BadWarriorError

MAX_ASSEMBLIES = 30  # bounds the work for one message; a message that needs more is refused


def changing_line(
    text: str, suspects: Sequence[int], assemble: Callable[[str], mars.Warrior], as_sent: mars.Warrior
) -> int | None:
    """The number of a suspect line that gives other code when it is joined to the line above, if any.

    Stray words often assemble, as labels, as END or even as instructions. A line that the warrior cannot
    assemble without is taken for its author's own.
    """

    def code_after_joining(numbers: Collection[int]) -> str | None:
        try:
            return assemble(_joined(text, numbers)).load_file()
        except BadWarriorError:
            return None

    sent = as_sent.load_file()
    if not suspects or code_after_joining(set(suspects)) == sent:
        return None
    harmless: set[int] = set()
    for number in suspects[:MAX_ASSEMBLIES]:
        code = code_after_joining({*harmless, number})
        if code == sent:
            harmless.add(number)
        elif code is not None:
            return number
    return next(iter(suspects[MAX_ASSEMBLIES:]), None)


def _joined(text: str, numbers: Collection[int]) -> str:
    lines = enumerate(text.split("\n"), 1)
    return "".join((" " if number in numbers else "\n") + line for number, line in lines)
