"""Warriors for a run to start from, built from parts to fit any rules. Start at designs_for()."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import mars
from evolver.designs import icws88, limited, standard
from evolver.designs.recipe import Catalogue, UnfitError
from evolver.designs.tuned import nearest_tuning
from mars import Rules

FEW_PROCESSES = 64  # with fewer, papers and imp spirals cannot grow
MOST_DESIGNS = 24
FOLDER = Path(__file__).parent


def catalogue_for(rules: Rules) -> Catalogue:
    if rules.dialect == "88":
        return Catalogue(FOLDER / "icws88", icws88.recipes)
    if rules.max_processes < FEW_PROCESSES:
        return Catalogue(FOLDER / "limited", limited.recipes)
    return Catalogue(FOLDER / "standard", standard.recipes)


def designs_for(rules: Rules) -> dict[str, str]:
    """Redcode with `; tune` marks, by name. The design that we expect to score best comes first."""
    return dict(_best_designs(rules))


@lru_cache(16)
def _best_designs(rules: Rules) -> list[tuple[str, str]]:
    return list(every_design(rules).items())[:MOST_DESIGNS]


def every_design(rules: Rules) -> dict[str, str]:
    """Each recipe that fits these rules: the tuned ones by score, then the rest in the order written."""
    catalogue = catalogue_for(rules)
    tuning = nearest_tuning(catalogue.folder, rules.core_size)
    designs = {}
    for recipe in sorted(catalogue.recipes(rules), key=lambda recipe: -tuning.scores.get(recipe.name, 0)):
        with suppress(UnfitError, mars.AssemblyError):
            source = recipe.source(catalogue.folder, rules, tuning)
            mars.assemble(source, rules)
            designs[recipe.name] = source
    return designs
