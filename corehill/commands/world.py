"""`corehill world`: Run a living world."""

from pathlib import Path
from typing import Any

import click
from rich.console import Console

import mars
from corehill import breeding
from corehill.rules_option import RulesRequest, rules_options
from evolver.genome import Genome
from evolver.genome.chance import seed_or_random
from evolver.world.engine import World
from evolver.world.folder import CENSUS, REPORT, SAVED, WorldFolder
from evolver.world.founding import new_world, warm_up
from evolver.world.plan import make_plan
from evolver.world.report import figures
from evolver.world.settings import WorldError
from evolver.world.storage import load_world
from evolver.world.terminal import island_table, watch
from hill.rules.chosen_rules import ChosenRules

USUAL_RULES = "nano"


@click.command()
@click.option("--preset", help="apilar, organisms or ales.")
@click.option(
    "--ticks", type=click.IntRange(1), default=10_000, show_default=True, help="How many to run now."
)
@click.option("--seed", type=click.IntRange(0, 2**63 - 1), help="Repeats a run exactly. Default: random.")
@breeding.out_option
@rules_options(rounds=None, default=USUAL_RULES)
@click.option(
    "--set", "changes", multiple=True, metavar="NAME=VALUE", help="2.NAME sets it on island 2 alone."
)
@click.option("--sweep", "sweeps", multiple=True, metavar="NAME=A,B", help="An island for each combination.")
@breeding.warriors_option("--founders", "One for each species.")
@breeding.warriors_option("--opponents", "To pick champions by, in place of the starters.")
@click.option("--threads", type=click.IntRange(1, 1024), default=1, show_default=True)
@click.option("--resume", is_flag=True, help="Continue the world in --out for --ticks more.")
def command(
    ticks: int, out: Path, threads: int, resume: bool, rules_request: RulesRequest, **settings: Any
) -> None:
    """Let warriors eat, breed and die. Writes census.csv, report.html and champion-N.red."""

    breeding.check_output_folder(out, resume, SAVED, [CENSUS, REPORT, "champion-*.red"])
    try:
        if resume:
            world = load_world(out / SAVED, threads)
            chosen = breeding.resumed_rules(rules_request, world.plan.key, world.rules, world.plan.formula)
            _refuse_changes(world, chosen, settings)
        else:
            chosen = breeding.usable_rules(rules_request.choose(default=USUAL_RULES))
            world = _fresh(chosen, breeding.hill_key(chosen), threads, **settings)
        click.echo(breeding.describe(chosen))
        with breeding.locked_folder(out):
            warm_up(world.plan.preset)
            ending = watch(WorldFolder(out, world), ticks)
    except (WorldError, OSError) as error:
        raise click.ClickException(mars.printable(str(error))) from None
    for label, value in {"Seed": world.plan.seed, **figures(world)}.items():
        click.echo(f"{label:27}{value}")
    Console().print(island_table(world))
    click.echo(f"{ending}. The census is {out / CENSUS}, and the report {out / REPORT}")


def _fresh(
    chosen: ChosenRules,
    key: str,
    threads: int,
    preset: str | None,
    seed: int | None,
    changes: tuple[str, ...],
    sweeps: tuple[str, ...],
    founders: tuple[str, ...],
    opponents: tuple[str, ...],
) -> World:
    if preset is None:
        raise click.UsageError("Missing option '--preset'.")
    plan = make_plan(preset.lower(), key, seed_or_random(seed), changes, sweeps, chosen.rules, chosen.formula)
    judges = breeding.read_genomes(opponents, chosen) or list(map(Genome.of, breeding.starters(chosen)))
    return new_world(plan, breeding.read_warriors(founders, chosen), judges, threads)


def _refuse_changes(world: World, chosen: ChosenRules, settings: dict[str, Any]) -> None:
    """The command may repeat the world's settings, but not change them."""
    plan, state = world.plan, world.state
    given = {name: value for name, value in settings.items() if value not in (None, ())}
    if not given:
        return
    saved: dict[str, Any] = {"preset": plan.preset, "seed": plan.seed}
    asked = _fresh(chosen, plan.key, 1, **(settings | saved | given))
    checks = {
        "preset": ("preset", asked.plan.preset == plan.preset),
        "seed": ("seed", asked.plan.seed == plan.seed),
        "changes": ("set", asked.plan == plan),
        "sweeps": ("sweep", asked.plan == plan),
        "founders": ("founders", asked.state.founders == state.founders),
        "opponents": ("opponents", asked.state.opponents == state.opponents),
    }
    for name, (option, agrees) in checks.items():
        if name in given and not agrees:
            raise click.UsageError(f"--{option} differs from the world being resumed. Leave it out")
