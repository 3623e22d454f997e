"""`corehill evolve`: Breed a warrior."""

from pathlib import Path
from typing import Any

import click

import mars
from corehill import breeding
from corehill.rules_option import RulesRequest, rules_options
from evolver.genome import Genome
from evolver.genome.chance import seed_or_random
from evolver.reports.family_files import FAMILIES, has_foreign_families
from evolver.reports.run_folder import BEST, CHECKPOINT, REPORT, RunFolder
from evolver.reports.run_report import figures
from evolver.reports.terminal import family_lines, watch
from evolver.search.run import Run
from evolver.search.setup import SetupError, new_state
from evolver.search.state import CheckpointError, RunState, load_checkpoint
from hill.rules.chosen_rules import ChosenRules

DEFAULT_MINUTES = 10
LISTED_FAMILIES = 8


@click.command()
@rules_options(rounds=None, default="those of the run being resumed")
@breeding.out_option
@breeding.search_options(DEFAULT_MINUTES)
@click.option(
    "--method",
    help="islands (the default), polish, perry1, perry2, perry1-annealed, perry2-annealed, "
    "or microgp-a, -b or -c.",
)
@click.option(
    "--templates/--no-templates",
    default=None,
    help="Start from the shipped designs, or from random code. Default: templates, except on nano.",
)
@breeding.warriors_option("--assimilate", "To breed from.")
@breeding.warriors_option("--held-out", "To score against but never train on.")
@click.option("--resume", is_flag=True, help="Continue the run in --out, for the time or generations given.")
def command(
    out: Path,
    minutes: float | None,
    generations: int | None,
    threads: int | None,
    resume: bool,
    rules_request: RulesRequest,
    **settings: Any,
) -> None:
    """Breed a warrior. Writes best.red, families/, report.html and checkpoint.json."""

    try:
        if has_foreign_families(out):
            raise click.UsageError(
                f"{out / FAMILIES} was not written by a run. Move it, or choose another --out"
            )
        breeding.check_output_folder(out, resume, CHECKPOINT, [BEST, REPORT, FAMILIES])
        if resume:
            state = load_checkpoint(out / CHECKPOINT)
            chosen = breeding.resumed_rules(rules_request, state.key, state.rules, state.formula)
            _refuse_changes(state, chosen, settings)
        elif rules_request.is_given:
            chosen = breeding.for_duels(breeding.usable_rules(rules_request.choose()), rules_request)
            state = _fresh(chosen, **settings)
        else:
            raise click.UsageError("Missing option '--rules'.")
        click.echo(breeding.describe(chosen))
        with breeding.locked_folder(out):
            mars.warm_up()
            output = RunFolder(out, state)
            minutes = minutes or (None if generations else DEFAULT_MINUTES)
            try:
                ending = watch(Run(state, threads), minutes, generations, output.save_if_due)
            finally:  # also after a second Ctrl-C, or resuming would bring back an older champion
                output.save()
    except (SetupError, CheckpointError, OSError) as error:
        raise click.ClickException(mars.printable(str(error))) from None
    for label, value in figures(state).items():
        click.echo(f"{label:27}{value}")
    click.echo(f"The best of each family is in {out / FAMILIES}:")
    for line in family_lines(state, LISTED_FAMILIES):
        click.echo(f"  {line}")
    for path in output.skipped:
        click.echo(f"{path} is not as the run wrote it, and was left alone.", err=True)
    click.echo(f"{ending}. The champion is {out / BEST}, and the report {out / REPORT}")


def _fresh(
    chosen: ChosenRules,
    opponents: tuple[str, ...],
    seed: int | None,
    method: str | None,
    templates: bool | None,
    assimilate: tuple[str, ...],
    held_out: tuple[str, ...],
    usual_opponents: list[Genome] | None = None,
) -> RunState:
    return new_state(
        breeding.hill_key(chosen),
        chosen.rules,
        breeding.read_genomes(opponents, chosen)
        or usual_opponents
        or list(map(Genome.of, breeding.required_starters(chosen))),
        seed_or_random(seed),
        (method or "islands").lower(),
        templates,
        breeding.read_genomes(assimilate, chosen),
        breeding.read_genomes(held_out, chosen),
        fights_own_champions=not opponents,
        formula=chosen.formula,
    )


def _refuse_changes(state: RunState, chosen: ChosenRules, settings: dict[str, Any]) -> None:
    """The command may repeat the run's settings, but not change them."""
    given = {name: value for name, value in settings.items() if value not in (None, ())}
    asked = _fresh(chosen, **{**settings, "method": state.preset, **given}, usual_opponents=state.opponents)
    agrees = {
        "opponents": set(asked.opponents) - set(state.held_out) == set(state.opponents),
        "seed": asked.seed == state.seed,
        "method": asked.preset == state.preset,
        "templates": bool(asked.templates) == bool(state.templates),
        "assimilate": asked.assimilated == state.assimilated,
        "held_out": asked.held_out == state.held_out,
    }
    for name in given:
        if not agrees[name]:
            option = name.replace("_", "-")
            raise click.UsageError(f"--{option} differs from the run being resumed. Leave it out")
