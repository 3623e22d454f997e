"""Designs for '94 rules that allow few processes. Start at recipes().

Papers and the stone start at `entry`. The hunters start at `hunt`, so one design can hold both kinds.
"""

from functools import partial

from evolver.designs.recipe import Recipe
from evolver.designs.steps import imp_ring, strides
from mars import Rules


def recipes(rules: Rules) -> list[Recipe]:
    options = {"ring": imp_ring(rules.core_size), "strides": strides, "copies": 3}
    recipe = partial(Recipe, options=options)
    return [
        recipe("paper-spread", "Three papers that each need only one process.", ["paper", "spread"]),
        recipe("paper", "A paper that needs only one process, and bombs as it copies.", ["paper"], "entry"),
        recipe("bombing-paper-spread", "Three papers that bomb twice as often.", ["bombing-paper", "spread"]),
        recipe("roaming-paper-spread", "Three papers that keep moving on.", ["roaming-paper", "spread"]),
        recipe("roaming-paper", "A paper whose processes keep moving on.", ["roaming-paper"], "entry"),
        recipe("paper-imps", "A paper and a ring of imps.", ["paper", "imps"]),
        recipe(
            "paper-or-vampire",
            "Papers, or a vampire when they have lost, chosen in P-space.",
            ["paper", "spread", "vampire", "switch"],
            "think",
            options={**options, "copies": 2},
        ),
        recipe("vampire", "Holds processes in a pit, then clears the core.", ["vampire"], "hunt"),
        recipe("scanner", "Stuns what it finds with JMP, then clears the core.", ["scanner"], "hunt"),
        recipe("stone-spread", "Three stones that miss each other.", ["stone", "spread"]),
        recipe("stone", "A stone of four lines.", ["stone"], "entry"),
    ]
