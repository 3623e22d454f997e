"""Fight a tournament's matches in this process. Start at play()."""

from collections.abc import Callable

from hill.rules.code import Code
from hill.rules.fighting import MatchRules, Tallies, fight_matches
from hill.tournaments.batches import Batch
from hill.tournaments.model import Tournament
from hill.tournaments.stages import pending

Progress = Callable[[Batch, int], None]
"""Told how many of a batch's matches are done."""


def play(
    tournament: Tournament, threads: int | None = None, progress: Progress = lambda batch, done: None
) -> dict[str, Tallies]:
    results: dict[str, Tallies] = {}
    while batches := pending(tournament, results):
        for batch in batches:
            results[batch.key] = _fight(batch, threads, progress)
    return results


def _fight(batch: Batch, threads: int | None, progress: Progress) -> Tallies:
    progress(batch, 0)
    tallies = fight_matches(
        MatchRules(batch.rules, batch.rounds, batch.permute),
        [Code.of(warrior) for warrior in batch.warriors],
        batch.seats,
        batch.positions,
        threads,
        lambda rounds: progress(batch, rounds // batch.rounds),
    )
    progress(batch, len(batch))
    return tallies
