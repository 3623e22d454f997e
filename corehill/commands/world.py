"""`corehill world`: Run a living world."""

from pathlib import Path
from typing import Any

import click
from rich.console import Console

import mars
from corehill import breeding
from corehill.breeding import RULES, WARRIORS
from evolver.genome.chance import seed_or_random
from evolver.world.engine import World
from evolver.world.folder import CENSUS, REPORT, SAVED, WorldFolder
from evolver.world.founding import new_world, warm_up
from evolver.world.plan import make_plan
from evolver.world.report import figures
from evolver.world.settings import WorldError
from evolver.world.storage import load_world
from evolver.world.terminal import island_table, watch


@click.command()
@click.option("--preset", help="apilar, organisms or ales.")
@click.option(
    "--ticks", type=click.IntRange(1), default=10_000, show_default=True, help="How many to run now."
)
@click.option("--seed", type=click.IntRange(0, 2**63 - 1), help="Repeats a run exactly. Default: random.")
@breeding.out_option
@click.option("--rules", "key", type=RULES, help="For the battles. Default: nano.")
@click.option(
    "--set", "changes", multiple=True, metavar="NAME=VALUE", help="2.NAME sets it on island 2 alone."
)
@click.option("--sweep", "sweeps", multiple=True, metavar="NAME=A,B", help="An island for each combination.")
@click.option("--founders", type=WARRIORS, multiple=True, help="A folder of warriors, one for each species.")
@click.option(
    "--opponents", type=WARRIORS, multiple=True, help="To pick champions by. Default: the starters."
)
@click.option("--threads", type=click.IntRange(1, 1024), default=1, show_default=True)
@click.option("--resume", is_flag=True, help="Continue the world in --out for --ticks more.")
def command(ticks: int, out: Path, threads: int, resume: bool, **settings: Any) -> None:
    """Let warriors eat, breed and die. Writes census.csv, report.html and champion-N.red."""

    breeding.check_output_folder(out, resume, SAVED, [CENSUS, REPORT, "champion-*.red"])
    try:
        world = _resumed(out / SAVED, threads, settings) if resume else _fresh(threads, **settings)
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
    threads: int,
    preset: str | None,
    seed: int | None,
    key: str | None,
    changes: tuple[str, ...],
    sweeps: tuple[str, ...],
    founders: tuple[Path, ...],
    opponents: tuple[Path, ...],
) -> World:
    if preset is None:
        raise click.UsageError("Missing option '--preset'.")
    plan = make_plan(preset.lower(), key or "nano", seed_or_random(seed), changes, sweeps)
    rules = mars.Rules.named(plan.key)
    opponent_genomes = breeding.read_genomes(opponents, rules) or breeding.starter_genomes(plan.key)
    return new_world(plan, breeding.read_warriors(founders, rules), opponent_genomes, threads)


def _resumed(path: Path, threads: int, settings: dict[str, Any]) -> World:
    """The command may repeat the world's settings, but not change them."""
    world = load_world(path, threads)
    plan, state = world.plan, world.state
    given = {name: value for name, value in settings.items() if value not in (None, ())}
    saved: dict[str, Any] = {"preset": plan.preset, "key": plan.key, "seed": plan.seed}
    asked = _fresh(threads, **(settings | saved | given))
    checks = {
        "preset": ("preset", asked.plan.preset == plan.preset),
        "key": ("rules", asked.plan.key == plan.key),
        "seed": ("seed", asked.plan.seed == plan.seed),
        "changes": ("set", asked.plan == plan),
        "sweeps": ("sweep", asked.plan == plan),
        "founders": ("founders", asked.state.founders == state.founders),
        "opponents": ("opponents", asked.state.opponents == state.opponents),
    }
    for name, (option, agrees) in checks.items():
        if name in given and not agrees:
            raise click.UsageError(f"--{option} differs from the world being resumed. Leave it out")
    return world
