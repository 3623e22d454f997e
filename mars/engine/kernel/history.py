"""Follow where each cell came from and who wrote it, for traces and explanations. Start at note_writes().

mars.engine.layout describes a cell's history and a watched round's report.
"""

from numba import int32, int64

from mars.engine.kernel.core import FORM_SHIFT, READ_LIMIT, A, B, Machine, fold, get
from mars.engine.kernel.primitives import BLOCK_BYTES, Record, compiled, fill_block, pointer
from mars.engine.kernel.semantics import NOWHERE, Outcome, split_form
from mars.engine.layout import (
    DECREMENT,
    FIELD_CHANGE,
    HISTORY_WORDS,
    HIT,
    INCREMENT,
    NONE,
    ORIGIN,
    PLACED,
    REPORT_WORDS,
    WATCHED_ORIGIN,
    WRITE_WORDS,
)
from mars.instruction import Mode, Opcode
from mars.rules import MAX_LENGTH


def opcode_set(names: str) -> int:
    return sum(1 << Opcode[name] for name in names.split())


WRITES_TARGET = opcode_set("MOV ADD SUB MUL DIV MOD DJN LDP")
# Comparisons and DJN are left out: scanners and decrement streams pass over cells that they do not need.
NEEDS_SOURCE = opcode_set("MOV ADD SUB MUL DIV MOD")
NEEDS_TARGET = opcode_set("ADD SUB MUL DIV MOD")
EFFECT = WRITE_WORDS - 1


@compiled
def history(arena: Record, address: int, word: int) -> int:
    return int(int64(pointer(arena, int32)[arena.history_start + address * HISTORY_WORDS + word]))


@compiled
def put_history(arena: Record, address: int, word: int, value: int) -> None:
    pointer(arena, int32)[arena.history_start + address * HISTORY_WORDS + word] = value


@compiled
def is_watched(job: Record, origin: int) -> bool:
    return bool(0 <= origin - job.watched_warrior * MAX_LENGTH < MAX_LENGTH)


@compiled
def put_origin(job: Record, arena: Record, address: int, origin: int) -> None:
    put_history(arena, address, ORIGIN, origin)
    if is_watched(job, origin):
        put_history(arena, address, WATCHED_ORIGIN, origin)


@compiled
def begin_history(job: Record, arena: Record) -> None:
    for word in range(0, job.core_size * HISTORY_WORDS, BLOCK_BYTES // 4):
        fill_block(pointer(arena, int32), arena.history_start + word, NONE, 0)
    arena.turn = 0
    for warrior in range(job.warriors):
        arena.turns_taken[warrior] = 0
        for line in range(arena.lengths[warrior]):
            put_origin(job, arena, arena.positions[warrior] + line, warrior * MAX_LENGTH + line)


@compiled
def note_writes(job: Record, arena: Record, warrior: int, pc: int, form: int, outcome: Outcome) -> None:
    """Bring the history of the cells that a turn changed up to date."""
    opcode, _, a_mode, b_mode = split_form(form)
    source, target = outcome.source, outcome.target
    when_and_who = int64(arena.turn), int64(arena.turns_taken[warrior]), history(arena, pc, ORIGIN)
    own = warrior == job.watched_warrior
    if source.stepped != NOWHERE and not own:
        note_hit(job, arena, source.stepped, when_and_who, step_effect(a_mode))
    if target.stepped != NOWHERE and not own:
        note_hit(job, arena, target.stepped, when_and_who, step_effect(b_mode))
    if outcome.copies_form:
        copied_form = arena.stamps[target.write] >> FORM_SHIFT
        if own:
            put_history(arena, target.write, HIT, NONE)
        else:
            note_hit(job, arena, target.write, when_and_who, copied_form)
        put_write(arena, target.write, PLACED, when_and_who, copied_form)
        put_origin(job, arena, target.write, history(arena, source.read, ORIGIN))
    elif 1 << opcode & WRITES_TARGET and not own:
        note_hit(job, arena, target.write, when_and_who, DECREMENT if opcode == Opcode.DJN else FIELD_CHANGE)
    elif opcode == Opcode.MOV and history(arena, target.write, HIT + EFFECT) < 0:
        put_history(arena, target.write, HIT, NONE)  # setting a pointer anew repairs it


@compiled
def step_effect(mode: int) -> int:
    return DECREMENT if mode == Mode.A_PREDECREMENT or mode == Mode.B_PREDECREMENT else INCREMENT


@compiled
def note_hit(job: Record, arena: Record, address: int, when_and_who: tuple[int, ...], effect: int) -> None:
    """An opponent changed a cell. Of two hits, the later counts only if it replaces the whole cell."""
    if history(arena, address, HIT) == NONE:
        counts = is_watched(job, history(arena, address, ORIGIN))
    else:
        counts = effect >= 0
    if counts:
        put_write(arena, address, HIT, when_and_who, effect)


@compiled
def put_write(arena: Record, address: int, word: int, when_and_who: tuple[int, ...], effect: int) -> None:
    turn, cycle, origin = when_and_who
    put_history(arena, address, word, turn)
    put_history(arena, address, word + 1, cycle)
    put_history(arena, address, word + 2, origin)
    put_history(arena, address, word + EFFECT, effect)


@compiled
def awaits_first_hit(job: Record, arena: Record, warrior: int) -> bool:
    return bool(arena.report and warrior == job.watched_warrior and pointer(arena.report, int64)[HIT] == NONE)


@compiled
def check_instruction(machine: Machine, pc: int, form: int) -> None:
    """Before a turn: look for a hit on the instruction, or on the pointers that it is about to follow."""
    _, _, a_mode, b_mode = split_form(form)
    check_cell(machine.arena, pc)
    if a_mode > Mode.DIRECT:
        check_cell(machine.arena, fold(machine, pc, get(machine, pc, A), READ_LIMIT))
    if b_mode > Mode.DIRECT:
        check_cell(machine.arena, fold(machine, pc, get(machine, pc, B), READ_LIMIT))


@compiled
def check_operands(arena: Record, form: int, outcome: Outcome) -> None:
    """After a turn: look for a hit on the cells that it copied or calculated with."""
    opcode = 1 << split_form(form)[0]
    if opcode & NEEDS_SOURCE:
        check_cell(arena, outcome.source.read)
    if opcode & NEEDS_TARGET:
        check_cell(arena, outcome.target.read)


@compiled
def check_cell(arena: Record, address: int) -> None:
    if history(arena, address, HIT) != NONE and pointer(arena.report, int64)[HIT] == NONE:
        report_cell(arena, address, 0)


@compiled
def report_death(arena: Record, pc: int) -> None:
    report_cell(arena, pc, REPORT_WORDS // 2)


@compiled
def report_cell(arena: Record, address: int, start: int) -> None:
    for word in range(HISTORY_WORDS):
        pointer(arena.report, int64)[start + word] = history(arena, address, word)
