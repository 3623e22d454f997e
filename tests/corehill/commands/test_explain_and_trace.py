import re

import pytest

import mars
from mars.trace import trace_round
from tests.support.workbench import CLEAR, IMP, STONE, corehill, save

TURN = re.compile(r"^([ *]) +(\d+) +(\d+) +(\d+)  (\w{3}\.\w+ +. *\S+, . *\S+)  (.*)$", re.MULTILINE)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save({"stone.red": STONE, "clear.red": CLEAR, "imp.red": IMP})


def turns(options):
    """The cycle, warrior and address of each turn that is printed."""
    return [tuple(map(int, row[1:4])) for row in TURN.findall(corehill(f"trace {options}").stdout)]


def test_the_pictures_heat_and_lost_rounds_add_up_to_the_match():
    text = corehill("explain stone.red clear.red --rounds 200 --position 100 --all").stdout
    assert "Stone scores 151.0 against Clear: won 92, tied 26, lost 82." in text
    for picture in text.split("\n\n")[1:3]:
        rows = [map(int, line.split()[1:4]) for line in picture.splitlines()[1:]]
        assert list(map(sum, zip(*rows, strict=True))) == [82, 26, 92]
    assert re.search(r"81  #{10} +6  bomb dat #0, #0", text)
    assert "from Clear, line 2 (wipe): wipe mov 2, <-1" in text
    lost = re.search(r"Lost rounds: (.*)", text)[1].split()
    assert len(lost) == 82
    assert (
        "Clear wins"
        in corehill(f"trace stone.red clear.red --rounds 200 --position 100 --round {lost[-1]}").stdout
    )


@pytest.mark.parametrize("options", ["", "--rounds 40 --core-size 900 --position 20", "imp.red"])
def test_the_suggested_trace_shows_a_lost_round(options):
    text = corehill(f"explain stone.red clear.red {options}").stdout
    assert "Stone dies in cycle" in corehill(re.search(r"corehill (trace .*)", text)[1]).stdout


def test_a_warrior_that_never_loses_or_kills_itself_is_told_so():
    save({"dud.red": "dat 0, 0"})
    assert "hit first" not in corehill("explain stone.red dud.red").stdout
    assert "it killed itself" in corehill("explain dud.red stone.red --rounds 5").stdout


def test_a_turn_shows_the_cell_as_it_stood_with_its_effect_and_source():
    text = corehill("trace stone.red --cycle ..5").stdout
    assert " ".join(TURN.findall(text)[4][4:]).split() == (
        ["MOV.I", "$", "2,", "@", "2", "writes", "27", "line", "4", "(loop+1):", "mov", "bomb,", "@bomb"]
    )
    assert "Stone is still running after 8,000 cycles." in text


def test_executed_instructions_equal_a_replay_of_the_changes():
    rules = mars.Rules.named("nano")
    sources = ["spl #1, <3\nmov.i {-1, }0\ndjn.f -1, <-2", "add.f 1, 0\nmov.x >-1, <-1\njmp -2, {0", IMP]
    for number in range(10):
        trace = trace_round([mars.assemble(each, rules) for each in sources], rules, number, 30)
        core, expected = trace.core.tolist(), []
        for turn in trace.turns:
            expected.append(core[turn["address"]])
            for address, cell in zip(turn["changed"], turn["cells"].tolist(), strict=True):
                if address >= 0:
                    core[address] = cell
        assert trace.executed().tolist() == expected


def test_filters_combine():
    assert turns("stone.red clear.red --warrior 2 --cycle 2..3 --cycle 6") == [
        (2, 2, 401),
        (3, 2, 400),
        (6, 2, 401),
    ]
    assert turns("stone.red --address bomb --cycle ..5") == [(1, 1, 0), (4, 1, 0)]
    assert turns("imp.red --rules nano --address 79..0 --cycle ..100") == [
        (1, 1, 0),
        (79, 1, 78),
        (80, 1, 79),
        (81, 1, 0),
    ]
    assert turns("stone.red --last 1") == [(8000, 1, 1)]
    assert {warrior for _, warrior, _ in turns("stone.red clear.red imp.red --cycle 1")} == {1, 2, 3}


def test_a_trace_starts_at_the_first_break_and_marks_each():
    save({"break.red": "nop 0\nnop 0\n;break\nnop 0\ndat 0, 0", "never.red": "dat 0, 0\n;break\nnop 0"})
    assert [row[:2] for row in TURN.findall(corehill("trace break.red").stdout)] == [("*", "3"), (" ", "4")]
    assert len(turns("break.red --no-break")) == 4
    assert "No ;break is reached" in corehill("trace never.red").stdout


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--warrior 2", "from 1 to 1"),
        ("--cycle 5-9", "takes N, N..M"),
        ("--cycle 9..5", "ends before"),
        ("--address 800", "last cell is 799"),
        ("--address bmob", "no label"),
        ("--rounds 3 --round 4", "has 3 rounds"),
    ],
)
def test_a_bad_filter_is_refused(options, words):
    result = corehill(f"trace stone.red {options}", 2)
    assert (words in result.stderr, result.stdout) == (True, "")


def test_the_hits_on_a_for_block_are_one_cause_as_on_the_site():
    save({"long.red": ";redcode-tiny\nfor 8\nnop 0\nrof\njmp -8\n", "stone.red": STONE})
    causes = corehill("explain long.red stone.red").stdout.partition("The commonest first hits:")[2]
    assert causes.count("on line 3") == 1
