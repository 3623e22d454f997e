"""Which instruction forms get machine code of their own, and the numbers that cells hold for them."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from mars.instruction import FORM_COUNT, MODE_SYMBOLS, Mode, Modifier, Opcode, join_form, split_form

PROFILE = Path(__file__).with_name("hot_forms.txt")

IGNORES_SOURCE = (Opcode.DAT, Opcode.NOP)
IGNORES_TARGET = (*IGNORES_SOURCE, Opcode.JMP, Opcode.SPL)
TESTS_TARGET_ONLY = (Opcode.JMZ, Opcode.JMN, Opcode.DJN)
USES_WHOLE_CELLS = (Opcode.MOV, Opcode.SEQ, Opcode.SNE)
WITHOUT_SIDE_EFFECT = (Mode.IMMEDIATE, Mode.DIRECT, Mode.A_INDIRECT, Mode.B_INDIRECT)
SAME_TARGET_FIELDS: dict[int, int] = {
    Modifier.AB: Modifier.B,
    Modifier.BA: Modifier.A,
    Modifier.X: Modifier.F,
}


class Handler(NamedTuple):
    """Code for the forms that behave like `form`, and the numbers that cells hold for them."""

    form: int
    numbers: range


def representative(form: int) -> int:
    """One form for all that behave alike when they run: DAT.F #0, #0 does what DAT.I $0, @0 does."""
    opcode, modifier, a_mode, b_mode = split_form(form)
    if opcode == Opcode.CMP:
        opcode = Opcode.SEQ
    if opcode in IGNORES_SOURCE and a_mode in WITHOUT_SIDE_EFFECT:
        a_mode = Mode.DIRECT
    if opcode in IGNORES_TARGET:
        modifier = Modifier.B
        b_mode = Mode.DIRECT if b_mode in WITHOUT_SIDE_EFFECT else b_mode
    if opcode in TESTS_TARGET_ONLY:
        modifier = SAME_TARGET_FIELDS.get(modifier, modifier)
    if modifier == Modifier.I and opcode not in USES_WHOLE_CELLS:
        modifier = Modifier.F
    return join_form(opcode, modifier, a_mode, b_mode)


def form_name(form: int) -> str:
    opcode, modifier, a_mode, b_mode = split_form(form)
    return f"{Opcode(opcode).name}.{Modifier(modifier).name} {MODE_SYMBOLS[a_mode]}{MODE_SYMBOLS[b_mode]}"


def number_forms() -> tuple[list[int], list[Handler]]:
    """All forms in the order of their numbers, hottest first, and the handlers.

    Each form keeps a number of its own, because SEQ.I tells apart forms that run alike.
    """
    alike = defaultdict(list)
    for form in range(FORM_COUNT):
        alike[form_name(representative(form))].append(form)
    numbered: list[int] = []
    handlers = []
    for line in PROFILE.read_text().splitlines()[1:]:
        forms = alike.pop(line.rsplit(maxsplit=1)[0])
        handlers.append(Handler(representative(forms[0]), range(len(numbered), len(numbered) + len(forms))))
        numbered += forms
    return numbered + [form for forms in alike.values() for form in forms], handlers
