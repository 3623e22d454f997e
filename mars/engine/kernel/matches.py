"""Play a job's matches on one thread, while other threads may do the same. Start at play().

The work is cut into tickets, each some rounds of one match. A thread takes the next ticket,
follows the placement series up to its first round, and adds what it plays to the job's tables.
"""

from numba import int64, uint32

from mars.engine.kernel.core import set_limit, set_size
from mars.engine.kernel.dispatch import CAN_CHAIN
from mars.engine.kernel.placement import place
from mars.engine.kernel.primitives import Record, compiled, divide, fetch_and_add, pointer
from mars.engine.kernel.queues import QUEUES, queue_words
from mars.engine.kernel.rounds import play_round, repeat_round
from mars.engine.kernel.semantics import split_form
from mars.engine.kernel.stamps import stamp_of, use_handlers
from mars.engine.kernel.turns import handler_table
from mars.engine.layout import NONE, REPORT_WORDS, Fault, Job
from mars.instruction import EMPTY_CELL, FORM_COUNT, Opcode
from mars.rules import MAX_LENGTH

NEXT_TICKET = Job.next_ticket.offset // 8
EMPTY_FORM = EMPTY_CELL.form
ROUNDS_DONE = Job.rounds_done.offset // 8


@compiled
def play(job: Record, arena: Record, turn_budget: int) -> bool:
    """Play whole rounds for about `turn_budget` turns. Returns whether work may be left."""
    if CAN_CHAIN and not arena.handlers:  # done here, as numba copies the handlers into every caller
        use_handlers(arena, handler_table(arena))
    while turn_budget > 0:
        if arena.round >= arena.last_round and not take_ticket(job, arena):
            return False
        first_round = arena.round
        while arena.round < arena.last_round and arena.turns < turn_budget:
            place(job, arena)
            settle_round(job, arena)
            turn_budget -= job.core_size // 8 + 1  # for clearing the core, when rounds are very short
        turn_budget -= arena.turns
        add_results(job, arena, arena.round - first_round)
    return True


@compiled
def settle_round(job: Record, arena: Record) -> None:
    """Play the round that was just placed, unless its result is known or not wanted."""
    arena.report = 0
    if job.watched_rounds:
        row = pointer(job.watched_rounds, int64)[arena.round - 1]
        if row != NONE:
            arena.report = job.reports + 8 * REPORT_WORDS * row
        elif not arena.uses_pspace:
            return
    elif job.warriors == 2 and not (arena.uses_pspace or job.in_order or job.play_repeats):
        placement = 2 * arena.positions[1] + arena.first
        if placement == arena.played_placement:
            repeat_round(job, arena)
            return
        arena.played_placement = placement
    play_round(job, arena, arena.report != 0 or (job.trace != 0 and arena.round == job.rounds))


@compiled
def take_ticket(job: Record, arena: Record) -> bool:
    tickets_per_match = (job.rounds - 1) // job.rounds_per_ticket + 1
    while True:
        match, part = divmod(fetch_and_add(pointer(job, int64), NEXT_TICKET, 1), tickets_per_match)
        if match >= job.matches or job.fault or (match != arena.match and not load_match(job, arena, match)):
            return False
        if not arena.uses_pspace:
            first_round = job.rounds - 1 if job.trace else part * job.rounds_per_ticket
            while arena.round < first_round:
                place(job, arena)
            arena.last_round = min(first_round + job.rounds_per_ticket, job.rounds)
            return True
        if part == 0:  # P-space carries over, so whoever starts such a match plays all of it
            arena.last_round = job.rounds
            return True


@compiled
def load_rules(job: Record, arena: Record) -> None:
    """Prepare an arena for a job, and lay out the memory that follows it."""
    if arena.core_size != job.core_size:
        set_size(arena, job.core_size)
    arena.has_limits, arena.pspace_size = job.has_limits, job.pspace_size
    arena.empty_stamp = stamp_of(arena, EMPTY_FORM)
    arena.pspace_start = QUEUES + 2 * queue_words(job.warriors, job.max_processes)
    free_word = arena.pspace_start + job.warriors * job.pspace_size
    if job.has_limits:
        for which, limit in enumerate((job.read_limit, job.write_limit)):
            arena.fold_tables[which] = 2 * free_word + job.core_size
            set_limit(arena, which, limit)
            free_word += job.core_size
    arena.history_start = free_word


@compiled
def load_match(job: Record, arena: Record, match: int) -> bool:
    if arena.match == NONE:
        load_rules(job, arena)
    arena.match = match
    arena.round = arena.last_round = arena.unused_placements = arena.uses_pspace = 0
    arena.seed = pointer(job.seeds, int64)[match]
    arena.played_placement = NONE
    words = pointer(arena, uint32)
    for warrior in range(job.warriors):
        entrant = pointer(job.entrants, int64)[match * job.warriors + warrior]
        fault = load_warrior(job, arena, warrior, entrant)
        if fault != Fault.NONE:
            job.fault, job.faulty_warrior = fault.value, entrant
            return False
        pspace = arena.pspace_start + warrior * job.pspace_size
        for cell in range(job.pspace_size):
            words[pspace + cell] = 0
        words[pspace] = job.core_size - 1
    return True


@compiled
def load_warrior(job: Record, arena: Record, warrior: int, entrant: int) -> Fault:
    """Copy a warrior into the arena. All later indexing rests on the checks made here."""
    if not 0 <= entrant < job.roster_size:
        return Fault.NO_SUCH_WARRIOR
    length = pointer(job.lengths, int64)[entrant]
    if not 0 <= length <= min(job.max_length, job.roster_lines):
        return Fault.TOO_LONG
    arena.lengths[warrior] = length
    arena.starts[warrior] = pointer(job.starts, int64)[entrant] % job.core_size
    code = pointer(job.code, int64)
    for line in range(length):
        index = 3 * (entrant * job.roster_lines + line)
        form, a, b = code[index], code[index + 1], code[index + 2]
        if not (0 <= form < FORM_COUNT and 0 <= a < job.core_size and 0 <= b < job.core_size):
            return Fault.BAD_INSTRUCTION
        opcode = split_form(form)[0]
        arena.uses_pspace |= opcode == Opcode.LDP or opcode == Opcode.STP
        index = warrior * MAX_LENGTH + line
        arena.code_stamps[index] = stamp_of(arena, form)
        arena.code_a[index] = divide(line + a, job.core_size)[1]
        arena.code_b[index] = divide(line + b, job.core_size)[1]
    return Fault.NONE


@compiled
def add_results(job: Record, arena: Record, rounds: int) -> None:
    counts = job.warriors * (job.warriors + 1)
    for index in range(counts):
        fetch_and_add(pointer(job.tallies, int64), arena.match * counts + index, arena.tallies[index])
        arena.tallies[index] = 0
    fetch_and_add(pointer(job.turns, int64), arena.match, arena.turns)
    fetch_and_add(pointer(job, int64), ROUNDS_DONE, rounds)
    arena.turns = 0
