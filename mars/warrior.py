"""An assembled warrior: its code, its start and its description."""

from array import array
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from mars.checks import require, whole_number
from mars.diagnostic import Diagnostic
from mars.instruction import Instruction, Opcode

MARGIN = " " * 7
PSPACE_OPCODES = (Opcode.LDP, Opcode.STP)


@dataclass(frozen=True)
class Warrior:
    code: tuple[Instruction, ...]
    core_size: int
    start: int = 0
    """Below core_size. As in pMARS, it may lie outside the code."""
    pin: int | None = None
    name: str = "Unknown"
    author: str = "Anonymous"
    strategy: str = ""
    url: str = ""
    date: str = ""
    version: str = ""
    warnings: tuple[Diagnostic, ...] = field(default=(), compare=False)
    # The source map, which a warrior that was built by hand lacks.
    source_lines: tuple[int, ...] = field(default=(), compare=False, repr=False)
    """For each instruction, the line that it was written on, counted from 1."""
    labels: Mapping[str, int] = field(default_factory=dict, compare=False, repr=False)
    """The index of the instruction that each label names."""
    breaks: frozenset[int] = field(default=frozenset(), compare=False, repr=False)
    """The indexes of the instructions that follow a `;break`."""

    def __post_init__(self) -> None:
        if type(self.code) is not tuple:
            require(self.code, tuple | list, "code", "a tuple of Instruction. For Redcode, use assemble()")
            object.__setattr__(self, "code", tuple(self.code))
        if set(map(type, self.code)) != {Instruction}:
            for index, instruction in enumerate(self.code):
                require(instruction, Instruction, f"code[{index}]", "an Instruction")
        for name in ("core_size", "start") if self.pin is None else ("core_size", "start", "pin"):
            if type(value := getattr(self, name)) is not int:
                object.__setattr__(self, name, whole_number(value, name))
        for name in ("name", "author", "strategy", "url", "date", "version"):
            if type(value := getattr(self, name)) is not str:
                require(value, str, name, "a str")

    @property
    def uses_pspace(self) -> bool:
        return any(instruction.opcode in PSPACE_OPCODES for instruction in self.code)

    @cached_property  # a warrior usually fights many matches
    def numbers(self) -> bytes:
        """Each line's form, A field and B field, as 64-bit words for the simulator."""
        return array("q", [number for line in self.code for number in (line.form, line.a, line.b)]).tobytes()

    @property
    def digest(self) -> str:
        """A hash of the code and the start, to find duplicates. It ignores names, comments and PIN."""
        import hashlib  # slow to import, and the `mars` command never asks for a digest

        size = self.core_size
        cells = ";".join(f"{cell.form},{cell.a % size},{cell.b % size}" for cell in self.code)
        return hashlib.sha256(f"{self.start}:{cells}".encode()).hexdigest()

    def listing(self) -> str:
        """The ORG line and the instructions."""
        lines = (f"{MARGIN}{instruction.text(self.core_size)}     \n" for instruction in self.code)
        return f"{MARGIN}ORG     {self.start:6}\n" + "".join(lines)

    def load_file(self) -> str:
        """What `pmars -A` prints."""
        pin = "" if self.pin is None else f"{MARGIN}PIN     {self.pin:6}\n"
        return f"{self.listing()}{pin}{MARGIN}END\n"
