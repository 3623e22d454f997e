"""What sources assemble to. Every expected value in the tables is pMARS 0.9.5's."""

import dataclasses
import random

import pytest

import mars
from mars.instruction import FORM_COUNT, signed
from testbed.needs import reference, reference_records

RULES = mars.Rules()


def load_file(source, rules=RULES):
    try:
        return mars.assemble(source, rules).load_file()
    except mars.AssemblyError:
        return None


def fields(source, **options):
    code = mars.assemble(source, RULES, **options).code
    return [(signed(line.a, 8000), signed(line.b, 8000)) for line in code]


def test_every_archived_warrior_assembles_as_in_pmars():
    for entry in reference_records("assembly.jsonl"):
        rules, source = mars.Rules.named(entry["hill"]), reference(entry["file"]).read_bytes()
        strict = load_file(source, dataclasses.replace(rules, dialect="88"))
        assert load_file(source, rules) == entry["load_file"], entry["file"]
        assert (strict is not None) == entry["is_88"], entry["file"]
        assert load_file(mars.program_text(source), rules) == entry["load_file"], entry["file"]


def test_every_recorded_quirk_is_as_in_pmars():
    for entry in reference_records("quirks.jsonl"):
        assert load_file(entry["source"]) == entry["load_file"], entry["name"]


EXPRESSIONS = [
    ("2+3*4-1", 13),
    ("20-4-3", 13),
    ("-9/2", -4),
    ("9%-4", 1),
    ("-9%4", -1),
    ("3--2", 5),
    ("!0+!!7", 2),
    ("3>2==1", 1),
    ("0||2&&3", 1),
    ("1<=1!=0", 1),
    ("2 > = 2", 1),
    ("1<2+3*4<5", 0),
    ("1 2", 12),
    ("(a=b=4)+A*B", 20),
    ("-a=5+1", -6),
    ("8001", 1),
    ("4001", -3999),
    ("(4294967296*4294967296+7)%100", 7),
    ("(9223372036854775807+1)%100", -8),
    ("VERSION+PSPACESIZE+MINDISTANCE", 695),
]


@pytest.mark.parametrize(("expression", "value"), EXPRESSIONS)
def test_an_expression_has_pmars_s_value(expression, value):
    assert fields(f"dat {expression}, 0") == [(value, 0)]


PROGRAMS = {
    "labels before a counter": ("dat 0, top\ntop n for 2\ndat top, n\nrof", [(0, 1), (0, 1), (-1, 2)]),
    "a lone label is the counter": ("top\nfor 2\ndat top, 0\nrof", [(1, 0), (2, 0)]),
    "a counter spares the modifier": ("i for 2\nmov.i i, 0\nrof", [(1, 0), (2, 0)]),
    "two counters in a name": ("r for 1\nc for 2\nx&r&c dat x0101, 0\nrof\nrof", [(0, 0), (-1, 0)]),
    "EQU inside FOR": ("n for 2\nv&n equ 5*\nrof\ndat v01 2, v02 3", [(10, 15)]),
    "FOR inside EQU": ("two equ n for 2\n equ dat n, 0\n equ rof\ntwo\ntwo", [(1, 0), (2, 0)] * 2),
    "FOR 0 hides nested blocks": ("for 0\nfor 2\nend\nrof\ndat 1, 1\nrof\ndat 2, 2", [(2, 2)]),
    "a negative count": ("for -3\ndat 1, 1\nrof\ndat 2, 2", [(2, 2)]),
    "FOR without ROF runs once": ("for 3\ndat 1, 1", [(1, 1)]),
    "END inside FOR": ("for 3\ndat 1, 1\nend\nrof\nprose, here", [(1, 1)]),
    "registers outlive FOR": ("for (k=2)\ndat (k=k*3), 0\nrof", [(6, 0), (18, 0)]),
    "an opcode from EQU shifts labels": ("op equ mov\ntop dat 0, 0\nop top, CURLINE", [(0, 0), (-2, 2)]),
    "both operands from a later EQU": ("mov both\nboth equ #1, <2", [(1, 2)]),
    "a repeated label drops its line": ("top dat 1, 1\ntop dat 2, 2\ndat top, 3", [(1, 1), (-1, 3)]),
    "an unreadable assertion": (";assert yes please\ndat 1, 1", [(1, 1)]),
    "an unreadable assertion that assigns": (";assert (k=3+!(k=1==2-1))<0+\ndat 1, 1", [(1, 1)]),
    "an assertion after END": ("dat 1, 1\nend\n;assert 0", [(1, 1)]),
    "a mode without a value": ("dat #, 4", [(0, 4)]),
}


@pytest.mark.parametrize(("source", "expected"), PROGRAMS.values(), ids=PROGRAMS)
def test_a_program_expands_as_in_pmars(source, expected):
    assert fields(source) == expected


def test_an_operand_may_touch_its_opcode():
    assert fields("mov 1234, 5678\ndat#9") == [(1234, -2322), (0, 9)]


def test_the_battle_sets_rounds_and_warriors():
    assert fields("dat ROUNDS, WARRIORS", rounds=250, warriors=5) == [(250, 5)]


@pytest.mark.parametrize(
    ("directives", "start"),
    [("", 0), ("org 1\norg 2", 2), ("org 0\nend 2", 2), ("org 1\nend 0", 1), ("org -1", 7999), ("end 9", 9)],
)
def test_the_start_is_chosen_as_in_pmars(directives, start):
    assert mars.assemble("dat 0\n" * 3 + directives, RULES).start == start


def test_a_load_file_assembles_to_itself():
    rng = random.Random(1)
    for _ in range(50):
        lines = [(rng.randrange(FORM_COUNT), rng.randrange(8000), rng.randrange(8000)) for _ in range(20)]
        code = tuple(mars.Instruction.from_form(*line) for line in lines)
        warrior = mars.Warrior(code, 8000, start=rng.randrange(20), pin=rng.choice([None, -3, 12345678]))
        assert mars.assemble(warrior.load_file(), RULES) == warrior


def test_headers_are_read():
    source = (
        ";name Moss \n; AUTHOR Test\n;strategy a\n;strategy b\n;url u\n;date d\n;version 2\n;names x\njmp 0"
    )
    warrior = mars.assemble(source, RULES)
    assert (warrior.name, warrior.author, warrior.strategy) == ("Moss", "Test", "a\nb")
    assert (warrior.url, warrior.date, warrior.version) == ("u", "d", "2")


CLEAN = ";redcode\n;name Größe café\ntop mov 0, \\\n 1\ntop dat 0\n\tjmp top\nend\n"


@pytest.mark.parametrize(
    "saved",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "latin-1")),
        ("\ufeff" + CLEAN).encode("utf-16-be"),
        *(CLEAN.replace("\n", ending) for ending in ("\r\n", "\r", "\r\r\n")),
        *(CLEAN.replace(" ", "\xa0").encode(encoding) for encoding in ("utf-8", "cp1252")),
        "\ufeff" + CLEAN.replace("top", "t\u200bop"),
        CLEAN.replace("end\n", "\x1a"),
    ],
)
def test_a_file_assembles_however_it_was_saved(saved):
    warrior, clean = mars.assemble(saved, RULES), mars.assemble(CLEAN, RULES)
    assert warrior == clean
    assert [warning.line for warning in warrior.warnings] == [5]


@pytest.mark.parametrize("name", ["Łukasz", "Иван", "日本", "😀", "é"])
def test_utf_8_is_never_taken_for_latin_1(name):
    assert mars.assemble(f";name {name}\nmov 0,1\n".encode(), RULES).name == name


def test_any_bytes_decode():
    rng = random.Random(1)
    for _ in range(300):
        mark = rng.choice([b"", b"\xff\xfe", b"\xef\xbb\xbf", b"\x84\x31\x95\x33"])
        assert mars.decode(mark + rng.randbytes(rng.choice([3, 4, 50, 3000])))


def test_program_text_leaves_out_the_letter_and_keeps_line_numbers():
    letter = (
        "Dear hill,\r\n;redcode\nfor 0\nend\nrof\njmp 0\nlast: end\nMy address\n;name Late\n;redcode\ndat 1"
    )
    assert mars.program_text(letter) == "\n;redcode\nfor 0\nend\nrof\njmp 0\nlast: end\n\n;name Late\n"
    assert mars.assemble(mars.program_text(letter), RULES) == mars.assemble(letter, RULES)


def test_program_text_drops_the_padding_that_the_assembler_ignores():
    assert mars.program_text("jmp 0\nend\0\0") == "jmp 0\nend\n"


def test_printable_disarms_control_characters():
    assert mars.printable("a\x1b[2J\x9b\r\u202eé\t\n") == "a?[2J???é\t\n"
