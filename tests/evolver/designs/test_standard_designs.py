from random import Random

import numpy as np
import pytest

import mars
from evolver.designs import designs_for
from evolver.designs.standard.quickscan import plan_quickscan
from evolver.designs.steps import imp_ring
from evolver.genome.templates import Template
from hill.koth.starters import starter_sources
from mars.instruction import Instruction, Opcode
from mars.trace import trace_round

HILLS = ("tiny", "94nop", "94", "94x")  # 94b and the melees have the rules of one of these
SIMPLE_STARTERS = ("Pebble", "Carousel", "Night Porter", "Street Sweeper")
DUCK = "jmp 0"


def custom_rules(core_size):
    rng = Random(core_size)
    length = rng.randint(20, min(core_size // 20, 150))
    return mars.Rules(core_size, 10 * core_size, rng.randint(core_size // 4, core_size), length, 2 * length)


CUSTOM = [pytest.param(custom_rules(size), id=str(size)) for size in (500, 1000, 4096, 8191, 20_000)]
CLASSIC = [pytest.param(mars.Rules.named(key), id=key) for key in HILLS]


def assembled(rules):
    return {name: mars.assemble(source, rules) for name, source in designs_for(rules).items()}


def with_quickscan_room(core_size):
    return mars.Rules(core_size, 10 * core_size, 8000, min(100, core_size // 16))


def beside_a_duck(warrior, rules, max_turns, round_index=0):
    """The turns of `warrior`, which is loaded at 0, and the instruction that each executed."""
    duck = mars.assemble(DUCK, rules)
    trace = trace_round([warrior, duck], rules, round_index, rules.core_size // 2, max_turns=max_turns)
    is_ours = trace.turns["warrior"] == 0
    return trace.turns[is_ours], trace.executed()[is_ours]


@pytest.mark.parametrize("rules", CLASSIC + CUSTOM)
def test_designs_of_every_kind_assemble_cleanly_and_live_alone(rules):
    warriors = assembled(rules)
    for kind in ("oneshot", "scanner", "paper", "stone", "imp"):
        assert any(kind in name for name in warriors), kind
    assert {name: warrior.warnings for name, warrior in warriors.items() if warrior.warnings} == {}
    assert [name for name, each in warriors.items() if not mars.fight([each], rules, 1).tallies[0][0]] == []


@pytest.mark.parametrize("key", HILLS)
def test_every_design_beats_the_simple_starters(key):
    rules = mars.Rules.named(key)
    starters = [mars.assemble(source, rules) for source in starter_sources(key)]
    rivals = [starter for starter in starters if starter.name in SIMPLE_STARTERS]
    rounds = {"tiny": 40, "94x": 10}.get(key, 12)
    for name, warrior in assembled(rules).items():
        tallies = [mars.fight([warrior, rival], rules, rounds, 400, threads=1).tallies[0] for rival in rivals]
        wins, _, losses = np.sum(tallies, axis=0)
        assert wins > losses, name


@pytest.mark.parametrize("rules", CUSTOM)
def test_scanners_kill_a_sitting_duck_under_custom_rules(rules):
    duck = mars.assemble(DUCK, rules)
    for name, warrior in assembled(rules).items():
        if "oneshot" in name or "scanner" in name:
            assert mars.fight([warrior, duck], rules, 10, 400, threads=1).tallies[0][0] >= 8, name


@pytest.mark.parametrize("core_size", [1000, 4096, 8000, 8191, 20_000, 55_440])
def test_the_quickscan_first_bombs_the_very_cell_that_it_saw(core_size):
    rules = with_quickscan_room(core_size)
    warrior, duck = assembled(rules)["booted-oneshot"], mars.assemble(DUCK, rules)
    compares = [(line, each) for line, each in enumerate(warrior.code) if each.opcode == Opcode.SEQ]
    cells = [(line + field) % core_size for line, each in compares for field in (each.a, each.b)]
    assert len(cells) >= 8
    for cell in cells:
        turns = trace_round([warrior, duck], rules, position=cell, max_turns=60).turns
        written = turns["changed"][:, 2]
        assert written[written >= rules.max_length][0] == cell


def test_the_quickscans_probes_do_not_overlap():
    rules = mars.Rules()
    factors, probes = plan_quickscan(rules, 16)
    cells = sorted((probe.offset + hop) % 8000 for probe in probes for hop in (0, factors["hop"]))
    assert len(cells) == 32
    assert np.minimum(np.diff(cells), 100).mean() > 95


@pytest.mark.parametrize("core_size", [1000, 4096, 8000, 8191, 55_440])
def test_imps_walk(core_size):
    rules = with_quickscan_room(core_size)
    ring = imp_ring(core_size)
    turns, executed = beside_a_duck(assembled(rules)["stone-and-imps"], rules, 20_000)
    imp = mars.assemble(f"mov.i #1, {ring.step}", rules).code[0]
    cells = set(turns["address"][(executed == (imp.form, imp.a, imp.b)).all(axis=1)].tolist())
    assert any(all((cell + ahead) % core_size in cells for ahead in range(10)) for cell in cells)


@pytest.mark.parametrize(
    ("max_cycles", "rounds_as_a_scanner"), [(80_000, [True, True, True]), (300, [True, False, True])]
)
def test_the_switcher_keeps_a_strategy_only_while_it_wins(max_cycles, rounds_as_a_scanner):
    rules = mars.Rules(max_cycles=max_cycles)  # in the short rounds, the duck always ties
    scanned = []
    for round_index in range(3):
        _, executed = beside_a_duck(assembled(rules)["switcher"], rules, 600, round_index)
        opcodes = [Instruction.from_form(*line).opcode for line in executed.tolist()]
        scanned.append(opcodes.count(Opcode.SNE) > 5)
    assert scanned == rounds_as_a_scanner


@pytest.mark.parametrize("key", ["tiny", "94"])
def test_every_design_is_linear_in_its_constants(key):
    rules = mars.Rules.named(key)
    for name, source in designs_for(rules).items():
        template = Template(name, source, rules)
        mutant = template.genome.with_line(0, (0, 0, 0))
        values = template.other_values(template.written, Random(1))
        assert template.retune(mutant, template.written, values).code[0][0] == 0, name
