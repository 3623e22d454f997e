"""Rank a whole import in one step, in which nobody ages or reigns. Start at decide_import()."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from hill.rules.kinds import Entrants, MatchResult
from hill.rules.kinds.duels import DUEL
from hill.rules.scoring import TableRow
from hill.rules.terms import Terms
from hill.rules.verdict import Contender, Verdict, decide


class Melees(NamedTuple):
    """How far an import to a melee hill has come."""

    heats: dict[int, MatchResult]
    """The melees before the last, each under the id of the warrior that joined last."""
    entrants: list[int]
    """Those in the last melee, or in the one that is missing. Oldest first."""
    missing: list[Entrants]
    final: list[MatchResult]


class ImportVerdict(NamedTuple):
    verdict: Verdict
    """Its departures hold the arrivals that are turned away too."""
    places: dict[int, tuple[int, TableRow]]
    """The rank and row of each warrior: in the new standings, or else among all who were ranked."""


def play_melees(terms: Terms, ids: Sequence[int], matches: Sequence[MatchResult]) -> Melees:
    """A core cannot hold everyone, so the last of each melee makes way for the next of `ids`."""
    fought = {match.entrants: match for match in matches}
    heats: dict[int, MatchResult] = {}
    entrants = list(ids[: terms.entrants])
    for following in ids[terms.entrants :]:
        (needed,) = terms.kind.matches(None, entrants)
        if needed not in fought:
            return Melees(heats, entrants, [needed], [])
        heats[entrants[-1]] = fought[needed]
        entrants.remove(terms.kind.ranker(entrants, [], [fought[needed]])(entrants)[-1].warrior_id)
        entrants.append(following)
    last = terms.kind.matches(None, entrants)
    missing = [each for each in last if each not in fought]
    return Melees(heats, entrants, missing, [fought[each] for each in last if each in fought])


def decide_import(
    terms: Terms, contenders: Sequence[Contender], scorecards: Collection[bytes], final: Sequence[MatchResult]
) -> ImportVerdict:
    """Rank residents and arrivals, given oldest first. On a melee hill they are those of the final."""
    ids = [each.id for each in contenders]
    ranker = terms.kind.ranker(ids, scorecards, final)
    verdict = decide(terms, contenders, None, ranker)
    tables = [ranker(ids), verdict.table] if verdict.departures else [verdict.table]
    places = {row.warrior_id: (rank, row) for table in tables for rank, row in enumerate(table, 1)}
    return ImportVerdict(verdict, places)


def missing_duels(scorecards: Mapping[int, bytes], residents: Sequence[int]) -> list[Entrants]:
    """The duels that arrivals still owe to warriors that have entered since they were stored."""
    present = np.array(residents, np.int64)
    return [
        (arrival, resident)
        for arrival, scorecard in scorecards.items()
        for resident in present[~np.isin(present, np.frombuffer(scorecard, DUEL)["second"])].tolist()
    ]


def by_first_entrant(matches: Sequence[MatchResult]) -> defaultdict[int, list[MatchResult]]:
    grouped = defaultdict(list)
    for match in matches:
        grouped[match.first_id].append(match)
    return grouped
