"""`corehill evolve`: Breed a warrior."""

from pathlib import Path
from typing import Any

import click

import mars
from corehill import breeding
from corehill.breeding import RULES, WARRIORS
from evolver.genome.chance import seed_or_random
from evolver.reports.run_folder import BEST, CHECKPOINT, REPORT, RunFolder
from evolver.reports.run_report import figures
from evolver.reports.terminal import watch
from evolver.search.run import Run
from evolver.search.setup import SetupError, new_state
from evolver.search.state import CheckpointError, RunState, load_checkpoint

DEFAULT_MINUTES = 10


@click.command()
@click.option("--rules", "key", type=RULES, help="The hill to breed for.")
@breeding.out_option
@breeding.search_options(DEFAULT_MINUTES)
@click.option(
    "--method",
    help="islands (the default), perry1, perry2, perry1-annealed, perry2-annealed, or microgp-a, -b or -c.",
)
@click.option(
    "--templates/--no-templates",
    default=None,
    help="Start from the shipped designs, or from random code. Default: templates, except on nano.",
)
@click.option("--assimilate", type=WARRIORS, multiple=True, help="A folder of warriors to breed from.")
@click.option(
    "--held-out", type=WARRIORS, multiple=True, help="A folder to score against but never train on."
)
@click.option("--resume", is_flag=True, help="Continue the run in --out, for the time or generations given.")
def command(
    out: Path,
    minutes: float | None,
    generations: int | None,
    threads: int | None,
    resume: bool,
    **settings: Any,
) -> None:
    """Breed a warrior. Writes best.red, report.html and checkpoint.json."""

    breeding.check_output_folder(out, resume, CHECKPOINT, [BEST, REPORT])
    try:
        state = _resumed(out / CHECKPOINT, settings) if resume else _fresh(**settings)
        with breeding.locked_folder(out):
            mars.warm_up()
            output = RunFolder(out, state)
            minutes = minutes or (None if generations else DEFAULT_MINUTES)
            ending = watch(Run(state, threads), minutes, generations, output.save_if_due)
            output.save()
    except (SetupError, CheckpointError, OSError) as error:
        raise click.ClickException(mars.printable(str(error))) from None
    for label, value in figures(state).items():
        click.echo(f"{label:27}{value}")
    click.echo(f"{ending}. The champion is {out / BEST}, and the report {out / REPORT}")


def _fresh(
    key: str | None,
    opponents: tuple[Path, ...],
    seed: int | None,
    method: str | None,
    templates: bool | None,
    assimilate: tuple[Path, ...],
    held_out: tuple[Path, ...],
) -> RunState:
    if key is None:
        raise click.UsageError("Missing option '--rules'.")
    rules = mars.Rules.named(key)
    return new_state(
        key,
        rules,
        breeding.read_opponents(opponents, key),
        seed_or_random(seed),
        (method or "islands").lower(),
        templates,
        breeding.read_genomes(assimilate, rules),
        breeding.read_genomes(held_out, rules),
        fights_own_champions=not opponents,
    )


def _resumed(checkpoint: Path, settings: dict[str, Any]) -> RunState:
    """The command may repeat the run's settings, but not change them."""
    state = load_checkpoint(checkpoint)
    given = {name: value for name, value in settings.items() if value not in (None, ())}
    asked = _fresh(**{**settings, "key": state.key, "method": state.preset, **given})
    agrees = {
        "key": asked.key == state.key,
        "opponents": set(asked.opponents) - set(state.held_out) == set(state.opponents),
        "seed": asked.seed == state.seed,
        "method": asked.preset == state.preset,
        "templates": bool(asked.templates) == bool(state.templates),
        "assimilate": asked.assimilated == state.assimilated,
        "held_out": asked.held_out == state.held_out,
    }
    for name in given:
        if not agrees[name]:
            option = "rules" if name == "key" else name.replace("_", "-")
            raise click.UsageError(f"--{option} differs from the run being resumed. Leave it out")
    return state
