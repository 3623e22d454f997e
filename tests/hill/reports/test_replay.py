import gzip
import json

import numpy as np

import mars
from hill.reports.replay import record_round

RULES = mars.Rules.named("94nop")
IMP = mars.assemble(";name Imp\n;strategy not for the viewer\nmov 0, 1", RULES)


def unpacked(replay):
    data = gzip.decompress(replay)
    end = 4 + int.from_bytes(data[:4], "little")
    return json.loads(data[4:end]), np.frombuffer(data[end:], "<u2")[3 * RULES.core_size :].tolist()


def test_a_turn_is_packed_as_the_format_says():
    header, words = unpacked(record_round([IMP, IMP], RULES, position=4000, max_turns=2))
    queued_read_written = 0b1000101
    turn = [1, 0, 1, IMP.code[0].form, 0, 1]
    assert words == [queued_read_written, *turn, 256 + queued_read_written, *turn, 0, 1000]  # and two origins
    assert [warrior["entry"] for warrior in header["warriors"]] == [0, 4000]
    assert header["cut_short"]


def test_a_whole_round_of_loops_takes_little_room():
    replay = record_round([IMP, IMP], RULES, position=4000, max_turns=160_000)
    header, _ = unpacked(replay)
    assert (header["turns"], header["cut_short"]) == (160_000, False)
    assert len(replay) < 16_000


def test_without_sources_it_holds_no_label_and_no_break():
    warrior = mars.assemble(";break\nsecretlabel jmp 0", RULES)
    header, _ = unpacked(record_round([warrior], RULES, max_turns=1))
    assert (header["sources"], "secretlabel" in str(header)) == ([], False)
