"""An assembled warrior: its code, its start and its description."""

import hashlib
from array import array
from dataclasses import dataclass, field
from functools import cached_property

from mars.diagnostic import Diagnostic
from mars.instruction import Instruction, Opcode

MARGIN = " " * 7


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

    @property
    def uses_pspace(self) -> bool:
        return any(instruction.opcode in (Opcode.LDP, Opcode.STP) for instruction in self.code)

    @cached_property  # a warrior usually fights many matches
    def numbers(self) -> bytes:
        """Each line's form, A field and B field, as 64-bit words for the simulator."""
        return array("q", [number for line in self.code for number in (line.form, line.a, line.b)]).tobytes()

    @property
    def digest(self) -> str:
        """A hash of the code and the start, to find duplicates. It ignores names, comments and PIN."""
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
