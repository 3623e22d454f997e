"""Warriors as the evolver holds them, and the ways to make and change them. Start at Genome.

A genome is plain numbers, which are quick to copy, compare and hash.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple, Self

from mars import Instruction, Rules, Warrior
from mars.instruction import FORM_COUNT, signed

Line = tuple[int, int, int]
"""An instruction's form, A field and B field."""

FORM, A_FIELD, B_FIELD = range(3)
_instruction = lru_cache(4096)(Instruction.from_form)  # relatives share most of their lines


class Genome(NamedTuple):
    code: tuple[Line, ...]
    start: int = 0

    @classmethod
    def of(cls, warrior: Warrior) -> Self:
        return cls(tuple((line.form, line.a, line.b) for line in warrior.code), warrior.start)

    @property
    def forms(self) -> tuple[int, ...]:
        """The code without its constants, which near relatives share."""
        return tuple([line[FORM] for line in self.code])

    def fits(self, rules: Rules) -> bool:
        """Whether the simulator can load it under these rules."""
        size = rules.core_size
        is_valid = all(0 <= form < FORM_COUNT and 0 <= a < size and 0 <= b < size for form, a, b in self.code)
        return is_valid and 1 <= len(self.code) <= rules.max_length and 0 <= self.start < size

    def warrior(self, rules: Rules) -> Warrior:
        return Warrior(tuple([_instruction(*line) for line in self.code]), rules.core_size, self.start)

    def with_line(self, index: int, line: Line) -> "Genome":
        code = list(self.code)
        code[index] = line
        return tuple.__new__(Genome, (tuple(code), self.start))  # quicker than Genome() by one Python call

    def with_part(self, index: int, part: int, value: int) -> "Genome":
        """A copy with one line's FORM, A_FIELD or B_FIELD replaced."""
        form, a, b = self.code[index]
        line = (value, a, b) if part == FORM else (form, value, b) if part == A_FIELD else (form, a, value)
        return self.with_line(index, line)

    def source(self, rules: Rules, name: str, strategy: Iterable[str] = (), key: str = "") -> str:
        """Redcode that any assembler takes under these rules. `key` is the hill for the ;redcode line."""
        header = [
            f";redcode-{key}" if key else ";redcode",
            f";name {name}",
            ";author Corehill evolver",
            *(f";strategy {line}" for line in strategy),
            ";show source",
            f";assert CORESIZE == {rules.core_size}",
        ]
        body = [
            f"{'start' if index == self.start else '':8}{_line_text(line, rules)}"
            for index, line in enumerate(self.code)
        ]
        return "\n".join([*header, *body, f"{'':8}end start", ""])


def _line_text(line: Line, rules: Rules) -> str:
    instruction = _instruction(*line)
    operation = instruction.opcode.name
    if rules.dialect != "88":
        operation += f".{instruction.modifier.name}"
    a = f"{instruction.a_mode.symbol}{signed(instruction.a, rules.core_size)},"
    b = f"{instruction.b_mode.symbol}{signed(instruction.b, rules.core_size)}"
    return f"{operation.lower():7}{a:9}{b}"
