"""Fight a tournament's matches in this process. Start at play()."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

import mars
from hill.tournaments.batches import Batch, Tallies
from hill.tournaments.model import Tournament
from hill.tournaments.stages import pending
from mars.batch import Roster, fight_pairs

Progress = Callable[[Batch, int], None]
"""Told how many of a batch's matches are done."""


def play(
    tournament: Tournament, threads: int | None = None, progress: Progress = lambda batch, done: None
) -> dict[str, Tallies]:
    results: dict[str, Tallies] = {}
    while batches := pending(tournament, results):
        for batch in batches:
            report = partial(progress, batch)
            report(0)
            fight = _fight_duels if batch.seats.shape[1] == 2 else _fight_heats
            results[batch.key] = fight(batch, threads, report)
            report(len(batch))
    return results


def _fight_duels(batch: Batch, threads: int | None, report: Callable[[int], None]) -> Tallies:
    roster = Roster.of(batch.warriors, batch.rules)
    rows = fight_pairs(
        roster,
        batch.seats,
        batch.rounds,
        batch.positions,
        batch.permute,
        threads,
        lambda rounds: report(rounds // batch.rounds),
    )
    first_seats = rows[:, :3].astype(np.int32)
    return np.stack([first_seats, first_seats[:, ::-1]], axis=1)


def _fight_heats(batch: Batch, threads: int | None, report: Callable[[int], None]) -> Tallies:
    def fight(heat: int) -> list[list[int]]:
        warriors = [batch.warriors[seat] for seat in batch.seats[heat]]
        return mars.fight(warriors, batch.rules, batch.rounds, int(batch.positions[heat]), threads=1).tallies

    tallies = []
    with ThreadPoolExecutor(threads or mars.usable_cores()) as pool:
        for heat in pool.map(fight, range(len(batch))):
            tallies.append(heat)
            report(len(tallies))
    return np.array(tallies, np.int32)
