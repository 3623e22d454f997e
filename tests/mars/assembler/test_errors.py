"""What the assembler refuses, and what it then says."""

import pickle
import random

import pytest

import mars

RULES = mars.Rules()


def errors(source, rules=RULES):
    with pytest.raises(mars.AssemblyError) as refusal:
        mars.assemble(source, rules)
    return refusal.value.errors


def chain(first, link, count):
    return f"m0 equ {first}\n" + "".join(f"m{n + 1} equ {link.format(f'm{n}')}\n" for n in range(count))


def test_an_error_gives_line_text_and_remedy():
    (error,) = errors("Hello\n;redcode\n\nbomb dat 0\n  mov bmob, 1 ; throw\n")
    assert (error.text, str(error)) == ("mov bmob, 1", "line 5: unknown label 'bmob'. Did you mean 'bomb'?")


MISTAKES = [
    ("top mvo 0, 1\njmp top", 1, "unknown opcode 'mvo'. Did you mean 'mov'?"),
    ("step mvo top, 1", 1, "unknown opcode 'mvo'"),
    ("mov 0 1", 1, "needs two operands"),
    ("mov 0, 1, 2", 1, "two operands at most"),
    ("jmp 0,", 1, "empty operand"),
    ("dat", 1, "empty operand"),
    ("mov.z 0, 1", 1, "unknown modifier '.z'"),
    ("dat (1", 1, "lacks a ')'"),
    ("dat 1)", 1, "')' too many"),
    ("dat 1+", 1, "ends too early"),
    ("dat 1+2*3==7", 1, "in parentheses"),
    ("jmp \u22121", 1, "U+2212"),
    ("jmp end", 1, "reserved word"),
    ("dat 0\nrof", 2, "ROF has no FOR"),
    ("for count\ndat 0\nrof\ncount equ 2", 1, "Define it above"),
    ("dat x&y", 1, "not a FOR counter"),
    ("step equ 4\nstep equ 5\ndat step", 2, "already an EQU, from line 1"),
    ("CORESIZE equ 800\ndat 0", 1, "predefined"),
    ("a b c d e f g h dat 0", 1, "labels in a row"),
    (";assert CORESIZE == 800\ndat 0", 1, "8000 ==800"),
    (";assert CORESIZE=8000\ndat 0", 1, "half an operator"),
    ("for 101\ndat 0\nrof", None, "has 101 instructions"),
    # In a FOR or an EQU, a mistake is reported once, on the line where it was written.
    ("dat 0\nn for 30\ndat n/0\nrof", 3, "division by zero"),
    ("n for 30\ndat spot&n\nrof", 2, "unknown label 'spot01'"),
    ("pair equ dat 0\n equ mov 1\npair\npair\npair", 2, "needs two operands"),
    ("dat 0\ngap equ missing+1\ndat gap\ndat gap, gap", 2, "unknown label 'missing'"),
    ("dat gap\ngap equ gap+1", 2, "in terms of itself"),
    ("again equ again\nagain", 1, "in terms of itself"),
]


@pytest.mark.parametrize(("source", "line", "words"), MISTAKES)
def test_a_mistake_is_reported_once_on_its_own_line(source, line, words):
    (error,) = errors(source)
    assert error.line == line
    assert words in error.message


def test_all_mistakes_are_reported_in_order():
    assert [error.line for error in errors("dat 1/0\nmvo 0, 1\njmp nowhere")] == [1, 2, 3]


@pytest.mark.parametrize("source", ["", ";redcode\n;name Nothing", "org 0\nend", ";redcode;name xmov 0, 1"])
def test_a_warrior_without_instructions_is_refused(source):
    assert "no instructions" in errors(source)[0].message


@pytest.mark.parametrize(
    ("source", "line", "words"),
    [
        ("top dat 0\ntop dat 1", 2, "whole line is ignored"),
        ("bomb dat 0\nmvo bomb, 1\njmp 0", 2, "Is 'mvo' a misspelt opcode?"),
        ("dat 0\nloose", 2, "names nothing"),
        ("dat 0\nequ 3", 2, "EQU has no name"),
        ("for 2\ndat 0", 1, "FOR has no ROF"),
        ("dat 0\nfor 0\ndat 1", 2, "FOR has no ROF"),
        ("org 1\ndat 0\ndat 0\ndat 0\nend 2", 5, "after END is ignored"),
        ("org 5\ndat 0", 1, "outside the warrior"),
        ("jmp q", 1, "read as a register"),
        (";assert maybe\ndat 0", 1, "is ignored"),
        ("dat 4294967296*4294967296", 1, "overflows"),
    ],
)
def test_what_pmars_lets_pass_gets_a_warning(source, line, words):
    (warning,) = mars.assemble(source, RULES).warnings
    assert warning.line == line
    assert words in warning.message


@pytest.mark.parametrize(
    ("dialect", "line"),
    [("94nop", line) for line in ("ldp 0, 1", "stp 0, 1", "pin 4")]
    + [
        ("88", line) for line in ("mov.i 0, 1", "mov 0, #1", "jmp #0", "dat 1", "mov >0, 1", "nop 0", "org 0")
    ],
)
def test_a_dialect_refuses_what_94_takes(dialect, line):
    source = f"jmp 0\n{line}"
    assert mars.assemble(source, RULES).warnings == ()
    (error,) = errors(source, mars.Rules(dialect=dialect))
    assert error.line == 2
    assert ("P-space" if dialect == "94nop" else "ICWS'88") in error.message


EXCESSES = {
    "size": (b";" * (mars.MAX_SOURCE_BYTES + 1), "larger than"),
    "binary": ("mov 0, 1".encode("utf-16-le"), "byte order mark"),
    "count": ("for 1000000000\nrof", "FOR repeats"),
    "empty loops": ("for 60000\nfor 60000\nrof\nrof", "take too long"),
    "long calculations": (
        "for 60000\ni for 60000\nfor 0*(i" + "+p" * 900 + ")\nrof\nrof\nrof",
        "take too long",
    ),
    "instructions": ("for 60000\ndat 0\nrof", "over 1000 instructions"),
    "doubling statements": (chain("", "{0} {0}", 45) + "m45", "take too long"),
    "doubling operands": (chain("1", "{0}+{0}", 60) + "dat m60", "over 8000 characters"),
    "doubling later operands": ("dat m60\n" + chain("1", "{0}+{0}", 60), "over 8000 characters"),
    "deep FOR": ("for 1\n" * 5000, "nest deeper"),
    "deep statements": (chain("dat 0", "{0}", 5000) + "m5000", "nest deeper"),
    "deep operands": (chain("1", "{0}", 5000) + "dat m5000", "nest deeper"),
    "deep parentheses": ("dat " + "(" * 3000 + "1" + ")" * 3000, "nest deeper"),
    "number": ("dat " + "9" * 5000, "too large"),
}


@pytest.mark.parametrize(("source", "words"), EXCESSES.values(), ids=EXCESSES)
def test_an_excess_is_refused_by_name(source, words):
    (error,) = errors(source)
    assert words in error.message
    assert len(error.text) + len(error.message) < 400


def test_the_deepest_allowed_nesting_assembles():
    source = chain("1", "({0})", 199) + "for 1\n" * 50 + "dat " + "-" * 2000 + "m199\n" + "rof\n" * 50
    assert mars.assemble(source, RULES).code[0].b == 1


@pytest.mark.parametrize(
    "source",
    [
        "mov 1 ;password hunter2",
        "mov 1, \\\n;password hunter2",
        "mov 1\r;password hunter2\r",
        "> ;password hunter2",
        ";assert 0 ;password hunter2",
        ";redcode;password hunter2mov 0, 1",
    ],
)
def test_an_error_never_repeats_a_password(source):
    assert "hunter2" not in repr(errors(source))


def test_an_error_survives_the_way_to_another_process():
    error = mars.AssemblyError(errors("mov 1"))
    assert pickle.loads(pickle.dumps(error)).errors == error.errors


def test_any_jumble_assembles_or_is_refused_in_printable_words():
    pieces = ["\n", "\n", " ", "\\\n", "\x1b", ";assert ", "dat 1\n", " equ ", " for ", "\nrof\n", " end "]
    pieces += [*"ab cd i &i CURLINE mov org .i 0 2 ( ) , : = == && / - ! # < * é".split()]  # noqa: SIM905
    rng = random.Random(1)
    assembled = 0
    for _ in range(5000):
        source = "".join(rng.choices(pieces, k=rng.randrange(12)))
        try:
            found = mars.assemble(source, RULES).warnings
            assembled += 1
        except mars.AssemblyError as error:
            found = error.errors
        assert all((each.text + each.message).isprintable() for each in found), source
    assert assembled > 20
