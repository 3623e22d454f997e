"""Pack one round's trace for the viewer in the browser. Start at record_round().

A replay is a gzip stream that holds, with every number little-endian:

    the header's length in bytes, in 32 bits; the header, as JSON; then 16-bit words:
    form, a and b of each cell as loaded
    for each turn, warrior * 256 + flags, and then the words that the flags announce, lowest bit first:
        bits 0, 1     an address put on the warrior's queue
        bits 2, 3     an address read
        bits 4, 5, 6  an address changed (A pointer, B pointer, target), and its new form, a and b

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

from mars import Modifier, Opcode, Rules, Warrior
from mars.instruction import MODE_SYMBOLS
from mars.trace import MAX_TURNS, Trace, trace_round

FORMAT_VERSION = 1
MEDIA_TYPE = "application/octet-stream"
CHUNK_TURNS = 65_536  # packing needs a few megabytes beside the trace, however long that is
WORDS_FOR_FLAG = (1, 1, 1, 1, 4, 4, 4)
WORD = np.dtype("<u2")


def record_round(
    warriors: Sequence[Warrior],
    rules: Rules,
    round_index: int = 0,
    position: int | None = None,
    permute: bool = False,
    max_turns: int = MAX_TURNS,
) -> bytes:
    """The replay of one round of mars.fight(). It reveals all the warriors' code.

    It ends after `max_turns`, of 34 bytes at most before compression, and still tells who survives the round.
    """
    trace = trace_round(warriors, rules, round_index, position, permute, max_turns)
    cut_short = len(trace.turns) == max_turns < len(warriors) * rules.max_cycles
    return _pack(trace, {**_header(trace, warriors, rules), "cut_short": cut_short})


def _pack(trace: Trace, facts: dict[str, Any]) -> bytes:
    header = json.dumps(facts).encode()
    header += b" " * (len(header) % 2)  # browsers read words only at even offsets
    packed = io.BytesIO()
    with gzip.GzipFile(fileobj=packed, mode="wb", compresslevel=6, mtime=0) as stream:
        stream.write(len(header).to_bytes(4, "little") + header)
        stream.write(trace.core.astype(WORD).tobytes())
        for start in range(0, len(trace.turns), CHUNK_TURNS):
            stream.write(_turn_words(trace.turns[start : start + CHUNK_TURNS], len(trace.core)).tobytes())
    return packed.getvalue()


def _header(trace: Trace, warriors: Sequence[Warrior], rules: Rules) -> dict[str, Any]:
    return {
        "version": FORMAT_VERSION,
        "core_size": rules.core_size,
        "turns": len(trace.turns),
        "opcodes": [opcode.name for opcode in Opcode],
        "modifiers": [modifier.name for modifier in Modifier],
        "modes": MODE_SYMBOLS,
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


def _turn_words(turns: NDArray[Any], core_size: int) -> NDArray[np.uint16]:
    addresses = np.hstack([turns["queued"], turns["read"], turns["changed"]]).astype(np.int32)
    present = addresses >= 0
    offsets = (addresses - turns["address"][:, None]) % core_size
    flags = np.packbits(present, axis=1, bitorder="little")[:, 0]
    changes = np.dstack([offsets[:, 4:], turns["cells"]]).reshape(len(turns), -1)
    words = np.column_stack([turns["warrior"].astype(np.int32) * 256 + flags, offsets[:, :4], changes])
    kept = np.column_stack([np.ones(len(turns), bool), present.repeat(WORDS_FOR_FLAG, axis=1)])
    return np.asarray(words[kept], dtype=WORD)
