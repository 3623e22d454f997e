"""Plan a tournament's matches and judge their results. Someone else does the fighting:

results = {}
while stages := pending(tournament, results):
    results |= {stage.key: fight(stage) for stage in stages}
outcome = judge(tournament, results)
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from hill.rules.fighting import Tallies
from hill.tournaments import knockout, marks, melee, round_robin
from hill.tournaments.model import Tournament, TournamentError
from hill.tournaments.ranking import Placing, Scores, rank
from hill.tournaments.stages import Field, Results, Stage
from mars.analysis.margins import Floats


@dataclass(frozen=True)
class Outcome:
    ranking: list[Placing]
    """The final order: `overall`, unless a knockout decides it."""
    overall: list[Placing]
    """By the mean of the rule sets' scores."""
    tables: dict[str, list[Placing]]
    """By rule set."""
    bracket: list[list[knockout.Duel]]
    marks: dict[str, marks.Mark]


def planned(tournament: Tournament, results: Results) -> list[Stage]:
    """Every stage that is known so far, fought or not. A knockout's levels appear one by one."""
    fields = _fields(tournament)
    stages = [_main_stage(tournament, field) for field in fields]
    if tournament.setup.format == "knockout" and not _unfought(stages, results):
        overall = rank(tournament.entries, Scores.mean([_scores(tournament, f, results) for f in fields]))
        stages += knockout.bracket(tournament, fields, overall, results)[1]
    if tournament.opponents:
        stages += [marks.plan(tournament, rule_set)[0] for rule_set in tournament.setup.rule_sets]
    return [stage for stage in stages if len(stage)]


def played_in_parts(
    tournament: Tournament, results: Results, outcome: Outcome
) -> Iterator[tuple[Stage, Tallies]]:
    """All matches with their tallies. A round robin comes in parts, because its plan alone can be large."""
    fields = _fields(tournament)
    stages: Iterable[Stage]
    if tournament.setup.format == "melee":
        stages = (melee.plan(field, tournament.setup) for field in fields)
    else:
        stages = chain.from_iterable(map(round_robin.plan_in_parts, fields))
    if tournament.setup.format == "knockout":
        stages = chain(stages, knockout.bracket(tournament, fields, outcome.overall, results)[1])
    if tournament.opponents:
        stages = chain(stages, (marks.plan(tournament, each)[0] for each in tournament.setup.rule_sets))
    done: Counter[str] = Counter()
    for stage in filter(len, stages):
        yield stage, results[stage.key][done[stage.key] : done[stage.key] + len(stage)]
        done[stage.key] += len(stage)


def pending(tournament: Tournament, results: Results) -> list[Stage]:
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
        table, done = np.zeros((len(field.programs) + 1,) * 2), 0  # the last row and column are ABSENT's
        for part in filter(len, round_robin.plan_in_parts(field)):
            round_robin.add_head_to_head(table, field, part, results[part.key][done : done + len(part)])
            done += len(part)
        for row, program in zip(total, field.program_of, strict=True):
            row += table[program, field.program_of]
    total /= len(tournament.setup.rule_sets)
    return total


def _fields(tournament: Tournament) -> list[Field]:
    return [Field.of(tournament.entries, rules, tournament.seed) for rules in tournament.setup.rule_sets]


def _main_stage(tournament: Tournament, field: Field) -> Stage:
    if tournament.setup.format == "melee":
        return melee.plan(field, tournament.setup)
    return round_robin.plan(field)


def _unfought(stages: list[Stage], results: Results) -> list[Stage]:
    return [stage for stage in stages if len(stage) and stage.key not in results]


def _tallies(stage: Stage, results: Results) -> Tallies:
    return results[stage.key] if len(stage) else np.empty((0, 2, 3), np.int32)


def _scores(tournament: Tournament, field: Field, results: Results) -> Scores:
    stage = _main_stage(tournament, field)
    if tournament.setup.format == "melee":
        return melee.score(field, stage, _tallies(stage, results)).for_entries(field.program_of)
    return round_robin.score(field, stage, _tallies(stage, results)).for_entries(field.program_of)
