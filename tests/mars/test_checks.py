"""An argument of the wrong type is refused at once, by name."""

from pathlib import Path

import numpy as np
import pytest

import mars
from mars import Instruction, Mode, Modifier, Opcode, Rules, Warrior

IMP = Instruction(Opcode.MOV, Modifier.I, Mode.DIRECT, 0, Mode.DIRECT, 1)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: mars.assemble(Path("imp.red"), Rules()), r"text must be Redcode.*read_bytes"),
        (lambda: mars.assemble("mov 0, 1", "nano"), r"rules must be a Rules.*not the str 'nano'"),
        (lambda: mars.assemble("mov 0, 1", Rules(), rounds="2"), "rounds must be a whole number"),
        (lambda: Instruction("MOV", *IMP[1:]), "opcode must be a mars.Opcode"),
        (lambda: Instruction(Opcode.MOV, Mode.DIRECT, *IMP[2:]), "modifier must be .* not Mode.DIRECT"),
        (lambda: Instruction(*IMP[:5], 1.5), "b must be a whole number, not the float 1.5"),
        (lambda: Warrior("mov 0, 1", 8000), r"code must be a tuple.*assemble\(\)"),
        (lambda: Warrior([IMP, "jmp 0"], 8000), r"code\[1\] must be an Instruction"),
        (lambda: Warrior((IMP,), Rules()), "core_size must be a whole number"),
        (lambda: Warrior((IMP,), 8000, name=None), "name must be a str"),
    ],
)
def test_a_wrong_type_is_named(call, words):
    with pytest.raises(TypeError, match=words):
        call()


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: Rules("nano"), r"Write Rules.named\('nano'\)"),
        (lambda: Rules(max_cycles=8e4), "max_cycles must be a whole number, not the float"),
        (lambda: Rules(max_length=True), "not the bool"),
        (lambda: Rules(dialect=94), "unknown dialect 94. Choose from '94'"),
        (lambda: Rules.named(None), "unknown rules None"),
    ],
)
def test_rules_name_a_wrong_type(call, words):
    with pytest.raises(mars.RulesError, match=words):
        call()


def test_lists_and_numpy_s_numbers_are_taken():
    warrior = Warrior([Instruction(*np.array(IMP))], np.int64(8000))
    assert warrior == mars.assemble("mov 0, 1", Rules(np.int32(8000)))
    assert warrior.listing() == Warrior((IMP,), 8000).listing()
