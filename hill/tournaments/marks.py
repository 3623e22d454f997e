"""Marks from rank and from thresholds against the teacher's opponents. Start at award()."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hill.tournaments.model import RuleSet, Tournament
from hill.tournaments.ranking import SCORE_DECIMALS, Placing
from hill.tournaments.stages import ABSENT, Field, Indexes, Results, Stage


@dataclass(frozen=True)
class Mark:
    total: float
    for_rank: float
    for_thresholds: float
    against: dict[str, float]
    """The score against each opponent: the mean over the rule sets in which that opponent plays."""


def award(tournament: Tournament, ranking: Sequence[Placing], results: Results) -> dict[str, Mark]:
    """Each entrant's mark."""
    marking = tournament.setup.marking
    against = _scores_against_opponents(tournament, results)
    step = (marking.first_place - marking.last_place) / (len(ranking) - 1)
    marks = {}
    for row in ranking:
        scores = against[row.entrant]
        for_rank = marking.first_place - step * (row.rank - 1)
        for_thresholds = sum(t.marks for t in marking.thresholds if scores[t.opponent] >= t.score)
        marks[row.entrant] = Mark(for_rank + for_thresholds, for_rank, for_thresholds, scores)
    return marks


def plan(tournament: Tournament, rule_set: RuleSet) -> tuple[Stage, Indexes, Indexes]:
    """The stage, the programs of the entries, and the programs of the opponents."""
    field = Field.of(tournament.entries + tournament.opponents, rule_set, tournament.seed)
    ours, theirs = np.split(field.program_of, [len(tournament.entries)])
    sides = [np.unique(programs[programs != ABSENT]) for programs in (ours, theirs)]
    seats = np.stack(np.meshgrid(*sides, indexing="ij"), axis=-1).reshape(-1, 2)
    return field.stage("opponents", seats), ours, theirs


def _scores_against_opponents(tournament: Tournament, results: Results) -> dict[str, dict[str, float]]:
    totals = np.zeros((len(tournament.entries), len(tournament.opponents)))
    played = np.zeros(len(tournament.opponents))
    for rule_set in tournament.setup.rule_sets if tournament.opponents else ():
        stage, ours, theirs = plan(tournament, rule_set)
        played += theirs != ABSENT
        if len(stage):
            scores = (results[stage.key][:, 0] @ rule_set.outcome_scores() / stage.rounds).tolist()
            score_of = dict(zip(map(tuple, stage.seats.tolist()), scores, strict=True))
            totals += [[score_of.get((our, their), 0) for their in theirs.tolist()] for our in ours.tolist()]
    means = (totals / np.maximum(played, 1)).round(SCORE_DECIMALS).tolist()
    labels = [opponent.entrant for opponent in tournament.opponents]
    return {
        entry.entrant: dict(zip(labels, row, strict=True))
        for entry, row in zip(tournament.entries, means, strict=True)
    }
