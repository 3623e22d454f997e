"""Last stage: turn statements into instructions, a start and a PIN. Start at Encoder.encode()."""

import re

from mars.assembler.arithmetic import MAX_PLAIN_CHARACTERS, plain_value
from mars.assembler.dialect import REFUSED_OPERATIONS, check_88
from mars.assembler.expression import Calculator
from mars.assembler.log import DiagnosticLog, LineError, quote
from mars.assembler.symbols import Symbols
from mars.assembler.syntax import OPCODES, SPACE, WORD, Line, Statement
from mars.instruction import MODE_SYMBOLS, Instruction, Mode, Modifier, Opcode
from mars.rules import Rules

_GAP = " *+"  # read_source() has made all other spaces plain
_MODE = rf"{_GAP}([{re.escape(MODE_SYMBOLS)}]?+){_GAP}"
_OPERANDS = re.compile(rf"{_GAP}(?:\.{_GAP}({WORD}|))?{_MODE}([^,]*+)(?:,{_MODE}([^,]*+)(,)?)?")
# The same groups for the commonest case, in which each operand is one name or has none.
_SIMPLE_FIELD = rf"({WORD}|[-+*/%()0-9 ]*+){_GAP}"
_SIMPLE_OPERANDS = re.compile(rf"(?:\.([A-Za-z]++) )?+{_MODE}{_SIMPLE_FIELD}(?:,{_MODE}{_SIMPLE_FIELD}(,)?)?")

_MODES = {mode.symbol: mode for mode in Mode} | {"": Mode.DIRECT}
_MODIFIERS = {modifier.name: modifier for modifier in Modifier}

# Each opcode's default modifiers: for an immediate A operand, for an immediate B operand, and otherwise.
_DEFAULT_MODIFIERS = {
    Opcode[name]: tuple(Modifier[modifier] for modifier in modifiers.split())
    for names, modifiers in {
        "DAT NOP": "F F F",
        "MOV CMP SEQ SNE": "AB B I",
        "ADD SUB MUL DIV MOD": "AB B F",
        "SLT LDP STP": "AB B B",
        "JMP JMZ JMN DJN SPL": "B B B",
    }.items()
    for name in names.split()
}


class Encoder:
    def __init__(self, symbols: Symbols, calculator: Calculator, log: DiagnosticLog, rules: Rules) -> None:
        self.code: list[Instruction] = []
        self.source_lines: list[int] = []
        self.start = 0
        self.pin: int | None = None
        self._symbols = symbols
        self._calculator = calculator
        self._log = log
        self._rules = rules
        self._start_line: Line | None = None
        self._is_88 = rules.dialect == "88"
        self._refused = REFUSED_OPERATIONS[rules.dialect]

    def encode(self, statements: list[Statement]) -> None:
        address = 0
        for statement in statements:
            line = self._symbols.line = statement.line
            opcode = OPCODES.get(statement.operation)
            try:
                if statement.operation in self._refused:
                    raise LineError(self._refused[statement.operation])
                if opcode is None:
                    self._run_directive(statement)
                    continue
                instruction = self._instruction(opcode, statement.operands, address, line)
                self.code.append(instruction)
                self.source_lines.append(line.number)
                if statement.copies:
                    self.code += [instruction] * statement.copies
                    self.source_lines += [line.number] * statement.copies
            except LineError as error:
                self._log.error(line, str(error))
            if opcode is not None:
                address += 1 + statement.copies
        if not address and not self._log.failed:
            self._log.error(None, "there are no instructions. Write at least one, on a line of its own")
        if address and self.start >= address:
            self._log.warn(
                self._start_line, f"the start, {self.start}, lies outside the warrior. Name one of its labels"
            )

    def _run_directive(self, statement: Statement) -> None:
        """Carry out ORG, END or PIN."""
        line = statement.line
        text = self._symbols.resolve(statement.operands, 0)
        value = self._calculator.evaluate(text, line) if text.strip(SPACE) else 0
        start = value % self._rules.core_size
        if statement.operation == "PIN":
            self.pin = value
        elif statement.operation == "ORG" or not self.start:
            self.start, self._start_line = start, line
        elif value and start != self.start:
            self._log.warn(line, "ORG has set the start, so the one after END is ignored. Remove one")

    def _instruction(self, opcode: Opcode, operands: str, address: int, line: Line) -> Instruction:
        labels = self._symbols.labels
        if match := _SIMPLE_OPERANDS.fullmatch(operands):
            modifier_name, a_symbol, a_text, b_symbol, b_text, third = match.groups()
        # Names sort after digits and operators. Any but a lone label has to be resolved.
        if (
            not match
            or (a_text >= "A" and a_text not in labels)
            or (b_text and b_text >= "A" and b_text not in labels)
        ):
            operands = self._symbols.resolve(operands, address)
            match = _OPERANDS.match(operands)
            assert match  # every part of the pattern is optional
            modifier_name, a_symbol, a_text, b_symbol, b_text, third = match.groups()
        modifier = None if modifier_name is None else _MODIFIERS.get(modifier_name.upper())
        if modifier is None and modifier_name is not None:
            raise LineError(f"unknown modifier {quote('.' + modifier_name)}. Use .a .b .ab .ba .f .x or .i")
        if third:
            raise LineError("an instruction takes two operands at most. Remove the second comma")
        if b_text == "" or not (a_text or (a_symbol and b_text)):
            raise LineError(f"{opcode.name} has an empty operand. Add a number or a label")
        if b_text is None:
            a_symbol, a_text, b_symbol, b_text = _both_operands(opcode, a_symbol, a_text)
        a_mode, b_mode = _MODES[a_symbol], _MODES[b_symbol]
        if self._is_88:
            check_88(opcode, modifier_name is not None, a_mode, b_mode)
        if modifier is None:
            modifier = _DEFAULT_MODIFIERS[opcode][0 if a_symbol == "#" else 1 if b_symbol == "#" else 2]
        is_short = len(operands) <= MAX_PLAIN_CHARACTERS
        a = labels[a_text] - address if a_text in labels else plain_value(a_text) if is_short else None
        b = labels[b_text] - address if b_text in labels else plain_value(b_text) if is_short else None
        if a is None:
            a = self._calculator.evaluate(a_text or "0", line)
        if b is None:
            b = self._calculator.evaluate(b_text, line)
        size = self._rules.core_size
        # Instruction() would check the types, which are right.
        return tuple.__new__(Instruction, (opcode, modifier, a_mode, a % size, b_mode, b % size))


def _both_operands(opcode: Opcode, symbol: str, text: str) -> tuple[str, str, str, str]:
    """Supply the missing operand of an instruction that was written with only one."""
    if opcode is Opcode.DAT:
        return "#", "0", symbol, text
    if opcode in (Opcode.JMP, Opcode.SPL, Opcode.NOP):
        return symbol, text, "$", "0"
    raise LineError(f"{opcode.name} needs two operands. Put a comma between them")
