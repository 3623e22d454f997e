"""Tune the marked constants of a person's warrior. Start at tuning_state(), and end at tuned_warrior()."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from evolver.genome import Genome
from evolver.genome.marks import TuningError
from evolver.genome.templates import Template, Values
from evolver.search.arena import Arena, totals
from evolver.search.methods import Islands
from evolver.search.population import best_first
from evolver.search.run import Run
from evolver.search.state import RunState
from mars import Rules
from mars.score import DEFAULT_FORMULA

AS_WRITTEN = "as written"
TUNING_ISLANDS = 3


class Variant(NamedTuple):
    values: Values
    score: float
    margin: float
    """Half the width of the score's 95% interval."""


class Tuned(NamedTuple):
    source: str
    chosen: Variant
    original: Variant
    best: list[Variant]
    """The chosen one and its runners-up, best first."""


def tuning_state(
    source: str, rules: Rules, opponents: Sequence[Genome], seed: int, formula: str = DEFAULT_FORMULA
) -> RunState:
    """A run that changes only the marked constants of `source`, and begins with values that they allow."""
    template = Template(AS_WRITTEN, source, rules)
    if not template.constants:
        raise TuningError("no constant is marked. Mark one as in 'step equ 12 ; tune' or '; tune 5..40'")
    allowed = tuple(constant.nearest_allowed for constant in template.constants)
    if not template.build(allowed):
        raise TuningError("write values that the marks allow. With the nearest ones, it does not assemble")
    templates = {AS_WRITTEN: template.source(allowed)}
    return RunState(
        rules,
        Islands(constants_only=True, keeps_families=False, size=TUNING_ISLANDS),
        seed,
        list(opponents),
        templates=templates,
        formula=formula,
    )


def tuned_warrior(run: Run, original: Template, how_many: int) -> Tuned:
    """The champion's text, assembled anew, must beat the run's start on placements that chose neither."""
    state, template = run.state, run.templates[AS_WRITTEN]
    leaders = [*([state.champion.individual] if state.champion else []), *best_first(state.method.living())]
    by_code: dict[Genome, Values] = {}
    for values in (member.tuning.values for member in leaders if member.tuning):
        if len(by_code) < how_many and (genome := template.build(values)):
            by_code.setdefault(genome, values)
    entrants = [(original.genome, original.written), (template.genome, template.written), *by_code.items()]
    as_written, start, *found = _measured(run, entrants)
    chosen = found[0] if found and found[0].score > start.score else start
    best = list(dict.fromkeys([chosen, *found]))[:how_many]
    return Tuned(
        template.source(chosen.values), chosen, as_written, sorted(best, key=lambda each: -each.score)
    )


def _measured(run: Run, entrants: Sequence[tuple[Genome, Values]]) -> list[Variant]:
    arena = Arena(run.state.rules, run.state.opponents, run.context.arena.threads, formula=run.state.formula)
    sample = arena.sample(run.context.confirmation_rounds, Random(f"{run.state.seed} afresh"))
    results = arena.fight([genome for genome, _ in entrants], sample)
    scores, margins = arena.scores(totals(results)).tolist(), arena.margins(results, sample).tolist()
    return [
        Variant(values, *figures) for (_, values), *figures in zip(entrants, scores, margins, strict=True)
    ]
