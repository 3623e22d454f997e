"""Labels, EQUs and FOR counters, and their replacement in operands. Start at Symbols.

pMARS replaces a name as soon as it is known (substitute), and the rest once all are known (resolve).
The two differ in small ways that real warriors depend on.
"""

import re
from itertools import chain
from typing import NoReturn

from mars.assembler.limits import (
    CHARACTER_COST,
    CHARACTERS_COPIED_PER_UNIT,
    LINE_COST,
    MAX_EXPRESSION_CHARACTERS,
    MAX_OPERAND_DEPTH,
    MAX_WORK,
    NAME_COST,
)
from mars.assembler.log import DiagnosticLog, LineError, quote
from mars.assembler.syntax import JOINED_WORD, KEYWORDS, WORD, Line
from mars.rules import Rules

PMARS_VERSION = 95

_TOO_LONG = f"the line expands to over {MAX_EXPRESSION_CHARACTERS} characters. Simplify it"
_NAMES = re.compile(rf"({JOINED_WORD})( ?+)")
# A word, or a dot and a word. The search is much quicker when the pattern starts with a set of characters.
_NAMES_AND_MODIFIERS = re.compile(rf"([.A-Za-z_](?:(?<!\.)[A-Za-z0-9_]*+|(?<=\.) *+{WORD}))")


class Equ:
    """The text that an EQU gives a name: one line or several."""

    __slots__ = ("expanding", "lines", "texts")

    def __init__(self, texts: list[str], lines: list[Line]) -> None:
        self.texts = texts
        self.lines = lines
        """Where each text was written. Empty for a predefined constant."""
        self.expanding = False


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
        self.counters: dict[str, str] = {}
        """The value of each FOR counter, in two digits or more."""
        self.work = 0
        """Towards MAX_WORK. What is added directly is checked at the next line."""
        self.already_reported: set[str] = set()
        """Names not to report as unknown, because an earlier error already explains them."""
        self.line: Line | None = None
        """The line being worked on."""
        self._log = log
        self._split_texts: dict[str, list[str]] = {}  # a cache of [text, name, space, text, ...]
        self._settled: dict[str, str] = {}  # a cache of the substitutions that come out the same anywhere
        self._depth = 0
        self._first_equ_line: dict[str, Line] | None = None

    def count_work(self, units: int) -> None:
        self.work += units
        if self.work > MAX_WORK:
            self.refuse_more_work()

    def refuse_more_work(self) -> NoReturn:
        self._log.fatal_error(
            self.line, "FOR and EQU take too long to expand. Lower the counts or simplify the EQUs"
        )

    def note_new_name(self, name: str) -> None:
        """Call it for each new label, EQU and counter. A single letter was a register until now."""
        if len(name) == 1:
            self._settled.clear()

    def is_settled(self, text: str) -> bool:
        """Whether substitute() has found that the text names no label, counter or CURLINE."""
        return text in self._settled

    def join(self, word: str) -> str:
        """`spot&row` becomes `spot01`."""
        stem, *counters = word.split("&")
        for counter in counters:
            if counter not in self.counters:
                raise LineError(f"{quote(counter)} after '&' is not a FOR counter. For 'and', write '&&'")
        return stem + "".join(self.counters[counter] for counter in counters)

    def substitute(self, text: str, origin: int, current: int) -> str:
        """Replace the names known so far. Labels count from `origin`, and CURLINE is `current`.

        Only a space after a name survives, so that `1 2` is 12, as in pMARS.
        """
        if text in self._settled:
            return self._settled[text]
        pieces = self._split_texts.get(text)
        if pieces is None:
            pieces = self._split_texts[text] = _NAMES.split(text.lstrip(" "))
            for index in range(0, len(pieces), 3):
                if " " in pieces[index]:
                    pieces[index] = pieces[index].replace(" ", "")
        parts, labels, counters = pieces.copy(), self.labels, self.counters
        is_settled = True
        for index in range(1, len(parts), 3):
            name = parts[index]
            if "&" in name:
                self.work += NAME_COST * name.count("&")
                name = parts[index] = self.join(name)
                is_settled = False
            if name in counters:
                parts[index], is_settled = counters[name], False
            elif name in labels:
                parts[index], is_settled = f"{labels[name] - origin}", False
            elif name in self.equs:
                texts = self.equs[name].texts
                if len(texts) > 1:
                    raise LineError(f"{quote(name)} is an EQU of several lines. Use it on a line of its own")
                if texts[0] in self._settled:
                    parts[index] = self._settled[texts[0]]
                else:
                    parts[index] = self._substitute_equ(name, self.equs[name], origin, current)
                    is_settled &= texts[0] in self._settled
            elif name == "CURLINE":
                parts[index], is_settled = f"{current}", False
            elif name.upper() in KEYWORDS:
                raise LineError(
                    f"{quote(name)} is a reserved word. Start a new line with it, or choose another name"
                )
            elif len(name) > 1:
                is_settled = False
        result = "".join(parts)
        self.work += len(parts) // 3 * NAME_COST + len(result) // CHARACTERS_COPIED_PER_UNIT
        if len(result) > MAX_EXPRESSION_CHARACTERS:
            raise LineError(_TOO_LONG)
        if is_settled:
            self._settled[text] = result
        return result

    def _substitute_equ(self, name: str, equ: Equ, origin: int, current: int) -> str:
        self._enter(name, equ, LINE_COST)
        try:
            return self.substitute(equ.texts[0], origin, current)
        finally:
            self._leave(equ)

    def resolve(self, text: str, origin: int) -> str:
        """Replace all remaining names but registers and modifiers. Labels count from `origin`."""
        parts = _NAMES_AND_MODIFIERS.split(text)
        for index in range(1, len(parts), 2):
            name = parts[index]
            if name in self.labels:
                parts[index] = f" {self.labels[name] - origin} "
            elif equ := self.equs.get(name):
                self._enter(name, equ, LINE_COST + CHARACTER_COST * len(equ.texts[0]))
                try:
                    parts[index] = f" {self.resolve(equ.texts[0], origin)} "
                finally:
                    self._leave(equ)
            elif name[0] == ".":
                parts[index] += " "
            elif len(name) > 1 or name == "_":
                self._report_unknown(name)
                parts[index] = " 1 "  # lets the rest of the line be checked
        result = "".join(parts)
        if len(result) > MAX_EXPRESSION_CHARACTERS:
            raise LineError(_TOO_LONG)
        return result

    def _enter(self, name: str, equ: Equ, cost: int) -> None:
        self.count_work(cost)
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
        self.count_work(LINE_COST + CHARACTER_COST * len(self.line.text if self.line else ""))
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
