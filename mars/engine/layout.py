"""The records in memory that Python and the kernel share: Job and Arena."""

from ctypes import Structure, c_int32, c_int64, c_uint16, c_uint32
from enum import IntEnum

from mars.rules import MAX_CORE_SIZE, MAX_LENGTH, MAX_WARRIORS

CELLS = MAX_CORE_SIZE + 1
QUEUE_SPAN = 1 << 18  # turns between two repackings of the queues: more than a classic round has
TRACE_COLUMNS = 24  # see mars.trace.TURN
RECORD_HEAD = 3  # a round's record: its cycles, a bit for each survivor, who started; then the positions

# A cell's *history*, which only traced and watched rounds keep. An *origin* names the instruction of a
# warrior that a cell is a copy of, as warrior * MAX_LENGTH + the instruction's index.
# A *write* is a turn's index, its cycle, the origin of the instruction that ran, and the effect.
NONE = -1
WRITE_WORDS = 4
ORIGIN = 0
WATCHED_ORIGIN = 1  # the last of the watched warrior's instructions to stand here
PLACED = 2  # the write that last replaced the whole cell
HIT = PLACED + WRITE_WORDS  # the write by which an opponent damaged the watched warrior's instruction
HISTORY_WORDS = HIT + WRITE_WORDS
DECREMENT, INCREMENT, FIELD_CHANGE = -2, -3, -4  # any other effect is the form that was written
# A watched round's *report*: the history of the first damaged cell that the watched warrior used,
# and then that of the cell on which its last process died.
REPORT_WORDS = 2 * HISTORY_WORDS


class Fault(IntEnum):
    """Why the kernel refused a match."""

    NONE = 0
    NO_SUCH_WARRIOR = 1
    TOO_LONG = 2
    BAD_INSTRUCTION = 3


class Job(Structure):
    """Matches under one set of rules, shared by all the threads that play them."""

    kept_alive: list[object]
    """Keeps the tables from being freed. After a second Ctrl-C, a thread may outlive its caller."""

    _fields_ = [
        (name, c_int64)
        for name in (
            "core_size",
            "max_cycles",
            "max_processes",
            "max_length",
            "min_distance",
            "pspace_size",
            "read_limit",
            "write_limit",
            "has_limits",
            "generic",  # whether to decode each instruction as it runs
            "in_order",  # whether to play every round, in pMARS's order
            "play_repeats",  # whether to play a placement again, though its result is known
            "permute",
            "matches",
            "warriors",  # in each match
            "rounds",  # in each match
            "rounds_per_ticket",
            "roster_size",
            "roster_lines",
            # Addresses of int64 tables.
            "code",  # [roster_size, roster_lines, (form, a, b)]
            "lengths",  # [roster_size]
            "starts",  # [roster_size]
            "entrants",  # [matches, warriors]: indexes into the roster
            "seeds",  # [matches]
            "tallies",  # [matches, warriors, warriors + 1]
            "turns",  # [matches]
            "records",  # [matches, rounds, RECORD_HEAD + warriors]; or 0
            # With watched rounds, the tallies may leave out the others.
            "watched_rounds",  # [rounds]: the round's row of the reports, or NONE; or 0
            "reports",  # [rows, REPORT_WORDS], filled with NONE
            "watched_warrior",
            # With a trace, only the last round counts. These are addresses of int32 tables.
            "trace",  # [trace_capacity, TRACE_COLUMNS]; or 0
            "trace_core",  # [core_size, (form, a, b)]
            "trace_pspace",  # [warriors, pspace_size]
            "trace_capacity",
            # Written by the kernel.
            "trace_length",
            "next_ticket",
            "rounds_done",
            "fault",
            "faulty_warrior",
        )
    ]


class Arena(Structure):
    """One thread's core and working state. Queues, P-spaces, fold tables and a history follow it."""

    size_bytes: int
    """With all that follows it."""

    _fields_ = [
        # Fields would fit 16 bits, but processors read back a 32-bit word much sooner after writing it.
        ("fields", c_uint32 * (2 * CELLS)),
        ("padding", c_uint32 * 512),  # keeps a cell's fields and stamp in different cache sets
        ("stamps", c_int64 * CELLS),  # see mars.engine.kernel.stamps
        ("wrapped", c_uint16 * (3 * CELLS)),  # x modulo the core size, at CELLS + x
        ("handlers", c_int64),  # the address of their table, or 0 where they cannot be chained
        ("route_base", c_int64),  # the address that routes count from
        ("core_size", c_int64),
        ("has_limits", c_int64),
        ("fold_tables", c_int64 * 2),  # for reading and writing: the middle of each, in 16-bit words
        ("empty_stamp", c_int64),
        ("match", c_int64),  # the match that is loaded, or -1
        ("round", c_int64),  # the next round that place() gives
        ("last_round", c_int64),  # the end of the current ticket, exclusive
        ("uses_pspace", c_int64),
        ("seed", c_int64),
        ("unused_placements", c_int64),
        ("lowest_drawn", c_int64),
        ("first", c_int64),  # the warrior that starts the round
        ("alive", c_int64),
        ("queue_start", c_int64),  # this, the head and the stop are addresses of queue slots
        ("head", c_int64),
        ("stop", c_int64),  # turns pause when the head reaches this
        ("died", c_int64),  # whether the last turn killed a warrior
        ("full_span", c_int64),  # the span of a queue that holds max_processes
        ("deadly_cell", c_int64),  # where a DAT, DIV or MOD was last seen
        ("pspace_start", c_int64),
        ("pspace_size", c_int64),
        ("last_stored", c_int64),  # the word that STP last wrote
        ("turns", c_int64),
        ("played_placement", c_int64),  # of the last round played in this match, or NONE
        ("round_turns", c_int64),  # how long that round lasted
        ("cycles", c_int64),  # the cycles begun. Counted only for records
        ("whole_cycles", c_int64),
        ("turns_into_cycle", c_int64),
        ("history_start", c_int64),
        ("turn", c_int64),  # the index of the turn. Counted only with a history
        ("report", c_int64),  # the address of this round's report, or 0
        ("side_spans", c_int64 * 2),  # the two spans when a duel's handlers stopped
        # By seat: the living warriors in the order of their turns.
        ("seated", c_int64 * MAX_WARRIORS),
        ("spans", c_int64 * MAX_WARRIORS),  # see mars.engine.kernel.queues
        # By warrior.
        ("lengths", c_int64 * MAX_WARRIORS),
        ("starts", c_int64 * MAX_WARRIORS),
        ("positions", c_int64 * MAX_WARRIORS),
        ("pspace_owners", c_int64 * MAX_WARRIORS),  # the first warrior with the same PIN
        ("survived", c_int64 * MAX_WARRIORS),
        ("turns_taken", c_int64 * MAX_WARRIORS),  # counted only with a history
        ("tallies", c_int64 * (MAX_WARRIORS * (MAX_WARRIORS + 1))),
        # By warrior and line: the code as if it were loaded at address 0.
        ("code_stamps", c_int64 * (MAX_WARRIORS * MAX_LENGTH)),
        ("code_a", c_uint16 * (MAX_WARRIORS * MAX_LENGTH)),
        ("code_b", c_uint16 * (MAX_WARRIORS * MAX_LENGTH)),
        # By placement.
        ("placements", c_int32 * (2 * CELLS)),
        ("times_drawn", c_uint32 * (2 * CELLS)),
    ]


def queue_words(warriors: int, max_processes: int) -> int:
    """The 32-bit words in each of an arena's two queue buffers."""
    return QUEUE_SPAN + warriors * (max_processes + 3)


def split_origin(origin: int) -> tuple[int, int] | None:
    """The warrior and the index of the instruction that a cell is a copy of, or None for empty core.

    A cell keeps its origin while its fields change. Only MOV.I gives it another.
    """
    return None if origin == NONE else divmod(int(origin), MAX_LENGTH)
