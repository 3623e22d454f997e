"""Play a batch on the simulator."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

import mars
from hill.jobs.claims import Tallies
from hill.jobs.queue import Contest, Pairing
from hill.programs import CELL, Code, to_fighters
from mars.batch import Roster, fight_pairs


def fight_batch(
    job: Contest,
    pairings: Sequence[Pairing],
    programs: Mapping[int, Code],
    threads: int,
    progress: Callable[[int], None],
) -> list[Tallies]:
    """The tallies of each pairing. Ordinary duels go to the simulator in one call."""
    duels = {index: pairing for index, pairing in enumerate(pairings) if _is_duel(pairing, programs)}
    results: dict[int, Tallies] = {}
    if duels:
        row_of = {program_id: row for row, program_id in enumerate(programs)}
        pairs = np.array([[row_of[entrant] for entrant in duel.entrants] for duel in duels.values()])
        positions = np.array([duel.position for duel in duels.values()])
        roster = _roster(job.rules, list(programs.values()))
        fought = fight_pairs(roster, pairs, job.rounds, positions, job.permute, threads, progress)
        for index, (wins, ties, losses, _) in zip(duels, fought.tolist(), strict=True):
            results[index] = [[wins, ties, losses], [losses, ties, wins]]
    for index, (entrants, position) in enumerate(pairings):
        if index not in duels:
            warriors = to_fighters([programs[entrant] for entrant in entrants])
            results[index] = mars.fight(
                warriors, job.rules, job.rounds, position, job.permute, threads, progress=progress
            ).tallies
    return [results[index] for index in range(len(pairings))]


def _is_duel(pairing: Pairing, programs: Mapping[int, Code]) -> bool:
    """Two entrants that share no P-space."""
    first, second, *others = pairing.entrants
    return not others and (first != second or programs[first].pin is None)


def _roster(rules: mars.Rules, programs: Sequence[Code]) -> Roster:
    sizes = [len(program.code) for program in programs]
    longest = max(sizes)
    padded = np.frombuffer(b"".join([program.code.ljust(longest, b"\0") for program in programs]), CELL)
    lengths, starts = np.array(sizes) // CELL.itemsize, [program.start for program in programs]
    return Roster(rules, padded.reshape(len(programs), -1, 3), lengths, starts)
