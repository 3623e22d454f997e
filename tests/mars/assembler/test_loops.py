"""Long loops assemble, and the assembler's short cuts change no result."""

import random
from pathlib import Path

import pytest

import mars
from mars.assembler.arithmetic import plain_value
from mars.assembler.expression import Calculator
from mars.assembler.log import DiagnosticLog
from tests.mars.pmars.random_redcode import expression

COUNTING_LOOP = (Path(__file__).parents[1] / "cases/counting-loop.red").read_text()
RULES = mars.Rules()


def b_fields(source):
    return [line.b for line in mars.assemble(source, RULES).code]


@pytest.mark.parametrize("strides", [8000, 55_440])
def test_a_loop_over_the_whole_core_assembles(strides):
    source = COUNTING_LOOP.replace("for CORESIZE", f"for {strides}")
    near_an_end = sum(not 50 <= (1 + 37 * stride) % 8000 <= 7950 for stride in range(1, strides + 1))
    assert mars.assemble(source, RULES).code == mars.assemble(f"mov.i #{near_an_end}, 1", RULES).code


def test_a_loop_over_the_whole_core_may_use_its_counter():
    assert b_fields("i for 8000\nfor 0*(n=n+(i*37%CORESIZE<50||i*37%CORESIZE>7950))\nrof\nrof\ndat n") == [99]


@pytest.mark.parametrize(
    ("source", "fields"),
    [
        ("for 3\ndat (p=p+1)\nrof", [1, 2, 3]),
        ("for 3\ndat CURLINE\nrof", [0, 1, 2]),
        ("for 3\ndat last\nrof\nlast dat 0", [3, 2, 1, 0]),
        ("it equ p\ndat it\np for 2\ndat it\nrof\ndat it", [0, 1, 2, 0]),
        ("pad equ for 3\nequ dat 1\nequ rof\npad", [1, 1, 1]),
        ("dat (p=2)\ndat p+(p=5)*p", [2, 27]),
    ],
)
def test_each_repetition_has_its_own_value(source, fields):
    assert b_fields(source) == fields


def test_plain_arithmetic_agrees_with_the_calculator():
    rng = random.Random(1)
    texts = [expression(rng, ["0", "999999999"], 3) for _ in range(4000)]
    texts += ["".join(rng.choices("17 ()+-*/%", k=rng.randrange(9))) for _ in range(4000)]
    plain = [text for text in texts if plain_value(text) is not None]
    assert len(plain) > 1000
    for text in plain:
        # A register makes the calculator take the long way.
        assert plain_value(text) == Calculator(DiagnosticLog(), {}).evaluate(f"x={text}"), text
