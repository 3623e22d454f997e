"""Random warriors and rules for seeded property tests."""

import mars
from mars.instruction import FORM_COUNT, Instruction, Mode, Modifier, Opcode

# Wholly random code dies at once. These keep a round going.
LIVELY = [Opcode.MOV, Opcode.MOV, Opcode.SPL, Opcode.SPL, Opcode.JMP, Opcode.DJN]


def random_instruction(rng, core_size):
    a, b = (rng.choice([rng.randint(-3, 3), rng.randrange(core_size)]) % core_size for _ in "ab")
    if rng.random() < 0.3:
        return Instruction.from_form(rng.randrange(FORM_COUNT), a, b)
    return Instruction(rng.choice(LIVELY), Modifier.I, rng.choice(list(Mode)), a, rng.choice(list(Mode)), b)


def random_warrior(rng, rules):
    code = tuple(random_instruction(rng, rules.core_size) for _ in range(rng.randint(1, rules.max_length)))
    return mars.Warrior(code, rules.core_size, start=rng.randrange(len(code)))


def random_rules(rng, warriors):
    length = rng.randint(1, 6)
    core_size = warriors * length + rng.choice([0, 1, 10, 60])
    return mars.Rules(
        core_size=core_size,
        max_cycles=rng.choice([1, 2, 7, 100, 900]),
        max_processes=rng.choice([1, 2, 9, 1000]),
        max_length=length,
        pspace_size=rng.randint(1, core_size),
    )
