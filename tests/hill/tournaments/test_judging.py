import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mars
from hill.rules import seeds
from hill.tournaments import melee
from hill.tournaments.files import bundle
from hill.tournaments.judging import head_to_head, judge, pending, planned
from hill.tournaments.local import play
from hill.tournaments.model import Entry, Marking, Threshold, TournamentError
from tests.support.tournaments import DUCK, DUD, IMP, bomber, bombers, outcome, scores, tournament

FORMATS = ["round-robin", "melee", "knockout"]


def test_scores_are_three_for_a_win_and_one_for_a_tie():
    ranking = outcome(tournament({"a": DUCK, "b": "jmp 0, 1", "c": DUD})).ranking
    assert [(row.rank, row.entrant, row.score) for row in ranking] == [
        (1, "a", 200),
        (1, "b", 200),
        (3, "c", 0),
    ]
    assert (ranking[0].wins, ranking[0].ties, ranking[0].losses) == (50, 50, 0)


@pytest.mark.parametrize("format", FORMATS)
def test_every_planned_match_is_a_plain_fight(format):
    contest = tournament(bombers(5), format=format, heat_size=3, heats_each=3)
    results = play(contest)
    for stage in planned(contest, results):
        for seats, position, tallies in zip(stage.seats, stage.positions, results[stage.key], strict=True):
            warriors = [stage.warriors[seat] for seat in seats]
            assert mars.fight(warriors, stage.rules, stage.rounds, int(position)).tallies == tallies.tolist()


@pytest.mark.parametrize("format", FORMATS)
def test_only_the_seed_changes_the_result(format):
    sources = bombers(7)
    first = outcome(tournament(sources, format=format))
    assert outcome(tournament(dict(reversed(sources.items())), format=format), threads=2) == first
    assert scores(outcome(tournament(sources, format=format, seed="t")).overall) != scores(first.overall)
    renamed = {entrant[::-1]: source for entrant, source in sources.items()}
    again = scores(outcome(tournament(renamed, format=format)).overall)
    assert {entrant[::-1]: score for entrant, score in again.items()} == scores(first.overall)


@pytest.mark.parametrize("format", FORMATS)
def test_identical_code_is_kept_and_scores_alike(format):
    twins = {"a": bomber(4), "m": bomber(4).replace("Bomber", "Mine"), "z": bomber(4)}
    table = outcome(tournament(bombers(4) | twins, rounds=7, format=format)).overall
    assert len(table) == 7
    assert len({(row.rank, row.score) for row in table if row.entrant in twins}) == 1


def test_a_score_is_the_mean_against_all_other_entrants_twins_included():
    contest = tournament(bombers(3) | {"a": IMP, "b": IMP})
    results = play(contest)
    table = head_to_head(contest, results)
    np.fill_diagonal(table, 0)
    expected = {entry.entrant: row.sum() / 4 for entry, row in zip(contest.entries, table, strict=True)}
    assert scores(judge(contest, results).ranking) == pytest.approx(expected)


@pytest.mark.parametrize("format", FORMATS)
def test_equal_pins_share_nothing(format):
    writer = "stp.ab #1, #1\njmp 0"
    dies_when_told = "nop 0\nldp.ab #1, 1\njmz 0, #0"
    sources = {"writer": f"pin 7\n{writer}", "reader": f"pin 7\n{dies_when_told}", "dud": DUD}
    table = outcome(tournament(sources, format=format, heats_each=2)).overall
    assert scores(table)["writer"] == scores(table)["reader"] > 0


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.integers(2, 12), st.integers(0, 30), st.integers(1, 7), st.text(max_size=3))
def test_heats_are_full_and_equally_many_for_each(heat_size, extra, heats_each, seed):
    heats = melee.heats(heat_size + extra, heat_size, heats_each, seed, "nano")
    assert all(len(set(heat)) == len(heat) == heat_size for heat in heats)
    played = Counter(entrant for heat in heats for entrant in heat)
    assert len(played) == heat_size + extra
    assert len(set(played.values())) == 1
    assert heats_each <= played[0] < heats_each + heat_size


def test_melee_survivors_share_the_points():
    table = outcome(tournament({"a": DUCK, "b": "jmp 0, 1", "c": DUD}, format="melee", heats_each=2)).ranking
    assert scores(table) == {"a": 400, "b": 400, "c": 0}


@pytest.mark.parametrize("size", [2, 3, 5, 8, 11])
def test_a_knockout_gives_byes_to_the_best_seeds(size):
    result = outcome(tournament(bombers(size), format="knockout"))
    byes = sorted(duel.seeds[0] for duel in result.bracket[0] if not duel.scores)
    assert byes == list(range(1, 2 * len(result.bracket[0]) - size + 1))
    assert sum(bool(duel.scores) for level in result.bracket for duel in level) == size - 1
    assert [row.entrant for row in result.ranking[:2]] == sorted(
        result.bracket[-1][0].entrants, key=lambda entrant: entrant != result.bracket[-1][0].winner
    )
    for level, following in zip(result.bracket, result.bracket[1:], strict=False):
        assert {duel.winner for duel in level} == {each for duel in following for each in duel.entrants}


def test_the_better_seed_wins_a_tied_knockout_match():
    final = outcome(tournament({"a": DUCK, "b": "jmp 0, 1", "c": DUD}, format="knockout")).bracket[-1][0]
    assert (final.scores, final.seeds, final.winning_side) == ((100, 100), (1, 2), 0)


def test_a_later_stage_waits_for_the_earlier():
    contest = tournament(bombers(4), format="knockout")
    results = play(contest)
    assert [stage.key for stage in pending(contest, {})] == ["round-robin/nano"]
    del results["knockout-2/nano"]
    assert [stage.key for stage in pending(contest, results)] == ["knockout-2/nano"]
    with pytest.raises(TournamentError, match="knockout-2"):
        judge(contest, results)


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("in_tiny", [0, 1, 3])
def test_a_missing_warrior_scores_nothing_under_those_rules(format, in_tiny):
    contest = tournament(bombers(4), rules=("nano", "tiny"), rounds=4, format=format, heats_each=2)
    nano_only = [Entry(each.entrant, {"nano": each.warriors["nano"]}) for each in contest.entries[in_tiny:]]
    result = outcome(replace(contest, entries=(*contest.entries[:in_tiny], *nano_only)))
    nano, tiny = scores(result.tables["nano"]), scores(result.tables["tiny"])
    assert tiny["student 03"] == 0
    assert scores(result.overall) == pytest.approx({each: (nano[each] + tiny[each]) / 2 for each in nano})


def test_all_placements_leave_no_doubt():
    first, second = (outcome(tournament(bombers(5), rounds="all", seed=seed)).ranking for seed in "ab")
    assert first == second
    assert all(row.margin == 0 and row.best_rank == row.rank for row in first)


def test_margins_cover_the_exact_score_about_95_times_in_100():
    exact = scores(outcome(tournament(bombers(6), rounds="all")).ranking)
    rows = [row for seed in range(60) for row in outcome(tournament(bombers(6), seed=str(seed))).ranking]
    assert 0.9 < np.mean([abs(row.score - exact[row.entrant]) <= row.margin for row in rows]) < 0.995


def test_melee_margins_match_the_spread_among_seeds():
    runs = [
        outcome(tournament(bombers(6), rounds=5, seed=str(seed), format="melee", heat_size=3, heats_each=10))
        for seed in range(20)
    ]
    rows = [sorted(run.ranking, key=lambda row: row.entrant) for run in runs]
    spread = np.array([[row.score for row in run] for run in rows]).std(axis=0, ddof=1).mean()
    assert np.mean([row.margin for run in rows for row in run]) == pytest.approx(1.96 * spread, rel=0.25)


def test_close_ranks_are_shown_as_a_range():
    sources = {"a": bomber(4), "b": bomber(4).replace("jmp -2", "jmp -2, 1"), "dud": DUD}
    ranking = outcome(tournament(sources, rounds=50)).ranking
    assert [(row.best_rank, row.worst_rank) for row in ranking] == [(1, 2), (1, 2), (3, 3)]


def test_marks_come_from_rank_and_thresholds():
    marking = Marking(
        60, 20, (Threshold("duck", 100, 10), Threshold("duck", 290, 5), Threshold("dud", 300, 1))
    )
    sources = {"a": DUCK, "b": "jmp 0, 1", "c": DUD}
    marks = outcome(tournament(sources, marking=marking, opponents={"duck": DUCK, "dud": DUD})).marks
    assert {entrant: mark.total for entrant, mark in marks.items()} == {"a": 71, "b": 71, "c": 20}


def test_the_commitment_is_the_seeds_sha256():
    assert seeds.commitment("abc") == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"


def exported(**options):
    contest = tournament(bombers(4) | {"imp": IMP + ";password hunter2\n"}, rounds=3, **options)
    results = play(contest)
    return bundle.export(contest, results, judge(contest, results))


def differences(data):
    stored = bundle.read(data)
    results = play(stored.tournament())
    return stored.differences(results, judge(stored.tournament(), results))


@pytest.mark.parametrize("format", FORMATS)
def test_a_bundle_reproduces_and_holds_no_comments(format):
    marking = Marking(thresholds=(Threshold("duck", 150, 5),))
    data = exported(
        format=format, rules=("nano", "88"), heats_each=1, opponents={"duck": DUCK}, marking=marking
    )
    assert differences(data) == []
    assert b"hunter2" not in data


@pytest.mark.parametrize("format", ["melee", "knockout"])
def test_a_stored_bundle_of_version_1_still_reproduces(format):
    assert differences(Path(__file__).with_name(f"bundle-1-{format}.json").read_bytes()) == []


def test_a_changed_bundle_does_not_reproduce():
    content = json.loads(exported())
    assert "commitment" in differences(json.dumps(content | {"seed": "other"}).encode())[0]
    content["places"]["imp"]["mark"] += 1
    assert [text.split(":")[0] for text in differences(json.dumps(content).encode())] == ["imp"]


@pytest.mark.parametrize(
    ("change", "message"),
    [({"version": 2}, "version 2"), ({"format": 1}, "not a"), ({"setup": {}}, "damaged")],
)
def test_a_bad_bundle_is_refused(change, message):
    with pytest.raises(TournamentError, match=message):
        bundle.read(json.dumps(json.loads(exported()) | change).encode())
