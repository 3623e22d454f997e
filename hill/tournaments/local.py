"""Fight a tournament's matches in this process. Start at play()."""

from collections.abc import Callable
from functools import partial

from hill.rules.code import Code
from hill.rules.fighting import MatchRules, Tallies, fight_matches
from hill.tournaments.judging import pending
from hill.tournaments.model import Tournament
from hill.tournaments.stages import Stage

Progress = Callable[[Stage, int], None]
"""Told how many of a stage's matches are done."""


def play(
    tournament: Tournament, threads: int | None = None, progress: Progress = lambda stage, done: None
) -> dict[str, Tallies]:
    results: dict[str, Tallies] = {}
    while stages := pending(tournament, results):
        for stage in stages:
            results[stage.key] = _fight(stage, threads, partial(progress, stage))
    return results


def _fight(stage: Stage, threads: int | None, report: Callable[[int], None]) -> Tallies:
    rules, programs = MatchRules(stage.rules, stage.rounds, stage.permute), list(map(Code.of, stage.warriors))
    report(0)
    tallies = fight_matches(
        rules, programs, stage.seats, stage.positions, threads, lambda rounds: report(rounds // stage.rounds)
    )
    report(len(stage))
    return tallies
