"""Fight a tournament's matches in this process. Start at play()."""

from collections.abc import Callable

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
            results[stage.key] = _fight(stage, threads, progress)
    return results


def _fight(stage: Stage, threads: int | None, progress: Progress) -> Tallies:
    progress(stage, 0)
    tallies = fight_matches(
        MatchRules(stage.rules, stage.rounds, stage.permute),
        [Code.of(warrior) for warrior in stage.warriors],
        stage.seats,
        stage.positions,
        threads,
        lambda rounds: progress(stage, rounds // stage.rounds),
    )
    progress(stage, len(stage))
    return tallies
