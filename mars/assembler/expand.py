"""Second stage: carry out EQU, FOR and ;assert, and give labels their places. Start at Expander.expand()."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from mars.assembler.expression import Calculator
from mars.assembler.findings import Findings, LineError, quote
from mars.assembler.limits import MAX_BLOCK_DEPTH, MAX_FOR_COUNT, MAX_LABELS_IN_A_ROW
from mars.assembler.symbols import Macro, Symbols, circular
from mars.assembler.syntax import JOINED_WORD, NEXT_WORD, OPCODES, OPERATIONS, SPACE, Line, leading_keyword
from mars.rules import MAX_LENGTH, Rules

_JOINED_WORD = re.compile(JOINED_WORD)
_GLUED = re.compile(rf"[^{SPACE}]*+[{SPACE}]?")
_HALF_OPERATOR = re.compile(r"(?<=[0-9)]) *+(?:=[^=]|&[^&])")
_ASSERT = ";assert "


@dataclass(slots=True)
class Statement:
    """An instruction, ORG, END or PIN. Its operands may still name what is defined further down."""

    operation: str
    operands: str
    line: Line


@dataclass(slots=True)
class _Cursor:
    """A place in the file or in an EQU of several lines."""

    texts: list[str]
    lines: list[Line]
    index: int = 0


class _Outcome(Enum):
    """How a line ended, which decides what may follow it where it is the last line of an EQU."""

    OPEN = auto()
    STATEMENT = auto()
    CLOSED = auto()
    ROF = auto()


class Expander:
    def __init__(self, symbols: Symbols, calculator: Calculator, findings: Findings, rules: Rules) -> None:
        self._symbols = symbols
        self._calculator = calculator
        self._findings = findings
        self._rules = rules
        self._statements: list[Statement] = []
        self._length = 0
        self._names: list[tuple[str, Line]] = []  # wait for the instruction, EQU or FOR that they name
        self._skipped: list[Line] = []  # the open FORs from a FOR 0 inwards
        self._depth = 0
        self._ended = False

    def expand(self, lines: list[Line]) -> list[Statement]:
        cursor = _Cursor([line.text for line in lines], lines)
        while self._run_block(cursor):
            self._findings.error(lines[cursor.index - 1], "ROF has no FOR. Remove it or add the FOR")
        if self._skipped:
            self._findings.warn(self._skipped[0], "FOR has no ROF, so all below is skipped. Add the ROF")
        for name, line in self._names:
            self._findings.warn(line, f"the label {quote(name)} names nothing. Remove it or add END after it")
        if self._length > self._rules.max_length:
            self._findings.error(None, self._too_long(str(self._length)))
        return self._statements

    def _too_long(self, length: str) -> str:
        return f"the warrior has {length} instructions. Shorten it to {self._rules.max_length} at most"

    def _run_block(self, cursor: _Cursor) -> bool:
        """Run lines, and say whether a ROF stopped them."""
        while cursor.index < len(cursor.lines) and not self._ended:
            if self._run_next(cursor) is _Outcome.ROF:
                return True
        return False

    def _run_next(self, cursor: _Cursor) -> _Outcome:
        text, line = cursor.texts[cursor.index], cursor.lines[cursor.index]
        cursor.index += 1
        self._symbols.line = line
        self._symbols.charge(text)
        try:
            return self._skip(text, line) if self._skipped else self._run(text, line, cursor)
        except LineError as error:
            self._findings.error(line, str(error))
            self._symbols.excused.update(self._take_names())
            return _Outcome.CLOSED

    def _skip(self, text: str, line: Line) -> _Outcome:
        keyword = leading_keyword(text)
        if keyword == "FOR":
            self._skipped.append(line)
        elif keyword == "ROF":
            self._skipped.pop()
        return _Outcome.OPEN

    def _run(self, text: str, line: Line, cursor: _Cursor) -> _Outcome:
        symbols = self._symbols
        position = 0
        while match := NEXT_WORD.match(text, position):
            name, position = match[1], match.end()
            keyword = name.upper()
            if keyword in OPERATIONS:
                return self._add_statement(keyword, text, position, line)
            if keyword == "EQU":
                return self._define(text[position:], line, cursor)
            if keyword == "FOR":
                return self._repeat(text[position:], line, cursor)
            if keyword == "ROF":
                return _Outcome.ROF
            if text.startswith("&", position) and (joined := _JOINED_WORD.match(text, match.start(1))):
                name, position = symbols.join(joined[0]), joined.end()
            if name in symbols.labels or name in symbols.counters:
                self._warn_of_repeat(name, line)
                return _Outcome.OPEN
            if name in symbols.macros:
                outcome = self._call(name)
                symbols.line = line
                if self._skipped:
                    return self._skip(text[position:], line)
                if outcome is not _Outcome.OPEN:
                    return self._continue(outcome, text[position:], line)
            else:
                self._add_name(name, line)
                position += text.startswith(":", position)
        if text.startswith(_ASSERT):
            self._check_assertion(text.removeprefix(_ASSERT), line)
        elif rest := text[position:].strip(SPACE):
            raise LineError(self._no_opcode(rest, line))
        return _Outcome.OPEN

    def _add_name(self, name: str, line: Line) -> None:
        if name == "CURLINE":
            raise LineError("CURLINE is predefined. Choose another name")
        if len(self._names) == MAX_LABELS_IN_A_ROW:
            raise LineError(f"over {MAX_LABELS_IN_A_ROW} labels in a row. If this is prose, put ';' first")
        self._names.append((name, line))

    def _names_on(self, line: Line) -> list[str]:
        return [name for name, place in self._names if place is line]

    def _warn_of_repeat(self, name: str, line: Line) -> None:
        before = self._names_on(line)
        remedy = f"Is {quote(before[-1])} a misspelt opcode?" if before else "Rename it"
        self._findings.warn(
            line, f"{quote(name)} is already defined, so this whole line is ignored. {remedy}"
        )

    def _take_names(self) -> list[str]:
        names = [name for name, _ in self._names]
        self._names.clear()
        return names

    def _place_labels(self) -> None:
        for name in self._take_names():
            self._symbols.labels[name] = self._length

    def _add_statement(self, operation: str, text: str, position: int, line: Line) -> _Outcome:
        is_instruction = operation in OPCODES
        self._ended = operation == "END"
        # pMARS leaves alone what touches the opcode, which keeps a counter `i` out of `mov.i`.
        glued = _GLUED.match(text, position)
        assert glued
        origin = self._length if is_instruction else 0
        operands = glued[0] + self._symbols.substitute(text[glued.end() :], origin, self._length)
        self._statements.append(Statement(operation, operands, line))
        if self._names:
            self._place_labels()
        self._length += is_instruction
        if self._length > MAX_LENGTH:
            self._findings.refuse(line, self._too_long(f"over {MAX_LENGTH}"))
        return _Outcome.STATEMENT

    def _define(self, text: str, line: Line, cursor: _Cursor) -> _Outcome:
        if not self._names:
            self._findings.warn(line, "EQU has no name, so it is ignored. Put a name before it")
            return _Outcome.CLOSED
        macro = Macro([text], [line])
        while cursor.index < len(cursor.lines):
            following = cursor.texts[cursor.index]
            match = NEXT_WORD.match(following)
            if not match or match[1].upper() != "EQU":
                break
            self._symbols.charge(following)
            macro.texts.append(following[match.end() :])
            macro.lines.append(cursor.lines[cursor.index])
            cursor.index += 1
        for name in self._take_names():
            self._symbols.macros[name] = macro
        return _Outcome.CLOSED

    def _call(self, name: str) -> _Outcome:
        """Run an EQU that stands where a label or an opcode would."""
        macro = self._symbols.macros[name]
        if macro.texts[0].strip(SPACE) and not NEXT_WORD.match(macro.texts[0]):
            self._symbols.excused.add(name)
            place = f"an EQU, from line {macro.lines[0].number}" if macro.lines else "predefined"
            raise LineError(f"{quote(name)} is already {place}. Choose another name")
        if macro.expanding:
            self._findings.refuse(macro.lines[0], circular(name))
        self._go_deeper()
        macro.expanding = True
        cursor = _Cursor(macro.texts, macro.lines)
        outcome = self._run_next(cursor)
        while cursor.index < len(cursor.lines) and not self._ended:
            outcome = self._run_next(cursor)
        macro.expanding = False
        self._depth -= 1
        return outcome

    def _continue(self, outcome: _Outcome, rest: str, line: Line) -> _Outcome:
        """What follows an EQU's name extends its last statement, which pMARS has counted by then."""
        if rest.strip(SPACE):
            operands = self._symbols.substitute(rest, self._length, self._length)
            if outcome is _Outcome.STATEMENT:
                self._statements[-1].operands += " " * (rest[0] in SPACE) + operands
                self._statements[-1].line = line
            else:
                self._findings.warn(line, f"{quote(rest)} is ignored. Put it on a line of its own")
        return outcome

    def _go_deeper(self) -> None:
        self._depth += 1
        if self._depth > MAX_BLOCK_DEPTH:
            self._findings.refuse(
                self._symbols.line, f"FOR and EQU nest deeper than {MAX_BLOCK_DEPTH}. Flatten them"
            )

    def _repeat(self, count_text: str, line: Line, cursor: _Cursor) -> _Outcome:
        counter = self._names.pop()[0] if self._names else None
        self._place_labels()
        count = self._count(count_text, line)
        if count <= 0:
            self._skipped.append(line)
            return _Outcome.CLOSED
        self._go_deeper()
        body = cursor.index
        for turn in range(1, count + 1):
            if counter:
                self._symbols.counters[counter] = turn
            cursor.index = body
            if not self._run_block(cursor):
                if not self._ended:
                    self._findings.warn(line, "FOR has no ROF, so it runs once and ends the warrior. Add ROF")
                self._ended = True
                break
        if counter:
            del self._symbols.counters[counter]
        self._depth -= 1
        return _Outcome.CLOSED

    def _count(self, text: str, line: Line) -> int:
        try:
            count = self._calculator.evaluate(self._substitute(text), line)
        except LineError as error:
            self._findings.refuse(line, str(error))
        if count > MAX_FOR_COUNT:
            self._findings.refuse(line, f"FOR repeats {count} times. Keep it to {MAX_FOR_COUNT} at most")
        return count

    def _substitute(self, text: str) -> str:
        return self._symbols.substitute(text, self._length, self._length)

    def _check_assertion(self, condition: str, line: Line) -> None:
        expression = self._substitute(condition)
        try:
            holds = self._calculator.evaluate(expression, line)
        except LineError as error:
            if self._fails_as_pmars_reads_it(expression):
                raise LineError(
                    f"{quote(condition)} has half an operator. Write ==, >=, <=, && or ||"
                ) from None
            self._findings.warn(line, f"this ;assert is ignored: {error}")
            return
        if not holds:
            self._findings.error(
                line,
                f"the assertion {quote(condition)} fails, as {quote(expression)}. "
                "Choose the rules that the warrior was written for, or change its ;assert",
            )

    def _fails_as_pmars_reads_it(self, expression: str) -> bool:
        """pMARS takes half an operator, with the character after it, for `==`."""
        try:
            return not self._calculator.evaluate(_HALF_OPERATOR.sub("==", expression))
        except LineError:
            return False

    def _no_opcode(self, rest: str, line: Line) -> str:
        """Why a line has operands or other marks where its opcode should be."""
        words = self._names_on(line)
        # The misspelt opcode is the last word, or the one before it if the last is an operand.
        for word in words[-2:-1] if rest[0] == "," else reversed(words[-2:]):
            alike = (name.lower() for name in OPCODES if name[0] == word[0].upper())
            if len(word) <= 4 and (remedy := self._findings.suggest(word, alike)):
                return f"unknown opcode {quote(word)}. {remedy}"
        place = f"after {quote(words[-1])}" if words else "at the start of the line"
        return f"an opcode is missing {place}, before {quote(rest)}. If this is a comment, put ';' first"
