"""Run the examples of hill/web/lesson.md, and check what its text says of them."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import mars
from mars.trace import trace_round

LESSON = (Path(__file__).parents[4] / "hill/web/lesson.md").read_text(encoding="utf-8")
RULES = mars.Rules()


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", LESSON, re.DOTALL)


SOURCES = {mars.assemble(source, RULES).name: source for source in blocks("redcode")}


def example(name):
    return mars.assemble(SOURCES[name], RULES)


def targets(turns):
    written = turns["changed"][:, 2]
    return written[written >= 0].tolist()


@pytest.mark.parametrize("name", SOURCES)
def test_an_example_assembles_cleanly_and_survives_alone(name):
    assert example(name).warnings == ()
    assert trace_round([example(name)], RULES, max_turns=0).survivors == [True]


def test_the_command_prints_what_the_lesson_shows(tmp_path):
    for name, source in SOURCES.items():
        (tmp_path / f"{name.lower()}.red").write_text(source)
    (session,) = blocks("console")
    command, shown = session.split("\n", 1)
    program, *arguments = command.removeprefix("$ ").split()
    installed = Path(sys.executable).with_name(program)
    done = subprocess.run([installed, *arguments], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout == shown


def test_the_table_holds_the_real_results():
    rows = re.findall(r"^\| (\w+) \| (\w+) \| (\d+) \| (\d+) \| (\d+) \|$", LESSON, re.MULTILINE)
    assert len(rows) == 6
    for first, second, wins, losses, ties in rows:
        result = mars.fight([example(first), example(second)], RULES, rounds=100, position=4000)
        assert result.tallies[0] == [int(wins), int(ties), int(losses)], (first, second)


def test_duck_stays_put_and_harms_nobody():
    turns = trace_round([example("Duck")], RULES).turns
    assert set(turns["address"]) == {0}
    assert targets(turns) == []


def test_imp_turns_duck_into_an_imp():
    turns = trace_round([example("Imp"), example("Duck")], RULES, position=500, max_turns=1200).turns
    assert turns[turns["warrior"] == 0]["address"].tolist() == list(range(600))
    assert targets(turns[turns["warrior"] == 1])[:3] == [501, 502, 503]


def test_stone_bombs_every_fifth_cell_and_never_itself():
    turns = trace_round([example("Stone")], RULES).turns
    assert set(targets(turns[turns["address"] == 0])) == set(range(4, 8000, 5))


def test_stone_with_a_step_of_three_kills_itself_after_its_first_lap():
    trace = trace_round([mars.assemble(SOURCES["Stone"].replace("#5", "#3"), RULES)], RULES)
    assert trace.survivors == [False]
    assert len(targets(trace.turns)) > 8000 // 3


def test_scanner_looks_at_every_tenth_cell_and_wipes_from_just_before_its_find():
    visible = mars.assemble("jmp 0, 1", RULES)
    trace = trace_round([example("Scanner"), visible], RULES, position=500)
    turns = trace.turns[trace.turns["warrior"] == 0]
    assert turns[turns["address"] == 2]["read"][:, 1].tolist() == list(range(20, 501, 10))
    assert targets(turns[turns["address"] == 4])[:11] == list(range(490, 501))
    assert trace.survivors == [True, False]


def test_copies_of_paper_make_more_copies():
    turns = trace_round([example("Paper")], RULES, max_turns=2000).turns
    copying_lines = {3 + generation * 1234 for generation in range(4)}
    assert copying_lines <= set(turns[turns["changed"][:, 2] >= 0]["address"])
