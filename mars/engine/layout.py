"""The records in memory that Python and the kernel share: Job and Arena."""

from ctypes import Structure, c_int32, c_int64, c_uint16, c_uint32
from enum import IntEnum

from mars.rules import MAX_CORE_SIZE, MAX_LENGTH, MAX_WARRIORS

CELLS = MAX_CORE_SIZE + 1
QUEUE_SPAN = 1 << 18  # turns between two repackings of the queues: more than a classic round has
TRACE_COLUMNS = 18  # see mars.trace.TURN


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
            "generic",  # whether to decode each instruction as it runs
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
            # With a trace, only the last round counts.
            "trace",  # address of int32 [core_size, 3], then [trace_capacity, TRACE_COLUMNS]; or 0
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
    """One thread's core and working state. Its queues and P-spaces follow it in memory."""

    _fields_ = [
        # Fields would fit 16 bits, but processors read back a 32-bit word much sooner after writing it.
        ("fields", c_uint32 * (2 * CELLS)),
        ("padding", c_uint32 * 512),  # keeps a cell's fields and stamp in different cache sets
        ("stamps", c_int64 * CELLS),  # see mars.engine.kernel.stamps
        ("wrapped", c_uint16 * (3 * CELLS)),  # x modulo the core size, at CELLS + x
        ("handlers", c_int64),  # the address of their table, or 0 where they cannot be chained
        ("route_base", c_int64),  # the address that routes count from
        ("core_size", c_int64),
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
        ("turns", c_int64),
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
