"""The peer: exhaust-ma's C simulator, driven from compiled code so that Python costs it nothing."""

import ctypes
import functools
import time
from collections.abc import Sequence
from importlib.util import find_spec
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

import mars
from mars.trace import trace_round

Matches = Sequence[Sequence[mars.Warrior]]

# Its numbers for opcodes, modifiers and modes.
OPCODES = "DAT SPL MOV DJN ADD JMZ SUB SEQ SNE SLT JMN JMP NOP MUL MOD DIV LDP STP"
MODIFIERS = "F A B AB BA X I"
MODES = "$#@<>*{}"

_spec = find_spec("_exhaust_ma")
if _spec is None:
    raise SystemExit("The benchmarks need exhaust-ma. `python3 run.py bench` installs it.")
_library = ctypes.CDLL(_spec.origin)


def _function(name: str, result: Any, *arguments: Any) -> Any:
    function = getattr(_library, name)
    function.restype, function.argtypes = result, arguments
    return function


_number, _address = ctypes.c_uint, ctypes.c_void_p
allocate = _function("sim_alloc_bufs2", _address, *[_number] * 5)
pspaces = _function("sim_get_pspaces", ctypes.POINTER(ctypes.c_int64))
reset_pspaces = _function("sim_reset_pspaces", None)
clear_core = _function("sim_clear_core", None)
load_warrior = _function("sim_load_warrior", ctypes.c_int, _number, _address, _number)
simulate = _function("sim_mw", ctypes.c_int, _number, _address, _address)


def encode(line: mars.Instruction) -> tuple[int, int, int]:
    opcode = OPCODES.split().index(line.opcode.name.replace("CMP", "SEQ"))
    operation = opcode << 3 | MODIFIERS.split().index(line.modifier.name)
    modes = MODES.index(line.b_mode.symbol) << 3 | MODES.index(line.a_mode.symbol)
    return line.a, line.b, operation << 6 | modes


@functools.cache
def placements(
    rules: mars.Rules, warriors: int, rounds: int, position: int, permute: bool
) -> NDArray[np.int64]:
    """For each round, the warrior that starts and then all positions. Not part of the peer's time."""
    idle = [mars.Warrior((), rules.core_size)] * warriors
    traces = (trace_round(idle, rules, index, position, permute, max_turns=0) for index in range(rounds))
    return np.array([[trace.first, *trace.positions] for trace in traces])


@numba.njit
def play(roster: Any, matches: Any, series: Any, core_size: int, seated_pspaces: Any, tallies: Any) -> None:
    code, lengths, starts = roster
    count = matches.shape[1]
    entries, deaths = np.zeros(count, np.uint16), np.zeros(count, np.uint32)
    own_pspaces = seated_pspaces.copy()
    for match in range(len(matches)):
        reset_pspaces()
        for row in range(len(series)):
            clear_core()
            warrior = series[row, 0]
            for seat in range(count):
                entrant, position = matches[match, warrior], series[row, 1 + warrior]
                load_warrior(position, code.ctypes.data + entrant * code.strides[0], lengths[entrant])
                entries[seat] = (position + starts[entrant]) % core_size
                seated_pspaces[seat] = own_pspaces[warrior]
                warrior = 0 if warrior + 1 == count else warrior + 1
            alive = simulate(count, entries.ctypes.data, deaths.ctypes.data)
            for warrior in range(count):
                tallies[match, warrior, alive - 1] += 1
            for death in range(count - alive):
                warrior = (series[row, 0] + deaths[death]) % count
                tallies[match, warrior, alive - 1] -= 1
                tallies[match, warrior, count] += 1


def fight_all(
    matches: Matches, rules: mars.Rules, rounds: int, position: int, permute: bool = False
) -> tuple[float, NDArray[np.int64]]:
    """The seconds that the matches take, and their tallies. No PIN shares P-space."""
    warriors = {id(warrior): warrior for match in matches for warrior in match}
    index_of = {key: index for index, key in enumerate(warriors)}
    code = np.zeros((len(warriors), rules.max_length, 3), np.uint16)
    for lines, warrior in zip(code, warriors.values(), strict=True):
        lines[: len(warrior.code)] = [encode(line) for line in warrior.code]
    lengths = np.array([len(warrior.code) for warrior in warriors.values()])
    roster = code, lengths, np.array([warrior.start for warrior in warriors.values()])
    entrants = np.array([[index_of[id(warrior)] for warrior in match] for match in matches])
    count = entrants.shape[1]
    series = placements(rules, count, rounds, position, permute)
    allocate(count, rules.core_size, rules.max_processes, rules.max_cycles, rules.pspace_size)
    tallies = np.zeros((len(matches), count, count + 1), np.int64)
    setting = (series, rules.core_size, np.ctypeslib.as_array(pspaces(), [count]), tallies)
    play(roster, entrants[:0], *setting)  # compiles the driver
    began = time.perf_counter()
    play(roster, entrants, *setting)
    return time.perf_counter() - began, tallies


def seconds_for(
    matches: Matches, rules: mars.Rules, rounds: int, position: int, permute: bool = False
) -> float:
    return fight_all(matches, rules, rounds, position, permute)[0]
