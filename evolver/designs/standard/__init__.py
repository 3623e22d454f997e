"""Designs for '94 rules that allow many processes. Start at recipes()."""

from dataclasses import replace
from math import gcd

from evolver.designs.recipe import Recipe
from evolver.designs.standard.quickscan import plan_quickscan
from evolver.designs.steps import even_scan, golden_step, imp_ring
from mars import Rules

LINES_FOR_A_QUICKSCAN = 50  # with the warrior behind it
CORE_FOR_A_QUICKSCAN = 12  # in warriors of full length

ONESHOT = ("stun-clear", "oneshot")
SHORT_ONESHOT = ("oneshot", "short-clear")
CARPET = ("carpet", "d-clear")
ONESHOT_STRATEGY = (
    "Scans until it sees anything, then wipes the core from there with SPL, and later with DAT."
)
CARPET_STRATEGY = "Lays SPL over each find while it scans on, then wipes the core with DAT."

SCANNERS = (
    Recipe("oneshot", ONESHOT_STRATEGY, ONESHOT, "scan"),
    Recipe("short-oneshot", ONESHOT_STRATEGY, SHORT_ONESHOT, "scan"),
    Recipe("carpet-scanner", CARPET_STRATEGY, CARPET, "scan"),
)
SCANNERS_WITHOUT_QUICKSCAN = (
    Recipe("marking-oneshot", f"Makes a decoy. {ONESHOT_STRATEGY}", (*SHORT_ONESHOT, "decoy-maker"), "mark"),
    Recipe("decoy-oneshot", f"Leaves a decoy. {ONESHOT_STRATEGY}", (*ONESHOT, "boot", "decoy"), "boot"),
)

# Each part that `launch` can start: its first label, its lines, and what it is.
PIECES = {
    "looping-paper": ("paper", 7, "a paper that loops"),
    "bombing-paper": ("paper", 8, "a paper that breaks imps"),
    "short-paper": ("paper", 5, "a short paper"),
    "clearing-paper": ("paper", 8, "a paper whose copies wipe the core"),
    "imp-paper": ("paper", 8, "a paper that makes imps"),
    "stone": ("stone", 7, "a stone"),
    "imps": ("pump", 4, "a spiral of imps"),
}
TEAMS = (
    ("looping-paper", "stone"),
    ("bombing-paper", "stone"),
    ("short-paper", "stone"),
    ("bombing-paper",),
    ("short-paper",),
    ("clearing-paper",),
    ("imp-paper", "stone"),
    ("imp-paper",),
    ("short-paper", "imps"),
    ("stone", "imps"),
)
SWITCHERS = {"switcher": ("bombing-paper", "stone"), "looping-switcher": ("looping-paper", "stone")}


def recipes(rules: Rules) -> list[Recipe]:
    has_quickscan = (
        rules.max_length >= LINES_FOR_A_QUICKSCAN
        and rules.core_size >= CORE_FOR_A_QUICKSCAN * rules.max_length
        and not rules.has_limits
    )
    teams = [_team(parts, rules, leaves=has_quickscan) for parts in TEAMS]
    switchers = [_switcher(name, _team(parts, rules, leaves=True)) for name, parts in SWITCHERS.items()]
    booted = []
    if has_quickscan:
        booted = [_behind_quickscan(_booted(scanner)) for scanner in SCANNERS]
        teams, switchers = list(map(_behind_quickscan, teams)), list(map(_behind_quickscan, switchers))
    shared = {
        "ring": imp_ring(rules.core_size),
        "plan_quickscan": plan_quickscan,
        "even_scan": even_scan,
        "golden_step": golden_step,
        "gcd": gcd,
    }
    every = [*booted, *switchers, *SCANNERS, *teams, *SCANNERS_WITHOUT_QUICKSCAN]
    return [replace(recipe, options={**shared, **recipe.options}) for recipe in every]


def _team(parts: tuple[str, ...], rules: Rules, leaves: bool) -> Recipe:
    """Parts that run side by side. Unless the team `leaves`, the first one runs where it is loaded."""
    labels, lengths, descriptions = zip(*(PIECES[part] for part in parts), strict=True)
    first, second = labels[0], labels[-1]  # a paper that is alone starts twice
    ring_processes = imp_ring(rules.core_size).points + 1 if "imps" in parts else 0
    options = {
        "processes": max(*lengths, ring_processes),
        "pieces": [second, first] if leaves else [second],
        "leaves": leaves,
    }
    strategy = f"Runs {' beside '.join(descriptions)}."
    return Recipe("-and-".join(parts), strategy, ("launch", *parts), "launch", options)


def _switcher(name: str, team: Recipe) -> Recipe:
    strategy = "Switches between a oneshot and a paper with a stone, after each round that it does not win."
    return Recipe(name, strategy, (*ONESHOT, "boot", "switch", *team.parts), "switch", team.options)


def _booted(scanner: Recipe) -> Recipe:
    return replace(scanner, name=f"booted-{scanner.name}", parts=(*scanner.parts, "boot"), start="boot")


def _behind_quickscan(recipe: Recipe) -> Recipe:
    return replace(
        recipe,
        strategy=f"Starts with a quickscan. {recipe.strategy}",
        parts=(*recipe.parts, "quickscan"),
        start="quick",
        options={**recipe.options, "after_quickscan": recipe.start},
    )
