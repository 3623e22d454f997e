"""Designs for '94 rules that allow few processes. Start at recipes()."""

from evolver.designs.recipe import Recipe
from mars import Rules


def recipes(rules: Rules) -> list[Recipe]:
    return []
