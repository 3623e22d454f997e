"""What the assembler tells about the source: ignored code, replaced headers and the source map."""

from pathlib import Path

import pytest

import mars
from mars.assembler.ignored import ignored_code
from testbed.needs import reference, reference_records

CASES = Path(__file__).parents[1] / "cases"
RULES = mars.Rules()


@pytest.mark.parametrize(
    ("source", "line", "words"),
    [
        (";redcode\njmp 0\n;redcode\n;name Mine\nmov 0, 1", 3, "a second ;redcode ends the warrior"),
        ("jmp 0\nend\n\nMy own:\ntop: mov.i #0, 1 ;password hunter2", 5, "END on line 2 ends the warrior"),
        ("jmp 0\nend\nDAT #0", 3, "END on line 2"),
        ("mov 0, 1\n;redcode\njmp 0", 1, "from here to ;redcode is ignored"),
    ],
)
def test_ignored_code_gets_a_warning(source, line, words):
    warrior = mars.assemble(source, RULES)
    (warning,) = warrior.warnings
    assert warrior.code == mars.assemble("jmp 0", RULES).code
    assert warning.line == line
    assert words in warning.message
    assert "hunter2" not in repr(warning)
    assert ignored_code(source) == [warning]


@pytest.mark.parametrize(
    "source",
    [
        "Please add me to the hill, thanks\n;redcode\njmp 0",
        "jmp 0\nend\n-- \nAnn, who likes to mov things\nadd me\nSub Zero Ltd, Leeds\n> mov 0, 1\n; mov 0, 1",
        ";redcode\njmp 0\n;redcode\n;kill Old",
        "jmp 0\nfor 1\nend\nrof\nmov 0, 1",
        "; Name of the game\n;name Imp\n;name Imp \njmp 0",
    ],
)
def test_prose_gets_no_warning(source):
    assert mars.assemble(source, RULES).warnings == ()
    assert ignored_code(source) == []


def test_few_archived_warriors_have_ignored_code():
    files = [entry["file"] for entry in reference_records("assembly.jsonl")]
    noisy = [Path(file).name for file in files if ignored_code(reference(file).read_bytes())]
    assert sorted(noisy) == ["neanderthaler.red", "papersmile.red"]  # both do hold more code


def test_prose_that_replaces_the_name_gets_a_warning():
    warrior = mars.assemble((CASES / "name-in-prose.red").read_bytes(), RULES)
    (warning,) = warrior.warnings
    assert warrior.name == "chosen by my cat"
    assert str(warning).startswith("line 3: this line replaces the name 'Pebble' with 'chosen by my cat'")


def test_the_source_map_follows_for_and_equ():
    source = """;redcode
pair equ dat 1
     equ dat 2
top  jmp last
;break
row  for 2
spot&row dat row
     rof
     for 3
; break here
     nop 0
     rof
     for 0
;break
     rof
     pair
;debug off
;break
last mov 0, \\
     1
;debug
;break
past end
"""
    warrior = mars.assemble(source, RULES)
    assert warrior.source_lines == (4, 7, 7, 11, 11, 11, 2, 3, 19)
    assert warrior.labels == {"top": 0, "spot01": 1, "spot02": 2, "last": 8}
    assert warrior.breaks == {1, 3, 4, 5}


def test_padding_is_in_the_source_map():
    assert mars.assemble("for 4\ndat 0\nrof\njmp 0", RULES).source_lines == (2, 2, 2, 2, 4)


def test_the_source_map_is_no_part_of_a_warrior_s_identity():
    plain, mapped = (mars.assemble(source, RULES) for source in ("jmp 0", "\n;break\ntop jmp top"))
    assert (plain, hash(plain), plain.digest) == (mapped, hash(mapped), mapped.digest)


def test_a_break_does_not_cut_an_equ_short():
    assert len(mars.assemble("two equ dat 1\n;break\nequ dat 2\ntwo", RULES).code) == 2
