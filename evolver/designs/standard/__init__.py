"""Designs for '94 rules that allow many processes. Start at recipes()."""

from evolver.designs.arithmetic import imp_ring
from evolver.designs.recipe import Recipe
from mars import Rules


def recipes(rules: Rules) -> list[Recipe]:
    options = {"ring": imp_ring(rules.core_size)}
    return [
        Recipe("paper", "A paper whose bombs also break imps.", ["paper"], options=options),
        Recipe("oneshot", "Scans until it sees anything, then wipes the core from there.", ["oneshot"]),
    ]
