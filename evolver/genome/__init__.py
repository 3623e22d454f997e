"""A warrior as the evolver holds it: plain numbers that are quick to copy, compare and hash."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, starmap
from struct import Struct
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from mars import Instruction, Rules, Warrior
from mars.instruction import signed

Line = tuple[int, int, int]
"""An instruction's form, A field and B field."""

FORM, A_FIELD, B_FIELD = range(3)
_LINE = Struct("3q")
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

    def warrior(self, rules: Rules) -> Warrior:
        return Warrior(tuple([_instruction(*line) for line in self.code]), rules.core_size, self.start)

    def with_line(self, index: int, line: Line) -> "Genome":
        code = list(self.code)
        code[index] = line
        return tuple.__new__(Genome, (tuple(code), self.start))  # Genome() costs a Python call more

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


class Packed(NamedTuple):
    """Genomes as the arrays that mars.batch.Roster takes."""

    code: NDArray[np.int64]
    lengths: NDArray[np.int64]
    starts: NDArray[np.int64]

    def take(self, indexes: NDArray[np.int64]) -> "Packed":
        return Packed(self.code.take(indexes, 0), self.lengths.take(indexes), self.starts.take(indexes))

    def followed_by(self, others: "Packed") -> "Packed":
        return Packed(*map(np.concatenate, zip(self, others, strict=True)))


def pack(genomes: Sequence[Genome], rules: Rules) -> Packed:
    codes = [genome.code for genome in genomes]
    lengths = np.fromiter(map(len, codes), np.int64, len(codes))
    numbers = np.frombuffer(b"".join(starmap(_LINE.pack, chain.from_iterable(codes))), np.int64)
    code = np.zeros((len(codes), rules.max_length, 3), np.int64)
    code[np.arange(rules.max_length) < lengths[:, None]] = numbers.reshape(-1, 3)
    return Packed(code, lengths, np.array([genome.start for genome in genomes], np.int64))
