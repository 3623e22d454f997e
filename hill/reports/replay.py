"""Pack one round's trace for the viewer in the browser. Start at record_round().

A replay is a gzip stream that holds, with every number little-endian:

    the header's length in bytes, in 32 bits; the header, as JSON; then 16-bit words:
    form, a and b of each cell as loaded
    for each turn, warrior * 256 + flags, and then the words that the flags announce, lowest bit first:
        bits 0, 1     an address put on the warrior's queue
        bits 2, 3     an address read
        bits 4, 5, 6  an address changed (A pointer, B pointer, target), and its new form, a and b
    for each of the `writes` turns with bit 6, the origin of the cell that it copied, or FIELDS_ONLY
    for each of the `stores` turns that wrote to P-space: the turn's high and low word, warrior, cell, value
    each warrior's `pspace_size` cells of P-space before the first turn. That size is 0 if none uses it

An origin is warrior * `origin_stride` + the index of its instruction, or 65,535 for empty core.
A turn executes the head of its warrior's queue. Its addresses count from there, so that loops and copies
repeat themselves and compress well. web/static/js/replay/recording.js is the reader.
"""

import gzip
import io
import json
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mars import Modifier, Opcode, Rules, Warrior, printable
from mars.instruction import MODE_SYMBOLS
from mars.rules import MAX_LENGTH
from mars.trace import MAX_TURNS, Trace, trace_round

FORMAT_VERSION = 1
MEDIA_TYPE = "application/octet-stream"
CHUNK_TURNS = 65_536  # packing needs a few megabytes beside the trace, however long that is
WORDS_FOR_FLAG = (1, 1, 1, 1, 4, 4, 4)
FIELDS_ONLY = 65_534  # in place of an origin, where a write left the instruction in its cell
WORD = np.dtype("<u2")


def record_round(
    warriors: Sequence[Warrior],
    rules: Rules,
    round_index: int = 0,
    position: int | None = None,
    permute: bool = False,
    max_turns: int = MAX_TURNS,
    sources: Sequence[Sequence[str]] = (),
) -> bytes:
    """The replay of one round of mars.fight(). It reveals all the warriors' code.

    It ends after `max_turns`, of 44 bytes at most before compression, and still tells who survives the round.
    Only with `sources`, the lines of each warrior, does it hold any source, label or `;break`.
    """
    trace = trace_round(warriors, rules, round_index, position, permute, max_turns)
    cut_short = len(trace.turns) == max_turns < len(warriors) * rules.max_cycles
    origins, stores = _written_origins(trace, warriors), _stores(trace)
    pspace = trace.pspace if any(warrior.uses_pspace for warrior in warriors) else trace.pspace[:, :0]
    facts = _header(trace, warriors, rules) | {
        "cut_short": cut_short,
        "writes": len(origins),
        "stores": len(stores),
        "pspace_size": pspace.shape[1],
        "pspace_owners": trace.pspace_owners,
        "sources": list(map(_source_map, warriors, sources)),
    }
    return _pack(trace, facts, [origins, stores, pspace])


def _pack(trace: Trace, facts: dict[str, Any], tables: Sequence[NDArray[Any]]) -> bytes:
    header = json.dumps(facts).encode()
    header += b" " * (len(header) % 2)  # browsers read words only at even offsets
    packed = io.BytesIO()
    with gzip.GzipFile(fileobj=packed, mode="wb", compresslevel=6, mtime=0) as stream:
        stream.write(len(header).to_bytes(4, "little") + header)
        stream.write(trace.core.astype(WORD).tobytes())
        for start in range(0, len(trace.turns), CHUNK_TURNS):
            stream.write(_turn_words(trace.turns[start : start + CHUNK_TURNS], len(trace.core)).tobytes())
        for table in tables:
            stream.write(table.astype(WORD).tobytes())
    return packed.getvalue()


def _header(trace: Trace, warriors: Sequence[Warrior], rules: Rules) -> dict[str, Any]:
    return {
        "version": FORMAT_VERSION,
        "core_size": rules.core_size,
        "turns": len(trace.turns),
        "opcodes": [opcode.name for opcode in Opcode],
        "modifiers": [modifier.name for modifier in Modifier],
        "modes": MODE_SYMBOLS,
        "origin_stride": MAX_LENGTH,
        "warriors": [
            {
                "name": warrior.name,
                "author": warrior.author,
                "position": position,
                "length": len(warrior.code),
                "entry": (position + warrior.start) % rules.core_size,
                "survives": survives,
            }
            for warrior, position, survives in zip(warriors, trace.positions, trace.survivors, strict=True)
        ],
    }


def _source_map(warrior: Warrior, lines: Sequence[str]) -> dict[str, Any]:
    return {
        "lines": list(map(printable, lines)),
        "line_numbers": warrior.source_lines,
        "labels": {index: label for label, index in reversed([*warrior.labels.items()])},
        "breaks": sorted(warrior.breaks),
    }


def _written_origins(trace: Trace, warriors: Sequence[Warrior]) -> NDArray[np.int32]:
    copiers = [
        seat * MAX_LENGTH + index
        for seat, warrior in enumerate(warriors)
        for index, instruction in enumerate(warrior.code)
        if (instruction.opcode, instruction.modifier) == (Opcode.MOV, Modifier.I)
    ]
    writes = trace.turns["changed"][:, 2] >= 0
    is_copy = np.isin(trace.turns["origin"][writes], copiers)
    return np.where(is_copy, trace.turns["written_origin"][writes], FIELDS_ONLY)


def _stores(trace: Trace) -> NDArray[np.int64]:
    turns = np.flatnonzero(trace.turns["stored"][:, 0] >= 0)
    return np.column_stack(
        [*np.divmod(turns, 2**16), trace.turns["warrior"][turns], trace.turns["stored"][turns]]
    )


def _turn_words(turns: NDArray[Any], core_size: int) -> NDArray[np.uint16]:
    addresses = np.hstack([turns["queued"], turns["read"], turns["changed"]]).astype(np.int32)
    present = addresses >= 0
    offsets = (addresses - turns["address"][:, None]) % core_size
    flags = np.packbits(present, axis=1, bitorder="little")[:, 0]
    changes = np.dstack([offsets[:, 4:], turns["cells"]]).reshape(len(turns), -1)
    words = np.column_stack([turns["warrior"].astype(np.int32) * 256 + flags, offsets[:, :4], changes])
    kept = np.column_stack([np.ones(len(turns), bool), present.repeat(WORDS_FOR_FLAG, axis=1)])
    return np.asarray(words[kept], dtype=WORD)
