from dataclasses import replace
from random import Random
from statistics import fmean

import numpy as np
import pytest

import mars
from evolver.genome.lineage import REMEMBERED_BIRTHS, Lineage
from evolver.reports.run_report import champion_source, report_html
from evolver.search import run as run_module
from evolver.search.arena import Arena
from evolver.search.methods import METHODS, microgp, perry
from evolver.search.racing import Race
from evolver.search.run import Run
from evolver.search.state import load_checkpoint, save_checkpoint
from tests.support.evolver import NANO, OPPONENTS, genome, opponents, small_state


def bred(state, generation, threads=1):
    Run(state, threads).until(generation=generation)
    return state


@pytest.mark.parametrize("method", METHODS)
def test_every_method_improves_its_population(method):
    state = bred(small_state(method), 4 if method in ("islands", "polish") else 10)
    first, last = state.history[0], state.history[-1]
    if method.startswith("perry2"):  # games among neighbours share out the same points, but last longer
        assert last.turns_per_round > 2 * first.turns_per_round
    else:
        assert last.mean > first.mean


@pytest.mark.parametrize("method", ["islands", "perry1", "perry2", "microgp-b"])
def test_a_resumed_run_equals_an_unbroken_one_on_any_threads(method, tmp_path, monkeypatch):
    monkeypatch.setattr(run_module, "NEW_OPPONENT_GENERATIONS", 6)
    whole = bred(small_state(method, fights_own_champions=True), 10)
    save_checkpoint(bred(small_state(method, fights_own_champions=True), 6), tmp_path / "saved")
    resumed = bred(load_checkpoint(tmp_path / "saved"), 10, threads=2)
    assert resumed.work.turns == whole.work.turns
    assert whole.past_champions
    assert (resumed.champion, resumed.method, resumed.history) == (
        whole.champion,
        whole.method,
        whole.history,
    )


def test_the_champions_score_is_what_mars_gives_over_all_placements():
    state = bred(small_state(), 8)
    champion = mars.assemble(champion_source(state, state.champion), NANO)
    rivals = [mars.assemble(source, NANO) for source in OPPONENTS.values()]
    tallies = [mars.fight([champion, rival], NANO, permute=True).tallies[0] for rival in rivals]
    score = fmean(100 * (3 * wins + ties) / NANO.placements for wins, ties, _ in tallies)
    assert state.champion.individual.score == pytest.approx(score)
    assert score > 170


@pytest.mark.parametrize("threads", [1, 2])
def test_a_run_abandoned_in_any_fight_can_go_on(threads, monkeypatch):
    monkeypatch.setattr(run_module, "NEW_OPPONENT_GENERATIONS", 4)
    run, rng = Run(small_state(fights_own_champions=True), threads), Random(1)
    while run.state.generation < 9:
        run.until(lambda: rng.random() < 0.015, generation=9)
    assert "Family tree" in report_html(run.state, run.state.champion)


def test_held_out_warriors_are_scored_but_steer_nothing():
    unseen = [genome("spl 0\nmov 0, 1\n")]
    plain, watched = bred(small_state(), 5), bred(small_state(held_out=unseen), 5)
    assert watched.champion.individual == plain.champion.individual
    assert watched.champion.held_out is not None
    assert small_state(held_out=opponents()[:1]).opponents == opponents()[1:]


def test_each_match_may_have_a_position_of_its_own():
    arena = Arena(NANO, opponents())
    sample, positions = arena.sample(12, Random(1)), arena.positions(9, Random(2))
    together = arena.fight(opponents(), sample, positions)
    for index, each in enumerate(opponents()):
        alone = arena.fight([each], replace(sample, positions=positions[3 * index : 3 * index + 3]))
        assert together[index].tolist() == alone[0].tolist()


def test_a_race_drops_twins_and_the_hopeless():
    member = genome("jmp 0\ndat 0, 0\n")
    twin, dead, clear = genome("jmp 0\nnop 0, 0\n"), genome("dat 0, 0\n"), opponents()[2]
    arena = Arena(NANO, opponents()[:1])

    def finishers(children, members, bar):
        race = Race(arena, children, members, Random(1))
        race.play([32], bar)
        return race.running.tolist()

    assert finishers([twin], [member], 0) == []
    assert finishers([twin], [], 0) == [0]
    assert finishers([dead], [], 60) == []
    assert finishers([dead, clear], [], 0) == [1]


def test_microgp_assimilates_and_stops_at_a_steady_state():
    state = small_state("microgp-a", assimilated=opponents())
    state.method.steady_generations = 2
    run = Run(state, 1)
    run.until(generation=1)
    assert opponents()[2] in [member.genome for member in state.method.living()]
    run.until(generation=200)
    assert run.is_steady
    assert len({member.genome for member in state.method.living()}) == state.method.size


@pytest.mark.parametrize(("kind", "winner"), [("A", 1), ("B", 0), ("C", 0)])
def test_fitness_b_and_c_favour_beating_the_strong(kind, winner):
    terms = microgp.fitness(kind, np.array([[200.0, 0], [100, 300]]), np.array([200.0, 50])).tolist()
    assert terms.index(max(terms)) == winner


def test_the_odd_one_out_adds_most_entropy():
    common, rare = genome("mov 0, 1\n"), genome("jmp 0\n")
    shares = microgp.entropy_shares([common, common, common, rare])
    assert shares[3] > 0 > shares[0]


def test_the_torus_wraps_at_its_corners():
    assert sorted(perry.neighbours(4)[0]) == [1, 3, 4, 5, 7, 12, 13, 15]


def test_the_lineage_stays_bounded_and_keeps_near_ancestors():
    lineage, child = Lineage(), 0
    for generation in range(5 * REMEMBERED_BIRTHS):
        child = lineage.record((child,), "copy", generation, 0)
        lineage.drop_distant_ancestors([child])
    assert len(lineage.births) <= 2 * (REMEMBERED_BIRTHS + 1)
    assert [birth.id for birth in lineage.ancestors([child], 3)] == [child, child - 1, child - 2]


def test_no_drawn_position_repeats_one_placement():
    class Words(Random):
        def randbytes(self, count):
            return np.array([0, 1, 77], "<u4").tobytes()

    rules = mars.Rules.named("nano")
    positions = Arena(rules).positions(3, Words()).tolist()
    assert positions[1:] == [rules.min_distance + 1, rules.min_distance + 77]
    imp = mars.assemble("mov 0, 1", rules)
    rounds = mars.fight([imp, imp], rules, 10, positions[0], details=True).rounds
    assert len({each.positions[1] for each in rounds}) > 1
