"""A round as lines of text. Start at trace_lines()."""

import functools
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from corehill.analysis.trace_filter import TraceFilter, at_breaks
from hill.rules.matchups import Matchup
from mars import Instruction
from mars.engine.layout import NONE
from mars.trace import Death, Trace, split_origin

TURNS_AT_ONCE = 4096
EFFECT_WIDTH = 22


def trace_lines(match: Matchup, trace: Trace, round_number: int, wanted: TraceFilter) -> Iterator[str]:
    picked = wanted.turns(match, trace)  # first, so that a bad filter prints nothing else
    breaks = at_breaks(match, trace) & wanted.breaks
    yield match.chosen.summary()
    yield f"Round {round_number:,}, with --position {match.position}:"
    for index, fighter in enumerate(match.fighters):
        first = ", moves first" * (index == trace.first and len(match.fighters) > 1)
        yield f"  {index + 1}  {fighter.name} at {trace.positions[index]}{first}"
    if wanted.starts_at_break and breaks.any():
        cycle = trace.turns["cycle"][breaks.argmax()]
        yield f"Starting at the first ;break, in cycle {cycle:,}. --no-break shows what came before."
    elif wanted.breaks and not breaks.any() and any(each.breaks for each in match.warriors):
        yield "No ;break is reached in this round."
    yield ""
    if len(picked):
        yield f"   Cycle  W  Address  {'Instruction':23}  {'Effect':{EFFECT_WIDTH}}  Source"
        yield from _turn_lines(match, trace, picked, breaks)
    else:
        yield "No turn passes the filters."
    yield ""
    yield from _ending(match, trace)


def _turn_lines(
    match: Matchup, trace: Trace, picked: NDArray[np.intp], breaks: NDArray[np.bool_]
) -> Iterator[str]:
    @functools.cache
    def source(warrior: int, origin: int) -> str:
        if not (found := split_origin(origin)):
            return "empty core"
        owner, instruction = found
        return match.fighters[owner].describe(instruction) if owner == warrior else match.describe(*found)

    executed = trace.executed()
    for start in range(0, len(picked), TURNS_AT_ONCE):
        part = picked[start : start + TURNS_AT_ONCE]
        fields = ("cycle", "warrior", "address", "origin", "queued", "changed", "stored")
        columns = [*(trace.turns[name][part] for name in fields), executed[part], breaks[part]]
        for row in zip(*(column.tolist() for column in columns), strict=True):
            cycle, warrior, address, origin, queued, changed, stored, cell, is_break = row
            instruction = Instruction.from_form(*cell).text(len(trace.core))
            effect = ", ".join(_effects((address + 1) % len(trace.core), queued, changed, stored))
            yield (
                f"{'*' if is_break else ' '}{cycle:7} {warrior + 1:2} {address:8}  {instruction}  "
                f"{effect:{EFFECT_WIDTH}}  {source(warrior, origin)}"
            )


def _effects(following: int, queued: list[int], changed: list[int], stored: list[int]) -> Iterator[str]:
    *pointers, written = changed
    yield from (f"steps {pointer}" for pointer in pointers if pointer != NONE)
    if written != NONE:
        yield f"writes {written}"
    if stored[0] != NONE:
        yield f"P-space {stored[0]} = {stored[1]}"
    if queued[0] == NONE:
        yield "dies"
    elif queued[0] != following:
        yield f"to {queued[0]}"
    if queued[1] != NONE:
        yield f"splits to {queued[1]}"


def _ending(match: Matchup, trace: Trace) -> Iterator[str]:
    rules, turns = match.chosen.rules, trace.turns
    if not trace.is_whole:
        yield f"The trace keeps only the first {len(turns):,} turns of the round."
    dead = [index for index, survived in enumerate(trace.survivors) if not survived]
    last_turns = [int(np.flatnonzero(turns["warrior"] == each)[-1]) for each in dead if trace.is_whole]
    for turn in sorted(last_turns):
        yield from _death(match, trace, trace.death_at(turn))
    names = [each.name for each, survived in zip(match.fighters, trace.survivors, strict=True) if survived]
    if len(match.fighters) == 1:
        yield from (f"{name} is still running after {rules.max_cycles:,} cycles." for name in names)
        return
    points = match.chosen.points(len(match.fighters))[len(names) - 1]
    worth = f"{points:,} point{'s' * (points != 1)}"
    yield (
        f"{names[0]} wins, for {worth}."
        if len(names) == 1
        else f"A tie, for {worth} each: {', '.join(names)}."
    )


def _death(match: Matchup, trace: Trace, death: Death) -> Iterator[str]:
    yield f"{match.fighters[death.warrior].name} dies in cycle {death.cycle:,} at {death.address},"
    yield f"  on {match.describe(*death.instruction) if death.instruction else 'empty core'}"
    if death.written_turn is not None and death.written_by is not None and death.written_with:
        writer, cycle = match.fighters[death.written_by], trace.turns["cycle"][death.written_turn]
        owner, instruction = death.written_with
        code = (
            writer.describe(instruction) if owner == death.written_by else match.describe(owner, instruction)
        )
        yield f"  which {writer.name} put there in cycle {cycle:,} with {code}"
