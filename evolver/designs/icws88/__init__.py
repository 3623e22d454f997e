"""Designs for ICWS '88 rules. Start at recipes().

A bomber or scanner comes first, and starts at `entry`. The boot copies it, and then runs on into its partner.
"""

from evolver.designs.recipe import Recipe
from evolver.designs.steps import imp_ring, strides
from mars import Rules

DESCRIPTIONS = {
    "vampire": "a vampire whose captives clear the core",
    "stone": "a stone that ends in a clear",
    "dwarf": "a dwarf that splits",
    "carpet": "a scanner that lays carpets of SPL",
    "stunner": "a bomber that throws SPL and JMP",
    "paper": "a paper that bombs imps",
    "short-paper": "a paper of six lines",
    "imps": "a spiral of imps",
    "quickscan": "a quickscan",
    "decoy": "a decoy",
}
PARTNERS = {"imps", "paper", "short-paper"}
COMBINATIONS = (
    ("vampire", "boot", "imps", "quickscan"),
    ("vampire", "boot", "imps", "decoy"),
    ("stone", "boot", "imps", "quickscan"),
    ("dwarf", "boot", "imps", "quickscan"),
    ("dwarf", "boot", "imps"),
    ("vampire", "boot", "short-paper", "quickscan"),
    ("carpet",),
    ("paper", "quickscan"),
    ("short-paper",),
    ("stunner",),
    ("vampire",),
    ("dwarf",),
)


def recipes(rules: Rules) -> list[Recipe]:
    return [_recipe(parts, rules) for parts in COMBINATIONS]


def _recipe(parts: tuple[str, ...], rules: Rules) -> Recipe:
    named = [part for part in parts if part in DESCRIPTIONS]
    strategy = "; ".join(DESCRIPTIONS[part] for part in named)
    start = "quick" if "quickscan" in parts else "start" if PARTNERS.intersection(parts) else "entry"
    options = {"ring": imp_ring(rules.core_size), "strides": strides}
    return Recipe("-".join(named), f"{strategy[0].upper()}{strategy[1:]}.", parts, start, options)
