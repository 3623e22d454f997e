"""One instruction at a time, in a core of 100 whose cell 0 runs."""

from typing import NamedTuple

import pytest

import mars
from mars.trace import trace_round


class Step(NamedTuple):
    core: list[str]
    queue_after: list[int]
    changes: dict[int, str] | None = None
    rules: dict[str, int] | None = None


STEPS = [
    Step(["dat 1, 2"], []),
    Step(["dat <1, }1", "dat 5, 5"], [], {1: "dat 6, 4"}),
    Step(["nop {1, >1", "dat 0, 99"], [1], {1: "dat 99, 0"}),
    Step(["spl 2", "nop 0", "dat 0, 0"], [1, 2]),
    Step(["spl 2"], [1], rules={"max_processes": 1}),
    Step(["jmp @1", "dat 7, 3"], [4]),
    Step(["jmp *1", "dat 7, 3"], [8]),
    Step(["jmp #9"], [0]),
    Step(["mov 0, 1"], [1], {1: "mov 0, 1"}),
    Step(["mov.x 1, 2", "spl 3, 4", "dat 0, 0"], [1], {2: "dat 4, 3"}),
    Step(["mov.ab #7, 1", "dat 1, 2"], [1], {1: "dat 1, 7"}),
    Step(["mov.ba 1, 2", "dat 1, 2", "dat 8, 9"], [1], {2: "dat 2, 9"}),
    # The source is read before the B operand's side effect, and the B field before the A operand's.
    Step(["mov.i 1, <1", "dat 0, 3"], [1], {1: "dat 0, 2", 3: "dat 0, 3"}),
    Step(["mov.a >0, 2"], [1], {0: "mov.a >0, 3"}),
    Step(["add.b >0, #1", "dat 0, 0"], [1], {0: "add.b >0, #2"}),
    Step(["add.f 1, 2", "dat 60, 1", "dat 50, 2"], [1], {2: "dat 10, 3"}),
    Step(["sub.a 1, 2", "dat 5, 1", "dat 2, 2"], [1], {2: "dat -3, 2"}),
    Step(["mul.b 1, 2", "dat 0, 99", "dat 0, 99"], [1], {2: "dat 0, 1"}),
    Step(["div.f 1, 2", "dat 0, 4", "dat 9, 9"], [], {2: "dat 9, 2"}),
    Step(["mod.ab #4, 1", "dat 0, 11"], [1], {1: "dat 0, 3"}),
    Step(["jmz.f 5, 1", "dat 0, 1"], [1]),
    Step(["jmn.f 5, 1", "dat 0, 1"], [5]),
    Step(["djn.b 5, 1", "dat 0, 1"], [1], {1: "dat 0, 0"}),
    Step(["djn.f 5, 1", "dat 0, 1"], [5], {1: "dat 99, 0"}),
    Step(["seq.i 1, 2", "cmp 1, 1", "seq 1, 1"], [1]),
    Step(["seq.f 1, 2", "cmp 1, 1", "seq 1, 1"], [2]),
    Step(["sne.i 1, 2", "dat.f 1, 1", "dat.i 1, 1"], [2]),
    Step(["slt.f 1, 2", "dat 1, 5", "dat 2, 5"], [1]),
    Step(["slt.ab #4, 1", "dat 0, -1"], [2]),
    Step(["ldp.ab #0, 1", "dat 0, 0"], [1], {1: "dat 0, 99"}),
    Step(["jmp 5"], [5], rules={"read_limit": 10}),
    Step(["jmp 6"], [96], rules={"read_limit": 10}),
    Step(["mov 0, 13"], [1], {3: "mov 0, 13"}, rules={"write_limit": 10}),
]


@pytest.mark.parametrize("step", STEPS, ids=lambda step: " / ".join(step.core))
def test_an_instruction_does_what_the_standard_says(step):
    rules = mars.Rules(core_size=100, max_cycles=1, max_length=10, **step.rules or {})
    trace = trace_round([mars.assemble("\n".join(step.core), rules)], rules)
    [turn] = trace.turns
    changes = {
        address: mars.Instruction.from_form(*cell)
        for address, cell in zip(turn["changed"].tolist(), turn["cells"].tolist(), strict=True)
        if address >= 0 and cell != trace.core[address].tolist()
    }
    assert [address for address in turn["queued"] if address >= 0] == step.queue_after
    assert changes == {
        address: mars.assemble(line, rules).code[0] for address, line in (step.changes or {}).items()
    }
