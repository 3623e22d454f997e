"""Designs for ICWS '88 rules. Start at recipes()."""

from evolver.designs.recipe import Recipe
from mars import Rules


def recipes(rules: Rules) -> list[Recipe]:
    return []
