"""Plan a tournament's matches and judge their results. Someone else does the fighting:

results = {}
while batches := pending(tournament, results):
    results |= {batch.key: fight(batch) for batch in batches}
outcome = judge(tournament, results)
"""

from dataclasses import dataclass

import numpy as np

from hill.rules.fighting import Tallies
from hill.rules.margins import Floats
from hill.tournaments import knockout, marks, melee, round_robin
from hill.tournaments.batches import Batch, Field, Results
from hill.tournaments.model import Tournament, TournamentError
from hill.tournaments.ranking import Scores, Standing, rank


@dataclass(frozen=True)
class Outcome:
    ranking: list[Standing]
    """The final order: `overall`, unless a knockout decides it."""
    overall: list[Standing]
    """By the mean of the rule sets' scores."""
    tables: dict[str, list[Standing]]
    """By rule set."""
    bracket: list[list[knockout.Duel]]
    marks: dict[str, marks.Mark]


def planned(tournament: Tournament, results: Results) -> list[Batch]:
    """Every batch that is known so far, fought or not. A knockout's levels appear one by one."""
    fields = _fields(tournament)
    batches = [_main_batch(tournament, field) for field in fields]
    if tournament.setup.format == "knockout" and not _unfought(batches, results):
        overall = rank(tournament.entries, Scores.mean([_scores(tournament, f, results) for f in fields]))
        batches += knockout.bracket(tournament, fields, overall, results)[1]
    if tournament.opponents:
        batches += [marks.plan(tournament, rule_set) for rule_set in tournament.setup.rule_sets]
    return [batch for batch in batches if len(batch)]


def pending(tournament: Tournament, results: Results) -> list[Batch]:
    """What can be fought now. Empty once the tournament is decided."""
    return _unfought(planned(tournament, results), results)


def judge(tournament: Tournament, results: Results) -> Outcome:
    if unfought := pending(tournament, results):
        raise TournamentError(f"the matches of {unfought[0].key} have not been fought")
    fields = _fields(tournament)
    scores = {field.rule_set.name: _scores(tournament, field, results) for field in fields}
    tables = {name: rank(tournament.entries, part) for name, part in scores.items()}
    ranking = overall = rank(tournament.entries, Scores.mean(list(scores.values())))
    levels: list[list[knockout.Duel]] = []
    if tournament.setup.format == "knockout":
        levels = knockout.bracket(tournament, fields, overall, results)[0]
        ranking = knockout.final_ranking(levels, overall)
    return Outcome(ranking, overall, tables, levels, marks.award(tournament, ranking, results))


def head_to_head(tournament: Tournament, results: Results) -> Floats:
    """[entry, opponent]: the round robin's scores, as a mean over the rule sets. Not for a melee."""
    total = np.zeros((len(tournament.entries),) * 2)
    for field in _fields(tournament):
        batch = round_robin.plan(field)
        table = np.pad(round_robin.head_to_head(batch, _tallies(batch, results)), (0, 1))
        total += table[np.ix_(field.program_of, field.program_of)]
    return total / len(tournament.setup.rule_sets)


def _fields(tournament: Tournament) -> list[Field]:
    return [Field.of(tournament.entries, rules, tournament.seed) for rules in tournament.setup.rule_sets]


def _main_batch(tournament: Tournament, field: Field) -> Batch:
    if tournament.setup.format == "melee":
        return melee.plan(field, tournament.setup)
    return round_robin.plan(field)


def _unfought(batches: list[Batch], results: Results) -> list[Batch]:
    return [batch for batch in batches if len(batch) and batch.key not in results]


def _tallies(batch: Batch, results: Results) -> Tallies:
    return results[batch.key] if len(batch) else np.empty((0, 2, 3), np.int32)


def _scores(tournament: Tournament, field: Field, results: Results) -> Scores:
    batch = _main_batch(tournament, field)
    if tournament.setup.format == "melee":
        return melee.score(batch, _tallies(batch, results)).for_entries(field.program_of)
    return round_robin.score(field, batch, _tallies(batch, results)).for_entries(field.program_of)
