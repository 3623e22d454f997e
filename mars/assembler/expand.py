"""Second stage: carry out EQU, FOR and ;assert, and give labels their places. Start at Expander.expand()."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from mars.assembler.expression import Calculator
from mars.assembler.limits import MAX_BLOCK_DEPTH, MAX_FOR_COUNT, MAX_LABELS_IN_A_ROW
from mars.assembler.log import DiagnosticLog, LineError, quote
from mars.assembler.symbols import Equ, Symbols, circular_message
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


class _LineEnd(Enum):
    """How a line ended. For an EQU's last line, this decides what happens to text after the EQU's name."""

    OPEN = auto()  # only labels so far, so more may follow
    STATEMENT = auto()  # more text extends its operands
    CLOSED = auto()  # more text is ignored, with a warning
    ROF = auto()


class Expander:
    def __init__(self, symbols: Symbols, calculator: Calculator, log: DiagnosticLog, rules: Rules) -> None:
        self._symbols = symbols
        self._calculator = calculator
        self._log = log
        self._rules = rules
        self._statements: list[Statement] = []
        self._length = 0
        self._pending_names: list[tuple[str, Line]] = []  # until their instruction, EQU or FOR comes
        self._skipped: list[Line] = []  # a FOR 0 being skipped, and the FORs open inside it
        self._depth = 0
        self._ended = False

    def expand(self, lines: list[Line]) -> list[Statement]:
        cursor = _Cursor([line.text for line in lines], lines)
        while self._run_block(cursor):
            self._log.error(lines[cursor.index - 1], "ROF has no FOR. Remove it or add the FOR")
        if self._skipped:
            self._log.warn(self._skipped[0], "FOR has no ROF, so all below is skipped. Add the ROF")
        for name, line in self._pending_names:
            self._log.warn(line, f"the label {quote(name)} names nothing. Remove it or add END after it")
        if self._length > self._rules.max_length:
            self._log.error(None, self._too_long_message(str(self._length)))
        return self._statements

    def _too_long_message(self, length: str) -> str:
        return f"the warrior has {length} instructions. Shorten it to {self._rules.max_length} at most"

    def _run_block(self, cursor: _Cursor) -> bool:
        """Run lines, and say whether a ROF stopped them."""
        while cursor.index < len(cursor.lines) and not self._ended:
            if self._run_next(cursor) is _LineEnd.ROF:
                return True
        return False

    def _run_next(self, cursor: _Cursor) -> _LineEnd:
        text, line = cursor.texts[cursor.index], cursor.lines[cursor.index]
        cursor.index += 1
        self._symbols.line = line
        self._symbols.count_work(text)
        try:
            return self._skip(text, line) if self._skipped else self._run(text, line, cursor)
        except LineError as error:
            self._log.error(line, str(error))
            self._symbols.already_reported.update(self._take_names())
            return _LineEnd.CLOSED

    def _skip(self, text: str, line: Line) -> _LineEnd:
        keyword = leading_keyword(text)
        if keyword == "FOR":
            self._skipped.append(line)
        elif keyword == "ROF":
            self._skipped.pop()
        return _LineEnd.OPEN

    def _run(self, text: str, line: Line, cursor: _Cursor) -> _LineEnd:
        symbols = self._symbols
        position = 0
        while match := NEXT_WORD.match(text, position):
            name, position = match[1], match.end()
            keyword = name.upper()
            if keyword in OPERATIONS:
                return self._add_statement(keyword, text, position, line)
            if keyword == "EQU":
                return self._define_equ(text[position:], line, cursor)
            if keyword == "FOR":
                return self._run_for(text[position:], line, cursor)
            if keyword == "ROF":
                return _LineEnd.ROF
            if text.startswith("&", position) and (joined := _JOINED_WORD.match(text, match.start(1))):
                name, position = symbols.join(joined[0]), joined.end()
            if name in symbols.labels or name in symbols.counters:
                self._warn_of_duplicate(name, line)
                return _LineEnd.OPEN
            if name in symbols.equs:
                line_end = self._run_equ(name)
                symbols.line = line
                if self._skipped:
                    return self._skip(text[position:], line)
                if line_end is not _LineEnd.OPEN:
                    return self._extend_statement(line_end, text[position:], line)
            else:
                self._add_name(name, line)
                position += text.startswith(":", position)
        if text.startswith(_ASSERT):
            self._check_assertion(text.removeprefix(_ASSERT), line)
        elif rest := text[position:].strip(SPACE):
            raise LineError(self._no_opcode_message(rest, line))
        return _LineEnd.OPEN

    def _add_name(self, name: str, line: Line) -> None:
        if name == "CURLINE":
            raise LineError("CURLINE is predefined. Choose another name")
        if len(self._pending_names) == MAX_LABELS_IN_A_ROW:
            raise LineError(f"over {MAX_LABELS_IN_A_ROW} labels in a row. If this is prose, put ';' first")
        self._pending_names.append((name, line))

    def _names_on(self, line: Line) -> list[str]:
        return [name for name, place in self._pending_names if place is line]

    def _warn_of_duplicate(self, name: str, line: Line) -> None:
        before = self._names_on(line)
        remedy = f"Is {quote(before[-1])} a misspelt opcode?" if before else "Rename it"
        self._log.warn(line, f"{quote(name)} is already defined, so this whole line is ignored. {remedy}")

    def _take_names(self) -> list[str]:
        names = [name for name, _ in self._pending_names]
        self._pending_names.clear()
        return names

    def _place_labels(self) -> None:
        for name in self._take_names():
            self._symbols.labels[name] = self._length

    def _add_statement(self, operation: str, text: str, position: int, line: Line) -> _LineEnd:
        is_instruction = operation in OPCODES
        self._ended = operation == "END"
        # pMARS replaces no names in text that touches the opcode, so a counter `i` cannot change `mov.i`.
        glued = _GLUED.match(text, position)
        assert glued
        origin = self._length if is_instruction else 0
        operands = glued[0] + self._symbols.substitute(text[glued.end() :], origin, self._length)
        self._statements.append(Statement(operation, operands, line))
        if self._pending_names:
            self._place_labels()
        self._length += is_instruction
        if self._length > MAX_LENGTH:
            self._log.fatal_error(line, self._too_long_message(f"over {MAX_LENGTH}"))
        return _LineEnd.STATEMENT

    def _define_equ(self, text: str, line: Line, cursor: _Cursor) -> _LineEnd:
        if not self._pending_names:
            self._log.warn(line, "EQU has no name, so it is ignored. Put a name before it")
            return _LineEnd.CLOSED
        equ = Equ([text], [line])
        while cursor.index < len(cursor.lines):
            following = cursor.texts[cursor.index]
            match = NEXT_WORD.match(following)
            if not match or match[1].upper() != "EQU":
                break
            self._symbols.count_work(following)
            equ.texts.append(following[match.end() :])
            equ.lines.append(cursor.lines[cursor.index])
            cursor.index += 1
        for name in self._take_names():
            self._symbols.equs[name] = equ
        return _LineEnd.CLOSED

    def _run_equ(self, name: str) -> _LineEnd:
        """Run an EQU that stands where a label or an opcode would."""
        equ = self._symbols.equs[name]
        if equ.texts[0].strip(SPACE) and not NEXT_WORD.match(equ.texts[0]):
            self._symbols.already_reported.add(name)
            place = f"an EQU, from line {equ.lines[0].number}" if equ.lines else "predefined"
            raise LineError(f"{quote(name)} is already {place}. Choose another name")
        if equ.expanding:
            self._log.fatal_error(equ.lines[0], circular_message(name))
        self._go_deeper()
        equ.expanding = True
        cursor = _Cursor(equ.texts, equ.lines)
        line_end = self._run_next(cursor)
        while cursor.index < len(cursor.lines) and not self._ended:
            line_end = self._run_next(cursor)
        equ.expanding = False
        self._depth -= 1
        return line_end

    def _extend_statement(self, line_end: _LineEnd, rest: str, line: Line) -> _LineEnd:
        """Add the text after an EQU's name to its last statement. As in pMARS, labels count from the next."""
        if rest.strip(SPACE):
            operands = self._symbols.substitute(rest, self._length, self._length)
            if line_end is _LineEnd.STATEMENT:
                self._statements[-1].operands += " " * (rest[0] in SPACE) + operands
                self._statements[-1].line = line
            else:
                self._log.warn(line, f"{quote(rest)} is ignored. Put it on a line of its own")
        return line_end

    def _go_deeper(self) -> None:
        self._depth += 1
        if self._depth > MAX_BLOCK_DEPTH:
            self._log.fatal_error(
                self._symbols.line, f"FOR and EQU nest deeper than {MAX_BLOCK_DEPTH}. Flatten them"
            )

    def _run_for(self, count_text: str, line: Line, cursor: _Cursor) -> _LineEnd:
        counter = self._pending_names.pop()[0] if self._pending_names else None
        self._place_labels()
        count = self._for_count(count_text, line)
        if count <= 0:
            self._skipped.append(line)
            return _LineEnd.CLOSED
        self._go_deeper()
        body = cursor.index
        for repetition in range(1, count + 1):
            if counter:
                self._symbols.counters[counter] = repetition
            cursor.index = body
            if not self._run_block(cursor):
                if not self._ended:
                    self._log.warn(line, "FOR has no ROF, so it runs once and ends the warrior. Add ROF")
                self._ended = True
                break
        if counter:
            del self._symbols.counters[counter]
        self._depth -= 1
        return _LineEnd.CLOSED

    def _for_count(self, text: str, line: Line) -> int:
        try:
            count = self._calculator.evaluate(self._substitute(text), line)
        except LineError as error:
            self._log.fatal_error(line, str(error))
        if count > MAX_FOR_COUNT:
            self._log.fatal_error(line, f"FOR repeats {count} times. Keep it to {MAX_FOR_COUNT} at most")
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
            self._log.warn(line, f"this ;assert is ignored: {error}")
            return
        if not holds:
            self._log.error(
                line,
                f"the assertion {quote(condition)} fails, as {quote(expression)}. "
                "Choose the rules that the warrior was written for, or change its ;assert",
            )

    def _fails_as_pmars_reads_it(self, expression: str) -> bool:
        """Whether pMARS finds the assertion false. It reads a lone = or &, with the next character, as ==."""
        try:
            return not self._calculator.evaluate(_HALF_OPERATOR.sub("==", expression))
        except LineError:
            return False

    def _no_opcode_message(self, rest: str, line: Line) -> str:
        """The error message for a line that has something else where its opcode should be."""
        words = self._names_on(line)
        # The misspelt opcode is the last word, or the one before it if the last is an operand.
        for word in words[-2:-1] if rest[0] == "," else reversed(words[-2:]):
            alike = (name.lower() for name in OPCODES if name[0] == word[0].upper())
            if len(word) <= 4 and (remedy := self._log.suggest(word, alike)):
                return f"unknown opcode {quote(word)}. {remedy}"
        place = f"after {quote(words[-1])}" if words else "at the start of the line"
        return f"an opcode is missing {place}, before {quote(rest)}. If this is a comment, put ';' first"
