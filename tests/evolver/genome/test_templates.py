from random import Random

import pytest

from evolver.genome.marks import TuningError
from evolver.genome.templates import Template
from tests.support.evolver import NANO, STONE


@pytest.mark.parametrize(
    ("mark", "choices"),
    [
        ("; tune", range(80)),
        (";TUNE -9 .. -2, the gap", range(-9, -1)),
        ("; tune 8..72 by 8", range(8, 73, 8)),
        ("; tune: 4..12", range(4, 13)),
        ("; tune 4..40 step 4", range(4, 41, 4)),
        ("; the gap ; tune 4..40, by 4 ; was 7", range(4, 41, 4)),
        ("; tune 5..40   both ends included; may be negative", range(5, 41)),
        ("; tune the step", range(80)),
    ],
)
def test_a_mark_gives_its_range(mark, choices):
    [constant] = Template("t", f"n EQU -3 {mark}\ndat n\n", NANO).constants
    assert (constant.name, constant.written, constant.choices) == ("n", -3, choices)


@pytest.mark.parametrize(
    "line",
    ["n equ 1+2 ; tune", "dat 4 ; tune", "; tune 4..12", "n equ 1 ; the gap, tune 4..12"]
    + [
        f"n equ 1 ; tune {rest}"
        for rest in (
            "9..2",
            "2-9",
            "from 2 to 9",
            "2..9 mod 4",
            "2..9 by -1",
            "2..9 by 1.5",
            "2..9 even",
            "[2..9]",
            "2\u20269",
            "by 4",
            "2..9 ; tune 3..4",
        )
    ],
)
def test_a_bad_mark_is_refused_with_its_line(line):
    with pytest.raises(TuningError, match="line 2"):
        Template("t", f";name t\n{line}\ndat n\n", NANO)


@pytest.mark.parametrize("field", ["2*step+1", "step*step", "step/3", "step>70"])
def test_retuning_equals_assembling_the_tuned_source(field):
    template, rng = Template("t", STONE.replace("2*step+1", field), NANO), Random(1)
    for _ in range(60):
        values = template.other_values(template.written, rng)
        assert template.retune(template.genome, template.written, values) == template.build(values)
