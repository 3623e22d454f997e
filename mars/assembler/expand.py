"""Second stage: carry out EQU, FOR and ;assert, and give labels their places. Start at Expander.expand()."""

import re
from typing import Final, Literal

from mars.assembler.assertion import check_assertion
from mars.assembler.expression import Calculator
from mars.assembler.limits import (
    CHARACTER_COST,
    CHARACTERS_COPIED_PER_UNIT,
    ERROR_COST,
    LINE_COST,
    MAX_BLOCK_DEPTH,
    MAX_FOR_COUNT,
    MAX_LABELS_IN_A_ROW,
    MAX_WORK,
    NAME_COST,
)
from mars.assembler.log import DiagnosticLog, LineError, quote
from mars.assembler.symbols import Equ, Symbols, circular_message
from mars.assembler.syntax import (
    JOINED_WORD,
    NEXT_WORD,
    OPCODES,
    OPERATIONS,
    SPACE,
    WORD,
    Line,
    Statement,
    leading_keyword,
)
from mars.rules import MAX_LENGTH, Rules

# A line's next word, and the text that touches it.
_WORD_AND_GLUED = re.compile(rf" *+({WORD})(?=([^ ]*+ ?+))")
_JOINED_WORD = rf" *+({JOINED_WORD})"  # seldom needed, so compiled on first use
_WITHOUT_NAMES = re.compile(r"(?:\.[A-Za-z]++)?+[^A-Za-z_]*+")
_ASSERT = ";assert "


class _Cursor:
    """A place in the file or in an EQU of several lines."""

    __slots__ = ("index", "lines", "texts")

    def __init__(self, texts: list[str], lines: list[Line]) -> None:
        self.texts = texts
        self.lines = lines
        self.index = 0


_SplitLine = tuple[str, str, str, Line]
"""An instruction: its opcode, the text that touches the opcode, the rest, and its line."""

_LineEnd = Literal["open", "statement", "closed", "rof"]
"""How a line ended. For an EQU's last line, this decides what happens to text after the EQU's name."""
_OPEN: Final = "open"  # only labels so far, so more may follow
_STATEMENT: Final = "statement"  # more text extends its operands
_CLOSED: Final = "closed"  # more text is ignored, with a warning
_ROF: Final = "rof"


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
        self._break_lines: set[int] = set()
        self.end_line_number: int | None = None
        """None for an END inside FOR or EQU, which is there to choose between parts of the code."""
        self.breaks: set[int] = set()
        """The indexes of the instructions that follow a ;break."""

    def expand(self, lines: list[Line], break_lines: set[int]) -> list[Statement]:
        self._break_lines = break_lines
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
            if (
                self._break_lines
                and cursor.lines[cursor.index].number in self._break_lines
                and not self._skipped
            ):
                self.breaks.add(self._length)
            if self._run_next(cursor) == _ROF:
                return True
        return False

    def _run_next(self, cursor: _Cursor) -> _LineEnd:
        text, line = cursor.texts[cursor.index], cursor.lines[cursor.index]
        cursor.index += 1
        symbols = self._symbols
        symbols.line = line
        symbols.work += LINE_COST + len(text) // CHARACTERS_COPIED_PER_UNIT
        if symbols.work > MAX_WORK:
            symbols.refuse_more_work()
        try:
            return self._skip(text, line) if self._skipped else self._run(text, line, cursor)
        except LineError as error:
            self._log.error(line, str(error))
            symbols.work += ERROR_COST + NAME_COST * len(text)
            symbols.already_reported.update(self._take_names())
            return _CLOSED

    def _skip(self, text: str, line: Line) -> _LineEnd:
        self._symbols.count_work(NAME_COST * len(text.split()))
        keyword = leading_keyword(text)
        if keyword == "FOR":
            self._skipped.append(line)
        elif keyword == "ROF":
            self._skipped.pop()
        return _OPEN

    def _run(self, text: str, line: Line, cursor: _Cursor) -> _LineEnd:
        symbols = self._symbols
        position = 0
        while match := _WORD_AND_GLUED.match(text, position):
            name, position = match[1], match.end()
            keyword = name.upper()
            if keyword in OPERATIONS:
                return self._add_statement(keyword, match[2], text[match.end(2) :], line)
            if keyword == "EQU":
                return self._define_equ(text[position:], line, cursor)
            if keyword == "FOR":
                return self._run_for(text[position:], line, cursor)
            if keyword == "ROF":
                return _ROF
            if text.startswith("&", position) and (joined := re.match(_JOINED_WORD, text[match.start() :])):
                symbols.count_work(LINE_COST + NAME_COST * joined[1].count("&"))
                name, position = symbols.join(joined[1]), match.start() + joined.end()
            if name in symbols.labels or name in symbols.counters:
                self._warn_of_duplicate(name, line)
                return _OPEN
            if name in symbols.equs:
                line_end = self._run_equ(name)
                symbols.line = line
                if self._skipped:
                    return self._skip(text[position:], line)
                if line_end != _OPEN:
                    return self._extend_statement(line_end, text[position:], line)
            else:
                self._add_name(name, line)
                position += text.startswith(":", position)
        if text.startswith(_ASSERT):
            condition = text.removeprefix(_ASSERT)
            symbols.work += ERROR_COST  # one that cannot be read takes that long
            check_assertion(condition, self._substitute(condition), line, self._evaluate, self._log)
        elif rest := text[position:].strip(SPACE):
            raise LineError(self._no_opcode_message(rest, line))
        return _OPEN

    def _add_name(self, name: str, line: Line) -> None:
        if name == "CURLINE":
            raise LineError("CURLINE is predefined. Choose another name")
        if len(self._pending_names) == MAX_LABELS_IN_A_ROW:
            raise LineError(f"over {MAX_LABELS_IN_A_ROW} labels in a row. If this is prose, put ';' first")
        self._pending_names.append((name, line))

    def _names_on(self, line: Line) -> list[str]:
        return [name for name, place in self._pending_names if place is line]

    def _warn_of_duplicate(self, name: str, line: Line) -> None:
        self._symbols.work += ERROR_COST
        before = self._names_on(line)
        remedy = f"Is {quote(before[-1])} a misspelt opcode?" if before else "Rename it"
        self._log.warn(line, f"{quote(name)} is already defined, so this whole line is ignored. {remedy}")

    def _take_names(self) -> list[str]:
        names = [name for name, _ in self._pending_names]
        self._pending_names.clear()
        return names

    def _place_labels(self) -> None:
        for name, _ in self._pending_names:
            self._symbols.note_new_name(name)
            self._symbols.labels[name] = self._length
        self._pending_names.clear()

    def _add_statement(self, operation: str, glued: str, rest: str, line: Line) -> _LineEnd:
        """pMARS replaces no names in text that touches the opcode, so a counter `i` cannot change `mov.i`."""
        is_instruction = operation in OPCODES
        if operation == "END":
            self._ended = True
            self.end_line_number = None if self._depth else line.number
        operands = glued + self._symbols.substitute(rest, self._length if is_instruction else 0, self._length)
        self._symbols.work += 2 * LINE_COST + CHARACTER_COST * len(operands)  # for encoding it
        self._statements.append(Statement(operation, operands, line))
        if self._pending_names:
            self._place_labels()
        self._length += is_instruction
        if self._length > MAX_LENGTH:
            self._log.fatal_error(line, self._too_long_message(f"over {MAX_LENGTH}"))
        return _STATEMENT

    def _define_equ(self, text: str, line: Line, cursor: _Cursor) -> _LineEnd:
        if not self._pending_names:
            self._log.warn(line, "EQU has no name, so it is ignored. Put a name before it")
            return _CLOSED
        equ = Equ([text], [line])
        while cursor.index < len(cursor.lines):
            following = cursor.texts[cursor.index]
            match = NEXT_WORD.match(following)
            if not match or match[1].upper() != "EQU":
                break
            self._symbols.count_work(LINE_COST + len(following) // CHARACTERS_COPIED_PER_UNIT)
            equ.texts.append(following[match.end() :])
            equ.lines.append(cursor.lines[cursor.index])
            cursor.index += 1
        for name in self._take_names():
            self._symbols.note_new_name(name)
            self._symbols.equs[name] = equ
        return _CLOSED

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
        self._symbols.count_work(LINE_COST)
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
            self._symbols.count_work(CHARACTER_COST * len(operands))
            if line_end == _STATEMENT:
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
        if self._pending_names:
            self._place_labels()
        count = self._for_count(count_text, line)
        if count <= 0:
            self._skipped.append(line)
            return _CLOSED
        self._go_deeper()
        body = cursor.index
        if counter:
            self._symbols.note_new_name(counter)
        for repetition in range(1, count + 1):
            if repetition == 2 and (instructions := self._only_instructions(cursor, body)):
                self._repeat(instructions, counter, range(2, count + 1))
                break
            if counter:
                self._symbols.counters[counter] = f"{repetition:02}"
            cursor.index = body
            if not self._run_block(cursor):
                if not self._ended:
                    self._log.warn(line, "FOR has no ROF, so it runs once and ends the warrior. Add ROF")
                self._ended = True
                break
        if counter:
            del self._symbols.counters[counter]
        self._depth -= 1
        return _CLOSED

    def _only_instructions(self, cursor: _Cursor, body: int) -> list[_SplitLine]:
        """The lines of the FOR that has just run once, if each begins with an opcode. Most do."""
        if self._break_lines or self._log.failed or cursor.texts[cursor.index - 1].strip().upper() != "ROF":
            return []
        instructions = []
        for index in range(body, cursor.index - 1):
            match = _WORD_AND_GLUED.match(cursor.texts[index])
            if not match or match[1].upper() not in OPCODES:
                return []
            instructions.append(
                (match[1].upper(), match[2], match.string[match.end(2) :], cursor.lines[index])
            )
        return instructions

    def _repeat(self, instructions: list[_SplitLine], counter: str | None, repetitions: range) -> None:
        """Finish a FOR without reading its lines again. Many warriors are mostly such loops."""
        if len(instructions) == 1 and self._length + len(repetitions) <= MAX_LENGTH:
            last = self._statements[-1]
            if self._symbols.is_settled(instructions[0][2]) and _WITHOUT_NAMES.fullmatch(last.operands):
                # The last copy is a statement of its own, because _extend_statement() may change it.
                last.copies = len(repetitions) - 1
                self._statements.append(Statement(last.operation, last.operands, last.line))
                self._length += len(repetitions)
                return
        for repetition in repetitions:
            if counter:
                self._symbols.counters[counter] = f"{repetition:02}"
            for operation, glued, rest, line in instructions:
                self._symbols.line = line
                try:
                    self._add_statement(operation, glued, rest, line)
                except LineError as error:
                    self._log.error(line, str(error))
                    self._symbols.work += ERROR_COST + NAME_COST * len(rest)
            self._symbols.count_work(LINE_COST)

    def _evaluate(self, expression: str, line: Line | None) -> int:
        self._symbols.count_work(LINE_COST + self._calculator.cost(expression))
        return self._calculator.evaluate(expression, line)

    def _for_count(self, text: str, line: Line) -> int:
        try:
            count = self._evaluate(self._substitute(text), line)
        except LineError as error:
            self._log.fatal_error(line, str(error))
        if count > MAX_FOR_COUNT:
            self._log.fatal_error(line, f"FOR repeats {count} times. Keep it to {MAX_FOR_COUNT} at most")
        return count

    def _substitute(self, text: str) -> str:
        return self._symbols.substitute(text, self._length, self._length)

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
