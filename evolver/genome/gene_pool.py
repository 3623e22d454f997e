"""Draw random instructions and random genomes. Start at GenePool."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from itertools import product
from random import Random

import mars
from evolver.genome import Genome, Line
from evolver.genome.chance import below, pick
from mars import Mode, Modifier, Opcode, Rules
from mars.instruction import MODE_SYMBOLS, join_form, split_form

OPCODES_88 = ("DAT", "MOV", "ADD", "SUB", "CMP", "SLT", "JMP", "JMZ", "JMN", "SPL", "DJN")
MODES_88 = "#$@<"

# Strong evolved warriors are nearly all MOV.I, SPL and DJN. Random code cannot make use of P-space.
OPCODE_WEIGHTS = {
    "MOV": 52, "SPL": 20, "DJN": 14, "JMP": 2, "ADD": 1, "DAT": 2, "SUB": 1, "JMZ": 1, "JMN": 1,
    "SEQ": 1, "SNE": 1, "SLT": 1, "MUL": 1, "DIV": 1, "MOD": 1, "NOP": 1,
}  # fmt: skip
MODE_WEIGHTS = {"#": 1, "$": 2, "@": 1, "*": 1, "<": 4, "{": 5, ">": 3, "}": 3}  # favours moving pointers
NEAR_FIELDS = (-5, -4, -3, -3, -2, -2, -2, -1, -1, -1, -1, 0, 0, 1, 1, 2, 3, 4)
NEAR_FIELD_SHARE = 0.45
IDIOM_SHARE = 0.75  # of SPLs that stay in place, DJNs that are .F, and jumps that loop back
LOOPING = frozenset(map(int, (Opcode.DJN, Opcode.JMP, Opcode.JMZ, Opcode.JMN)))
RANDOM_LENGTHS = range(5, 13)  # longer random code dies before it reaches its last lines

# Plain numbers, because looking up an enum's member costs as much as a whole mutation.
_MOV, _SPL, _DJN = int(Opcode.MOV), int(Opcode.SPL), int(Opcode.DJN)
_WHOLE, _BOTH_FIELDS, _MODIFIERS = int(Modifier.I), int(Modifier.F), len(Modifier)
_IMMEDIATE, _DIRECT = int(Mode.IMMEDIATE), int(Mode.DIRECT)
_OPCODES = [int(Opcode[name]) for name, weight in OPCODE_WEIGHTS.items() for _ in range(weight)]
_MODES = [MODE_SYMBOLS.index(symbol) for symbol, weight in MODE_WEIGHTS.items() for _ in range(weight)]


@cache
def forms_88() -> Mapping[tuple[int, int, int], int]:
    """The form of each legal '88 instruction, by its indexes in OPCODES_88, MODES_88 and MODES_88."""
    rules = Rules.named("88")
    forms = {}
    for opcode, a_mode, b_mode in product(range(len(OPCODES_88)), *[range(len(MODES_88))] * 2):
        text = f"{OPCODES_88[opcode]} {MODES_88[a_mode]}1, {MODES_88[b_mode]}1\n"
        with suppress(mars.AssemblyError):
            forms[opcode, a_mode, b_mode] = mars.assemble(text, rules).code[0].form
    return forms


class GenePool:
    """Draws instructions that are legal under one set of rules."""

    def __init__(self, rules: Rules) -> None:
        self.core_size = rules.core_size
        self.max_length = rules.max_length
        self._forms_88 = list(forms_88().values()) if rules.dialect == "88" else []

    def field(self, rng: Random) -> int:
        if rng.random() < NEAR_FIELD_SHARE:
            return pick(NEAR_FIELDS, rng) % self.core_size
        return below(self.core_size, rng)

    def similar_form(self, form: int, rng: Random) -> int:
        """`form` with another operation, modifier or mode."""
        if self._forms_88:
            return pick(_neighbours_88(form) or self._forms_88, rng)
        opcode, modifier, a_mode, b_mode = split_form(form)
        roll = rng.random()
        if roll < 0.1:
            opcode, modifier = _operation(rng)
        elif roll < 0.2:
            modifier = below(_MODIFIERS, rng)
        elif roll < 0.6:
            a_mode = pick(_MODES, rng)
        else:
            b_mode = pick(_MODES, rng)
        return join_form(opcode, modifier, a_mode, b_mode)

    def line(self, rng: Random) -> Line:
        a, b = self.field(rng), self.field(rng)
        if self._forms_88:
            return pick(self._forms_88, rng), a, b
        (opcode, modifier), a_mode = _operation(rng), pick(_MODES, rng)
        if opcode == _SPL and rng.random() < IDIOM_SHARE:
            a_mode = _IMMEDIATE
        elif opcode in LOOPING and rng.random() < IDIOM_SHARE:
            a_mode, a = _DIRECT, (-1 - below(3, rng)) % self.core_size
        return join_form(opcode, modifier, a_mode, pick(_MODES, rng)), a, b

    def genome(self, rng: Random) -> Genome:
        """Random lines. Half of the time, those that split come first and those that loop come last."""
        code = [self.line(rng) for _ in range(min(self.max_length, pick(RANDOM_LENGTHS, rng)))]
        if rng.random() < 0.5:
            code.sort(key=_usual_place)
        return Genome(tuple(code), 0 if rng.random() < 0.8 else below(len(code), rng))


def _usual_place(line: Line) -> int:
    opcode = split_form(line[0])[0]
    return 0 if opcode == _SPL else 2 if opcode in LOOPING else 1


def _operation(rng: Random) -> tuple[int, int]:
    opcode = pick(_OPCODES, rng)
    if opcode == _MOV and rng.random() < 0.95:
        return opcode, _WHOLE
    if opcode == _DJN and rng.random() < IDIOM_SHARE:
        return opcode, _BOTH_FIELDS
    return opcode, below(_MODIFIERS, rng)


@cache
def _neighbours_88(form: int) -> list[int]:
    def differences(other: int) -> int:
        ours, theirs = split_form(form), split_form(other)
        return sum(ours[part] != theirs[part] for part in (0, 2, 3))  # '88 has no modifiers to choose

    return [other for other in forms_88().values() if differences(other) == 1]
