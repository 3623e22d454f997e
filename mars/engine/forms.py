"""Choose the hot forms: the common instruction forms that get a handler of their own."""

from pathlib import Path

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


def representative(form: int) -> int:
    """The form that stands for all forms that run like this one, as DAT.F #0, #0 and DAT.I $0, @0 do."""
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


def hot_forms() -> list[int]:
    """The representative forms that get a handler, most often executed first."""
    by_name = {form_name(form): form for form in range(FORM_COUNT)}
    return [by_name[line.rsplit(maxsplit=1)[0]] for line in PROFILE.read_text().splitlines()[1:]]


def ranks(hot: list[int]) -> list[int]:
    """For each form, its representative's index in `hot`, or len(hot) if it is not hot."""
    rank_of = {form: rank for rank, form in enumerate(hot)}
    return [rank_of.get(representative(form), len(hot)) for form in range(FORM_COUNT)]
