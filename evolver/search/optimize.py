"""Tune the marked constants of a person's warrior. Start at tuning_state(), and end at tuned_warrior()."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from evolver.genome import Genome
from evolver.genome.templates import Template, TuningError
from evolver.search.arena import Arena
from evolver.search.methods import Islands
from evolver.search.run import Run
from evolver.search.state import RunState
from mars import Rules

AS_WRITTEN = "as written"


class Tuned(NamedTuple):
    source: str
    changes: dict[str, tuple[int, int]]
    score_before: float
    score_after: float


def tuning_state(source: str, rules: Rules, opponents: Sequence[Genome], seed: int) -> RunState:
    """A run that changes only the marked constants of `source`."""
    if not Template(AS_WRITTEN, source, rules).constants:
        raise TuningError("no constant is marked. Mark one as in 'step equ 12 ; tune' or '; tune 5..40'")
    method = Islands(constants_only=True)
    return RunState(rules, method, seed, list(opponents), templates={AS_WRITTEN: source})


def tuned_warrior(run: Run) -> Tuned:
    """The champion's text, assembled anew, must beat the original on placements that chose neither."""
    state, template = run.state, run.templates[AS_WRITTEN]
    tuning = state.champion.individual.tuning if state.champion else None
    values = tuning.values if tuning else template.written
    arena = Arena(state.rules, state.opponents, run.context.arena.threads)
    sample = arena.sample(run.context.confirmation_rounds, Random(f"{state.seed} afresh"))
    before, after = arena.score([template.genome, template.build(values) or template.genome], sample)
    if after <= before:
        return Tuned(template.source(template.written), {}, before, before)
    pairs = zip(template.constants, values, strict=True)
    changes = {constant.name: (constant.written, new) for constant, new in pairs if new != constant.written}
    return Tuned(template.source(values), changes, before, after)
