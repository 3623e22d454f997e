"""Last stage: turn statements into instructions, a start and a PIN. Start at Encoder.encode()."""

import re

from mars.assembler.dialect import check_88, check_operation
from mars.assembler.expand import Statement
from mars.assembler.expression import Calculator
from mars.assembler.log import DiagnosticLog, LineError, quote
from mars.assembler.symbols import Symbols
from mars.assembler.syntax import OPCODES, SPACE, WORD, Line
from mars.instruction import MODE_SYMBOLS, Instruction, Mode, Modifier, Opcode
from mars.rules import Rules

_GAP = f"[{SPACE}]*+"
_OPERAND = rf"{_GAP}([{re.escape(MODE_SYMBOLS)}]?){_GAP}([^,]*+)"
_OPERANDS = re.compile(rf"{_GAP}(?:\.{_GAP}({WORD}|))?{_OPERAND}(?:,{_OPERAND}(,)?)?")
_WITHOUT_NAMES = re.compile(r"(?:\.[A-Za-z]++)?+[^A-Za-z_]*+")
_PLAIN_NUMBER = re.compile(r"-?[0-9]{1,18} *")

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
        self.start = 0
        self.pin: int | None = None
        self._symbols = symbols
        self._calculator = calculator
        self._log = log
        self._rules = rules
        self._start_line: Line | None = None
        self._encoded: dict[tuple[Opcode, str], Instruction] = {}  # a cache: padding repeats many times

    def encode(self, statements: list[Statement]) -> None:
        address = 0
        for statement in statements:
            self._symbols.line = statement.line
            opcode = OPCODES.get(statement.operation)
            try:
                check_operation(statement.operation, self._rules.dialect)
                if opcode is None:
                    self._run_directive(statement)
                else:
                    known = self._encoded.get((opcode, statement.operands))
                    self.code.append(known or self._encode_new(opcode, statement, address))
            except LineError as error:
                self._log.error(statement.line, str(error))
            address += opcode is not None
        if not address and not self._log.failed:
            self._log.error(None, "there are no instructions. Write at least one, on a line of its own")
        if self.start >= address:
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

    def _encode_new(self, opcode: Opcode, statement: Statement, address: int) -> Instruction:
        operands = statement.operands
        if _WITHOUT_NAMES.fullmatch(operands):
            instruction = self._encoded[opcode, operands] = self._instruction(
                opcode, operands, statement.line
            )
            return instruction
        return self._instruction(opcode, self._symbols.resolve(operands, address), statement.line)

    def _instruction(self, opcode: Opcode, operands: str, line: Line) -> Instruction:
        match = _OPERANDS.match(operands)
        assert match  # every part of the pattern is optional
        modifier_name, a_symbol, a_text, b_symbol, b_text, third = match.groups()
        if modifier_name is not None and modifier_name.upper() not in _MODIFIERS:
            raise LineError(f"unknown modifier {quote('.' + modifier_name)}. Use .a .b .ab .ba .f .x or .i")
        if third:
            raise LineError("an instruction takes two operands at most. Remove the second comma")
        if b_text == "" or not (a_text or (a_symbol and b_text)):
            raise LineError(f"{opcode.name} has an empty operand. Add a number or a label")
        if b_text is None:
            a_symbol, a_text, b_symbol, b_text = _both_operands(opcode, a_symbol, a_text)
        a_mode, b_mode = _MODES[a_symbol], _MODES[b_symbol]
        if self._rules.dialect == "88":
            check_88(opcode, modifier_name is not None, a_mode, b_mode)
        if modifier_name:
            modifier = _MODIFIERS[modifier_name.upper()]
        else:
            modifier = _DEFAULT_MODIFIERS[opcode][0 if a_symbol == "#" else 1 if b_symbol == "#" else 2]
        return Instruction(
            opcode, modifier, a_mode, self._field(a_text or "0", line), b_mode, self._field(b_text, line)
        )

    def _field(self, text: str, line: Line) -> int:
        value = int(text) if _PLAIN_NUMBER.fullmatch(text) else self._calculator.evaluate(text, line)
        return value % self._rules.core_size


def _both_operands(opcode: Opcode, symbol: str, text: str) -> tuple[str, str, str, str]:
    """Supply the missing operand of an instruction that was written with only one."""
    if opcode is Opcode.DAT:
        return "#", "0", symbol, text
    if opcode in (Opcode.JMP, Opcode.SPL, Opcode.NOP):
        return symbol, text, "$", "0"
    raise LineError(f"{opcode.name} needs two operands. Put a comma between them")
