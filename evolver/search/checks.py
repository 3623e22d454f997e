"""Check that the parts of a checkpoint agree, so that a run can go on from it. Start at check_run()."""

from dataclasses import astuple
from typing import TYPE_CHECKING

import mars
from evolver.genome.marks import TuningError
from evolver.genome.templates import Template
from evolver.saved import (
    DamageError,
    require,
    require_counts,
    require_genomes,
    require_not_negative,
    require_random_state,
)
from evolver.search.arena import tie_points
from evolver.search.methods import METHODS, Islands, MicroGP
from evolver.search.methods.islands.scale import scale_for
from evolver.search.methods.perry import PerryPhase1, PerryPhase2, is_88
from evolver.search.population import Individual

if TYPE_CHECKING:
    from evolver.search.state import RunState

MOST_MEMBERS = 10_000  # ten times the largest method's population
MOST_TEMPLATES = MOST_ISLANDS = MOST_FAMILIES = 100


def check_run(state: "RunState") -> None:
    """Raises DamageError."""
    require(state.opponents, "it has no opponents")
    require(state.preset in METHODS and state.key.isprintable(), "its method or its hill has no valid name")
    if state.random_words or state.generation:
        require_random_state(state.random_words)
    require_counts([state.generation, state.children, *astuple(state.work)], "a count")
    require(state.lineage.is_consistent, "its lineage is inconsistent")
    require(state.champion or not state.generation, "it has no champion")
    champions = [*state.family_champions.values(), *([state.champion] if state.champion else [])]
    ancestors = [birth for champion in champions for birth in champion.ancestors]
    require(len(champions) <= MOST_FAMILIES, "it has too many families")
    require(
        all(name == best.individual.family and name for name, best in state.family_champions.items()),
        "a family's champion is of another family",
    )
    require_counts([each.generation for each in state.maps], "a generation")
    require(all(each.rows for each in state.maps), "a map of scores is empty")
    require_counts([birth.generation for birth in ancestors], "a generation")
    members = [*state.method.living(), *(champion.individual for champion in champions)]
    require_not_negative(
        [*(each.score for each in members), *(birth.score for birth in ancestors)], "a score"
    )
    require_not_negative([value for record in state.history for value in record], "a value in its history")
    others = [*state.opponents, *state.held_out, *state.assimilated, *state.past_champions]
    require_genomes([*others, *(member.genome for member in members)], state.rules)
    require(len(state.templates) <= MOST_TEMPLATES, "it has too many templates")
    try:
        state.rules.check_room(2)
        tie_points(state.formula)
        templates = {name: Template(name, text, state.rules) for name, text in state.templates.items()}
    except (mars.RulesError, mars.FormulaError, mars.AssemblyError, TuningError) as error:
        raise DamageError(f"its rules or templates are unusable: {error}") from None
    require(all(_follows_template(member, templates) for member in members), "a warrior lacks its template")
    require(_is_consistent(state), "its population does not fit its method")


def _follows_template(member: Individual, templates: dict[str, Template]) -> bool:
    if not member.tuning:
        return True
    template, values = templates.get(member.tuning.template), member.tuning.values
    return template is not None and template.could_give(member.genome, values)


def _are_islands_consistent(method: Islands, state: "RunState") -> bool:
    levels = len(scale_for(state.rules.max_cycles).levels)
    return (
        max(len(method.islands), method.size or 0) <= MOST_ISLANDS
        and all(0 <= island.level < levels for island in method.islands)
        and all(island.members or island.parents for island in method.islands)
        and all(member.rounds > 0 for member in method.living())
        and all(count >= 0 for count in method.generations.values())
        and bool(method.hall or method.waiting != [])
        and (bool(state.templates) or not method.constants_only)
    )


def _is_consistent(state: "RunState") -> bool:
    method, members = state.method, state.method.living()
    if isinstance(method, Islands):
        return _are_islands_consistent(method, state)
    if isinstance(method, MicroGP):
        return 1 <= method.size <= MOST_MEMBERS and 1 <= method.offspring <= MOST_MEMBERS
    if not all(is_88(member.genome) for member in members):
        return False
    if isinstance(method, PerryPhase1):
        return 2 <= method.size <= MOST_MEMBERS
    assert isinstance(method, PerryPhase2)
    return method.side >= 1 and method.side**2 <= MOST_MEMBERS and len(members) in (0, method.side**2)
