from dataclasses import replace
from random import Random
from statistics import fmean

import numpy as np
import pytest

import mars
from evolver.genome.gene_pool import GenePool
from evolver.genome.lineage import REMEMBERED_BIRTHS, Lineage
from evolver.reports.run_report import champion_source, report_html
from evolver.search.arena import Arena
from evolver.search.methods import METHODS, microgp, perry
from evolver.search.packing import pack
from evolver.search.population import Brood, Child, SearchContext
from evolver.search.racing import race
from evolver.search.run import Run
from evolver.search.setup import strongest_panel
from evolver.search.state import load_checkpoint, save_checkpoint
from tests.support.evolver import NANO, OPPONENTS, genome, opponents, small_state


def bred(state, generation, threads=1):
    Run(state, threads).until(generation=generation)
    return state


@pytest.mark.parametrize("method", METHODS)
def test_every_method_improves_its_population(method):
    state = bred(small_state(method), 10)
    first, last = state.history[0], state.history[-1]
    if method.startswith("perry2"):  # games among neighbours share out the same points, but last longer
        assert last.turns_per_round > 2 * first.turns_per_round
    else:
        assert last.mean > first.mean


@pytest.mark.parametrize("method", ["islands", "perry1", "perry2", "microgp-b"])
def test_a_resumed_run_equals_an_unbroken_one_on_any_threads(method, tmp_path):
    whole = bred(small_state(method, fights_own_champions=True), 30)
    save_checkpoint(bred(small_state(method, fights_own_champions=True), 25), tmp_path / "saved")
    resumed = bred(load_checkpoint(tmp_path / "saved"), 30, threads=2)
    assert whole.past_champions
    assert (resumed.champion, resumed.method, resumed.history) == (
        whole.champion,
        whole.method,
        whole.history,
    )


def test_breeding_during_another_islands_fight_changes_nothing(monkeypatch):
    early = bred(small_state(), 12, threads=2)
    play, brood = Arena.play, SearchContext.brood
    # A copy of the context remembers no brood, so each is bred when it is needed.
    monkeypatch.setattr(SearchContext, "brood", lambda context, *asked: brood(replace(context), *asked))
    monkeypatch.setattr(Arena, "play", lambda arena, request, side_task=None: play(arena, request))
    assert bred(small_state(), 12, threads=2).method == early.method


def test_the_champions_score_is_what_mars_gives_over_all_placements():
    state = bred(small_state(), 8)
    champion = mars.assemble(champion_source(state, state.champion), NANO)
    rivals = [mars.assemble(source, NANO) for source in OPPONENTS.values()]
    tallies = [mars.fight([champion, rival], NANO, permute=True).tallies[0] for rival in rivals]
    score = fmean(100 * (3 * wins + ties) / NANO.placements for wins, ties, _ in tallies)
    assert state.champion.individual.score == pytest.approx(score)
    assert score > 170


def test_a_run_abandoned_in_any_fight_can_go_on():
    run, rng = Run(small_state(fights_own_champions=True), 1), Random(1)
    while run.state.generation < 30:
        run.until(lambda: rng.random() < 0.03, generation=30)
    assert "Family tree" in report_html(run.state, run.state.champion)


def test_held_out_warriors_are_scored_but_steer_nothing():
    unseen = [genome("spl 0\nmov 0, 1\n")]
    plain, watched = bred(small_state(), 5), bred(small_state(held_out=unseen), 5)
    assert watched.champion.individual == plain.champion.individual
    assert watched.champion.held_out is not None
    assert small_state(held_out=opponents()[:1]).opponents == opponents()[1:]


def test_a_brood_leaves_out_repeats_and_what_its_island_has_tried():
    old, new = (Child(each, "random") for each in opponents()[:2])
    brood = Brood.of([new, old, new], {hash(old.genome)}, NANO)
    assert (brood.children, brood.hashes, brood.bred) == ([new], [hash(new.genome)], 3)
    assert brood.packed.lengths.tolist() == [len(new.genome.code)]


@pytest.mark.parametrize("threads", [1, 2])
def test_evaluations_take_turns_and_each_gets_its_own_results(threads):
    arena, order = Arena(NANO, opponents(), threads), []
    sample = arena.sample(12, Random(1))

    def evaluation(name, genomes):
        results = []
        for each in genomes:
            order.append(name)
            results += (yield from arena.fight_step(pack([each], NANO), sample)).tolist()
        return results

    lists = {"long": opponents(), "empty": [], "short": opponents()[2:]}
    answers = arena.run_evaluations([evaluation(name, genomes) for name, genomes in lists.items()])
    assert answers == [arena.fight(genomes, sample).tolist() for genomes in lists.values()]
    assert order == ["long", "short", "long", "long"]


def test_a_race_drops_twins_and_the_hopeless():
    member = genome("jmp 0\ndat 0, 0\n")
    twin, dead, clear = genome("jmp 0\nnop 0, 0\n"), genome("dat 0, 0\n"), opponents()[2]
    arena = Arena(NANO, opponents()[:1])

    def finishers(children, members, bar):
        return arena.run_evaluations(
            [race(arena, pack(children, NANO), pack(members, NANO), [32], bar, Random(1))]
        )[0]

    assert finishers([twin], [member], 0) == []
    assert finishers([twin], [], 0) == [0]
    assert finishers([dead], [], 60) == []
    assert finishers([dead, clear], [], 0) == [1]


def test_a_large_panel_keeps_its_strong_and_a_few_of_its_weak():
    pool, rng = GenePool(NANO), Random(1)
    panel = strongest_panel([pool.genome(rng) for _ in range(79)] + opponents()[2:], NANO)
    assert len(panel) == 40 + 7
    assert opponents()[2] in panel[:40]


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
