import pytest

import mars
from hill.tournaments.plagiarism.copies import find_copies
from tests.support.tournaments import IMP, bomber

SCAN = """
scan  add.f  step, look
look  sne.i  104, 100
      djn.f  scan, <-300
      mov.ab look, gate
      jmp    clear
"""
CLEAR = """
gate  dat    0, 2000
bomb  dat    <2667, 12
clear spl    #0, >-20
wipe  mov.i  bomb, >gate
      djn.f  wipe, }gate
step  dat    8, 8
"""
ORIGINAL = "org scan" + SCAN + CLEAR
PAPER = "spl 1\nspl 1\nsilk spl @0, 1234\nmov.i }silk, >silk\nmov.i {silk, <last\nlast jmp @0, 3210\n"
DECOY = "mul.x *500, }600\ndiv.ba @700, {800\nslt.b #900, <400\nmod.a >450, *550\n" * 3


def suspects(sources, known=None, starters=()):
    def assemble(source):
        return mars.assemble(source, mars.Rules())

    groups = ({label: assemble(text) for label, text in group.items()} for group in (sources, known or {}))
    return find_copies(*groups, [assemble(starter) for starter in starters])


@pytest.mark.parametrize(
    "copy",
    [
        ORIGINAL.replace("gate", "door"),
        ORIGINAL.replace("104, 100", "57, 51").replace("8, 8", "12, 12").replace("2667", "5334"),
        DECOY + ORIGINAL + DECOY,
        "org scan" + CLEAR + SCAN,
        ORIGINAL.replace("      jmp ", " nop 0\n jmp.x "),
    ],
    ids=["labels", "constants", "decoys", "moved", "no-op"],
)
def test_a_disguise_hides_nothing(copy):
    (pair,) = suspects({"a": ORIGINAL, "b": copy, "c": PAPER, "d": bomber(4), "e": IMP})
    assert {pair.entrant, pair.other} == {"a", "b"}
    assert [row.left for row in pair.rows if row.left is not None] == list(range(len(pair.left.code)))
    assert sorted(row.right for row in pair.rows if row.right is not None) == list(
        range(len(pair.right.code))
    )


def test_changed_constants_are_marked():
    (pair,) = suspects({"a": ORIGINAL, "b": ORIGINAL.replace("8, 8", "9, 9")})
    assert [row.kind for row in pair.rows] == ["same"] * 10 + ["constants"]


def test_the_starter_is_no_evidence():
    sources = {"a": ORIGINAL, "b": ORIGINAL, "c": ORIGINAL.replace("8, 8", "9, 9")}
    assert len(suspects(sources)) == 2
    assert suspects(sources, starters=[ORIGINAL]) == []


def test_a_copy_beyond_the_starter_is_found():
    sources = {"a": PAPER + ORIGINAL, "b": PAPER + ORIGINAL.replace("8, 8", "9, 9")}
    assert len(suspects(sources, starters=[PAPER])) == 1


def test_known_warriors_are_compared_with_entries_but_not_with_each_other():
    (pair,) = suspects({"a": ORIGINAL + DECOY, "b": IMP}, known={"old": ORIGINAL, "x": PAPER, "y": PAPER})
    assert (pair.entrant, pair.other, pair.other_is_known) == ("a", "old", True)


def test_textbook_bombers_are_no_copies_of_each_other():
    assert suspects({"a": bomber(4), "b": bomber(3044)}) == []


def test_a_class_that_is_all_alike_gives_a_short_list():
    sources = {f"s{n}": ORIGINAL.replace("8, 8", f"{n % 20}, 8") for n in range(60)}
    found = suspects(sources)
    assert {label for pair in found for label in (pair.entrant, pair.other)} == sources.keys()
    assert len(found) <= 2 * len(sources)
