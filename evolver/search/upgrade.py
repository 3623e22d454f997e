"""Bring a checkpoint of format 1, which knew no families, up to date. Start at upgrade_first_format()."""

from typing import TYPE_CHECKING

import mars
from evolver.genome.families import families_of
from evolver.saved import DamageError, require_genomes
from evolver.search.methods import Islands
from evolver.search.methods.islands.scale import scale_for

if TYPE_CHECKING:
    from evolver.search.state import RunState


def upgrade_first_format(state: "RunState") -> None:
    """Every warrior stays. The hall and the islands are sorted into families when the run goes on."""
    if champion := state.champion:
        require_genomes([champion.individual.genome], state.rules)
        try:
            [family] = families_of([champion.individual.genome], state.rules)
        except mars.RulesError as error:
            raise DamageError(f"its rules are unusable: {error}") from None
        state.champion = champion._replace(individual=champion.individual._replace(family=family))
        state.family_champions = {family: state.champion}
    if isinstance(method := state.method, Islands):
        if state.champion and all(each.id != state.champion.individual.id for each in method.hall):
            method.hall.append(state.champion.individual._replace(rounds=1))
        method.islands = [island for island in method.islands if island.members]
        for island in method.islands:
            island.level = min(island.level, len(scale_for(state.rules.max_cycles).levels) - 1)
        state.scores_are_stale = True
    state.version = 2
