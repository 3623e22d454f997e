"""Labels, EQUs and FOR counters, and their replacement in operands. Start at Symbols.

pMARS replaces a name as soon as it is known (substitute), and the rest once all are known (resolve).
The two differ in small ways that real warriors depend on.
"""

import re
from dataclasses import dataclass
from itertools import chain

from mars.assembler.limits import MAX_EXPRESSION_CHARACTERS, MAX_OPERAND_DEPTH, MAX_WORK, VISIT_COST
from mars.assembler.log import DiagnosticLog, LineError, quote
from mars.assembler.syntax import JOINED_WORD, KEYWORDS, SPACE, WORD, Line
from mars.rules import Rules

PMARS_VERSION = 95

_NAMES = re.compile(rf"({JOINED_WORD})([{SPACE}]?)")
_NAMES_AND_MODIFIERS = re.compile(rf"(\.[{SPACE}]*+{WORD}|{WORD})")


@dataclass(slots=True)
class Equ:
    """The text that an EQU gives a name: one line or several."""

    texts: list[str]
    lines: list[Line]
    """Where each text was written. Empty for a predefined constant."""
    expanding: bool = False


def predefined_constants(rules: Rules, rounds: int, warriors: int) -> dict[str, int]:
    return {
        "CORESIZE": rules.core_size,
        "MAXPROCESSES": rules.max_processes,
        "MAXCYCLES": rules.max_cycles,
        "MAXLENGTH": rules.max_length,
        "MINDISTANCE": rules.min_distance,
        "PSPACESIZE": rules.pspace_size,
        "READLIMIT": rules.read_limit,
        "WRITELIMIT": rules.write_limit,
        "VERSION": PMARS_VERSION,
        "WARRIORS": warriors,
        "ROUNDS": rounds,
    }


class Symbols:
    def __init__(self, constants: dict[str, int], log: DiagnosticLog) -> None:
        self.equs = {name: Equ([str(value)], []) for name, value in constants.items()}
        self.labels: dict[str, int] = {}
        self.counters: dict[str, int] = {}
        self.already_reported: set[str] = set()
        """Names not to report as unknown, because an earlier error already explains them."""
        self.line: Line | None = None
        """The line being worked on."""
        self._log = log
        self._split_texts: dict[str, list[str]] = {}  # a cache of [text, name, space, text, ...]
        self._work = 0
        self._depth = 0
        self._first_equ_line: dict[str, Line] | None = None

    def count_work(self, text: str) -> None:
        self._work += len(text) + VISIT_COST
        if self._work > MAX_WORK:
            self._log.fatal_error(
                self.line, "FOR and EQU expand to too much text. Lower the counts or simplify the EQUs"
            )

    def join(self, word: str) -> str:
        """`spot&row` becomes `spot01`."""
        stem, *counters = word.split("&")
        for counter in counters:
            if counter not in self.counters:
                raise LineError(f"{quote(counter)} after '&' is not a FOR counter. For 'and', write '&&'")
        return stem + "".join(f"{self.counters[counter]:02}" for counter in counters)

    def substitute(self, text: str, origin: int, current: int) -> str:
        """Replace the names known so far. Labels count from `origin`, and CURLINE is `current`.

        Only a space after a name survives, so that `1 2` is 12, as in pMARS.
        """
        pieces = self._split_texts.get(text)
        if pieces is None:
            pieces = self._split_texts[text] = _NAMES.split(text)
            pieces[::3] = [part.replace(" ", "") for part in pieces[::3]]
        if len(pieces) == 1:
            return _within_length(pieces[0])
        parts = pieces.copy()
        for index in range(1, len(parts), 3):
            name = parts[index]
            if "&" in name:
                name = parts[index] = self.join(name)
            if name in self.counters:
                parts[index] = f"{self.counters[name]:02}"
            elif name in self.labels:
                parts[index] = str(self.labels[name] - origin)
            elif equ := self.equs.get(name):
                if len(equ.texts) > 1:
                    raise LineError(f"{quote(name)} is an EQU of several lines. Use it on a line of its own")
                self._enter(name, equ)
                try:
                    parts[index] = self.substitute(equ.texts[0], origin, current)
                finally:
                    self._leave(equ)
            elif name == "CURLINE":
                parts[index] = str(current)
            elif name.upper() in KEYWORDS:
                raise LineError(
                    f"{quote(name)} is a reserved word. Start a new line with it, or choose another name"
                )
        return _within_length("".join(parts))

    def resolve(self, text: str, origin: int) -> str:
        """Replace all remaining names but registers and modifiers. Labels count from `origin`."""
        parts = _NAMES_AND_MODIFIERS.split(text)
        for index in range(1, len(parts), 2):
            name = parts[index]
            if name in self.labels:
                parts[index] = f" {self.labels[name] - origin} "
            elif equ := self.equs.get(name):
                self._enter(name, equ)
                try:
                    parts[index] = f" {self.resolve(equ.texts[0], origin)} "
                finally:
                    self._leave(equ)
            elif name[0] == ".":
                parts[index] += " "
            elif len(name) > 1 or name == "_":
                self._report_unknown(name)
                parts[index] = " 1 "  # lets the rest of the line be checked
        return _within_length("".join(parts))

    def _enter(self, name: str, equ: Equ) -> None:
        self.count_work(equ.texts[0])
        if equ.expanding:
            self._log.fatal_error(equ.lines[0], circular_message(name))
        if self._depth >= MAX_OPERAND_DEPTH:
            self._log.fatal_error(self.line, f"EQUs nest deeper than {MAX_OPERAND_DEPTH}. Shorten the chain")
        equ.expanding = True
        self._depth += 1

    def _leave(self, equ: Equ) -> None:
        equ.expanding = False
        self._depth -= 1

    def _report_unknown(self, name: str) -> None:
        if name in self.already_reported:
            return
        self.already_reported.add(name)
        self.count_work(self.line.text if self.line else "")
        if name == "CURLINE":
            message = "CURLINE has no value here. Define its EQU before use, and put a space after the opcode"
        else:
            remedy = self._log.suggest(name, chain(self.labels, self.equs))
            message = f"unknown label {quote(name)}. {remedy or 'Define it as a label or with EQU'}"
        self._log.error(self._line_that_names(name), message)

    def _line_that_names(self, name: str) -> Line | None:
        """The current line, unless the name came into it from an EQU."""
        if self.line and name in _NAMES_AND_MODIFIERS.findall(self.line.text):
            return self.line
        if self._first_equ_line is None:
            lines = sorted({line for equ in self.equs.values() for line in equ.lines}, reverse=True)
            self._first_equ_line = {
                word: line for line in lines for word in _NAMES_AND_MODIFIERS.findall(line.text)
            }
        return self._first_equ_line.get(name, self.line)


def circular_message(name: str) -> str:
    return f"{quote(name)} is defined in terms of itself. Break the circle of EQUs"


def _within_length(text: str) -> str:
    if len(text) > MAX_EXPRESSION_CHARACTERS:
        raise LineError(f"the line expands to over {MAX_EXPRESSION_CHARACTERS} characters. Simplify it")
    return text
