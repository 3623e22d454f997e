"""Score formulas, and the one position that would repeat a placement."""

from dataclasses import replace

import numpy as np
import pytest

import mars
from hill.rules.chosen_rules import ChosenRules
from hill.tournaments import round_robin
from hill.tournaments.files import bundle
from hill.tournaments.judging import judge, planned
from hill.tournaments.local import play
from hill.tournaments.model import Marking, RuleSet, Setup, Threshold, Tournament, TournamentError
from hill.tournaments.stages import Field
from tests.support.tournaments import DUCK, DUD, IMP, bombers, entries, scores


def contest(formula, sources, opponents=None, **options):
    rule_sets = (RuleSet.of(ChosenRules.named("nano").adjusted(20, formula)),)
    setup = Setup(rule_sets, **options)
    return Tournament(setup, "s", entries(sources, rule_sets), entries(opponents or {}, rule_sets))


@pytest.mark.parametrize("format_", ["round-robin", "melee", "knockout"])
def test_a_formula_scores_every_format_and_its_bundle(format_):
    played = contest("(W*W+1)/S", bombers(4), format=format_, heat_size=3)
    results = play(played, 1)
    outcome = judge(played, results)
    stage = planned(played, results)[0]
    points = {}
    for seats, tallies in zip(stage.seats.tolist(), results[stage.key].tolist(), strict=True):
        for seat, won in zip(seats, mars.scores(tallies, "(W*W+1)/S"), strict=True):
            points.setdefault(stage.warriors[seat].name, []).append(100 * won / 20)
    expected = {name: np.mean(each) for name, each in points.items()}
    assert {row.name: row.score for row in outcome.overall} == pytest.approx(expected)
    stored = bundle.read(bundle.export(played, results, outcome))
    assert not stored.differences(results, judge(stored.tournament(), results))


def test_a_formula_scores_thresholds_and_the_bracket():
    marking = Marking(0, 0, (Threshold("dud", 450, 7),))
    played = contest("5/S", {"a": DUCK, "b": DUD}, {"dud": DUD + "dat 1"}, marking=marking, format="knockout")
    outcome = judge(played, play(played, 1))
    assert scores(outcome.overall) == {"a": 500, "b": 0}
    assert outcome.bracket[0][0].scores == (500, 0)
    assert (outcome.marks["a"].total, outcome.marks["b"].total) == (7, 0)


@pytest.mark.parametrize("formula", ["3-2*S", "601"])
def test_a_formula_that_cannot_rank_is_refused(formula):
    with pytest.raises(TournamentError, match="0 to 600 points"):
        contest(formula, {"a": IMP, "b": DUCK})


def test_a_threshold_that_the_formula_cannot_reach_is_refused():
    with pytest.raises(TournamentError, match="from 0 to 200"):
        contest(
            "2/S", {"a": IMP, "b": DUCK}, {"x": IMP}, marking=Marking(thresholds=(Threshold("x", 201, 1),))
        )


def test_only_a_stored_tournament_keeps_the_position_that_repeats_a_placement(monkeypatch):
    monkeypatch.setattr("hill.rules.seeds.POSITION_RANGE", 1)  # every draw is that position
    new = RuleSet.named("nano", 20)

    def distances(rule_set):
        stage = round_robin.plan(Field.of(entries({"a": IMP, "b": DUCK}, [rule_set]), rule_set, "s"))
        result = mars.fight(stage.warriors, stage.rules, 20, stage.positions[0], details=True)
        return {played.positions[1] for played in result.rounds}

    assert len(distances(new)) > 10
    assert distances(replace(new, varies_placements=False)) == {5}
