import csv

import pytest

from hill.tournaments import round_robin
from hill.tournaments.files.roster import Student
from hill.tournaments.files.sheets import GradeLine, grades_csv, stream_matches_csv
from hill.tournaments.judging import judge, planned
from hill.tournaments.local import play
from tests.support.tournaments import DUCK, IMP, bombers, outcome, tournament


def rows(data):
    return list(csv.DictReader(data.decode("utf-8-sig").splitlines()))


@pytest.mark.parametrize("format", ["round-robin", "melee", "knockout"])
def test_matches_streamed_in_parts_are_those_that_were_fought(format, monkeypatch):
    monkeypatch.setattr(round_robin, "MATCHES_IN_A_PART", 15)
    sources = bombers(6) | {"a": IMP, "b": IMP}
    contest = tournament(sources, ("nano", "tiny"), 2, format=format, opponents={"duck": DUCK})
    results = play(contest, 1)
    streamed = rows(b"".join(stream_matches_csv(contest, results, judge(contest, results))))
    assert [
        (row["stage"], row["tallies"].split(" | ")[0], row["command"].split()[-1]) for row in streamed
    ] == [
        (stage.key, " ".join(map(str, tallies[0])), str(position))
        for stage in planned(contest, results)
        for position, tallies in zip(stage.positions, results[stage.key], strict=True)
    ]


def test_an_entrant_s_name_is_no_formula_among_the_matches():
    contest = tournament({"=a": IMP, "=b;=c": DUCK})
    results = play(contest, 1)
    [row] = rows(b"".join(stream_matches_csv(contest, results, judge(contest, results))))
    assert row["entrants"] in ("'=a | =b;'=c", "'=b;'=c | =a")
    assert row["command"].startswith("pmars -s ")


def test_grades_can_name_a_warrior_that_fought_under_a_pseudonym():
    contest = tournament({"a": IMP, "b": DUCK})
    lines = [GradeLine(Student("1", "Ann"), "a", warrior="Real"), GradeLine(Student("2", "Bo"), "b")]
    assert [row["warrior"] for row in rows(grades_csv(contest, outcome(contest), lines))] == ["Real", "Duck"]
