"""A starter whose ;strategy opens with a style ("Stone: ...") is watched to see that it plays that way."""

import re

import numpy as np
import pytest

import mars
from hill.koth.starters import starter_sources
from mars.instruction import split_form
from mars.rules import NAMED_RULES
from mars.trace import trace_round

# Hills with equal rules and starters would only repeat the slow tests.
WATCHED_HILLS = [key for key in NAMED_RULES if key not in ("94b", "94m", "94xm")]

# It never attacks, and a scanner can see every line of it.
DUCK = ";assert 1\njmp 1, 1\njmp 1, 1\njmp 1, 1\njmp 1, 1\njmp -4, 1\n"


def starters(key):
    return [mars.assemble(source, NAMED_RULES[key]) for source in starter_sources(key)]


def style_of(warrior):
    return re.split("[:\n]", warrior.strategy)[0]


def each_starter(*styles):
    cases = [
        pytest.param(warrior, NAMED_RULES[key], id=f"{key}-{warrior.name}")
        for key in WATCHED_HILLS
        for warrior in starters(key)
        if style_of(warrior) in styles
    ]
    assert cases, f"no starter is a {styles}"
    return pytest.mark.parametrize(("warrior", "rules"), cases)


def alone(warrior, rules, laps):
    """Its turns in an empty core, for as long as an imp takes to go round so many times."""
    return trace_round([warrior], rules, max_turns=int(laps * rules.core_size)).turns


def writes(turns):
    return turns[turns["changed"][:, 2] >= 0]


def targets(turns):
    return writes(turns)["changed"][:, 2]


def dat_targets(turns):
    opcodes = split_form(writes(turns)["cells"][:, 2, 0])[0]
    return targets(turns)[opcodes == mars.Opcode.DAT]


def duels_with_duck(warrior, rules):
    duck = mars.assemble(DUCK, rules)
    for position in np.linspace(rules.min_distance, rules.core_size - rules.min_distance, 9, dtype=int)[1:-1]:
        yield trace_round([warrior, duck], rules, position=int(position), max_turns=8 * rules.core_size)


@pytest.mark.parametrize("key", ["", "unknown", "basic", "..", "__pycache__", "nano/../basic"])
def test_an_unknown_key_has_no_starters(key):
    assert starter_sources(key) == []


@pytest.mark.parametrize("key", NAMED_RULES)
def test_starters_assemble_cleanly_and_are_public(key):
    assert len(starters(key)) >= 6
    for source, warrior in zip(starter_sources(key), starters(key), strict=True):
        assert warrior.warnings == ()
        assert warrior.author.startswith("Corehill")
        assert warrior.strategy
        assert ";show source" in source.splitlines()


@pytest.mark.parametrize("key", NAMED_RULES)
def test_no_two_starters_differ_only_in_their_numbers(key):
    warriors = starters(key)
    assert len({tuple(line.form for line in warrior.code) for warrior in warriors}) == len(warriors)
    assert len({warrior.name for warrior in warriors}) == len(warriors)


@pytest.mark.parametrize("key", ["nano", "tiny", "94nop", "88"])
def test_the_main_hills_show_every_basic_style(key):
    assert {style_of(w) for w in starters(key)} >= {"Imp", "Imp ring", "Stone", "Paper", "Scanner", "Clear"}


@each_starter("Imp", "Imp ring", "Stone", "Paper", "Scanner", "Clear", "Vampire", "Switcher")
def test_a_starter_does_not_kill_itself(warrior, rules):
    assert trace_round([warrior], rules, max_turns=0).survivors == [True]


@each_starter("Imp", "Imp ring")
def test_an_imp_runs_the_cells_that_it_has_just_written(warrior, rules):
    turns = alone(warrior, rules, laps=1)[-30:]
    assert len(targets(turns)) == 30
    assert set(targets(turns[:15])) <= set(turns["address"])
    assert len(set(turns["address"])) >= 10


@each_starter("Imp ring", "Stone with an imp ring")
def test_a_ring_turns_in_every_third_of_the_core(warrior, rules):
    turns = alone(warrior, rules, laps=1)[-rules.core_size // 4 :]
    imps = writes(turns)[(targets(turns) - writes(turns)["address"]) * 3 % rules.core_size == 1]
    assert set(imps["address"] * 3 // rules.core_size) == {0, 1, 2}


@each_starter("Stone", "Stone with an imp ring")
def test_a_stone_scatters_dats_over_the_whole_core(warrior, rules):
    bombs = dat_targets(alone(warrior, rules, laps=1))
    assert len(set(bombs)) >= rules.core_size // 50
    assert set(bombs * 4 // rules.core_size) == {0, 1, 2, 3}
    assert np.median(abs(np.diff(bombs))) > 2


@each_starter("Clear")
def test_a_clear_leaves_no_cell_untouched(warrior, rules):
    turns = alone(warrior, rules, laps=5)
    touched = set(turns["changed"].ravel()) | set(turns["read"].ravel())
    assert touched >= set(range(len(warrior.code) + 1, rules.core_size))
    assert np.median(abs(np.diff(dat_targets(turns)))) <= 2


@each_starter("Paper")
def test_a_paper_runs_copies_that_breed_in_turn(warrior, rules):
    turns = alone(warrior, rules, laps=2)
    parents = turns["address"][turns["queued"][:, 1] >= 0]
    assert len(set(parents[parents >= len(warrior.code)])) >= 5


@each_starter("Scanner")
def test_a_scanner_attacks_what_it_has_seen(warrior, rules):
    prompt_attacks = 0
    for trace in duels_with_duck(warrior, rules):
        turns = trace.turns[trace.turns["warrior"] == 0]
        duck = trace.positions[1] + np.arange(5)
        seen = np.flatnonzero(np.isin(turns["read"], duck).any(axis=1))
        hit = np.flatnonzero(np.isin(turns["changed"][:, 2], duck))
        prompt_attacks += bool(len(seen) and len(hit) and 0 < hit[0] - seen[0] < 50)
    assert prompt_attacks >= 4


@each_starter("Vampire")
def test_a_vampire_makes_its_victim_split_in_the_pit_and_then_kills_it(warrior, rules):
    caught = 0
    for trace in duels_with_duck(warrior, rules):
        victim = trace.turns[trace.turns["warrior"] == 1]
        in_pit = victim[victim["address"] < len(warrior.code)]
        caught += bool((in_pit["queued"][:, 1] >= 0).any())
        assert trace.survivors == [True, False]
    assert caught >= 4


@each_starter("Switcher")
def test_a_switcher_changes_its_plan_after_a_loss_and_only_then(warrior, rules):
    rival = mars.assemble(next(source for source in starter_sources("lp") if "Pebble" in source), rules)
    traces = [trace_round([warrior, rival], rules, n, position=300, max_turns=100) for n in range(12)]
    plans = [trace.turns["address"][trace.turns["warrior"] == 0].max() for trace in traces]
    lost = [not trace.survivors[0] for trace in traces[:-1]]
    assert (np.diff(plans) != 0).tolist() == lost
    assert set(lost) == {True, False}
