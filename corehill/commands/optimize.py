"""`corehill optimize`: Tune the marked constants of a warrior."""

from pathlib import Path
from typing import BinaryIO

import click

import mars
from corehill.breeding import RULES, read_opponents, search_options
from evolver.genome.chance import seed_or_random
from evolver.genome.templates import TuningError
from evolver.reports.terminal import watch
from evolver.search.optimize import tuned_warrior, tuning_state
from evolver.search.run import Run

DEFAULT_MINUTES = 2


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--rules", "key", type=RULES, default="94nop", show_default=True, help="The hill to tune for.")
@click.option(
    "--out",
    type=click.File("wb", atomic=True, lazy=True),
    default="-",
    help="The file for the tuned warrior. Default: standard output.",
)
@search_options(DEFAULT_MINUTES)
def command(
    file: Path,
    key: str,
    out: BinaryIO,
    opponents: tuple[Path, ...],
    minutes: float | None,
    generations: int | None,
    seed: int | None,
    threads: int | None,
) -> None:
    """Tune the constants that FILE marks, as in `step equ 3044 ; tune 8..7992 by 8`."""
    if not Path(out.name).parent.is_dir():
        raise click.UsageError(f"--out: there is no folder {Path(out.name).parent}")
    with file.open("rb") as stream:
        data = stream.read(mars.MAX_SOURCE_BYTES + 1)
    rules = mars.Rules.named(key)
    try:
        mars.assemble(data, rules)
        state = tuning_state(mars.decode(data), rules, read_opponents(opponents, key), seed_or_random(seed))
    except (mars.AssemblyError, TuningError) as error:
        raise click.ClickException(mars.printable(f"{file}: {error}")) from None
    mars.warm_up()
    run = Run(state, threads)
    watch(run, minutes or (None if generations else DEFAULT_MINUTES), generations)
    tuned = tuned_warrior(run)
    out.write(tuned.source.encode())
    for name, (old, new) in tuned.changes.items():
        click.echo(f"{name}: {old} -> {new}", err=True)
    if tuned.changes:
        click.echo(f"Score {tuned.score_before:.1f} -> {tuned.score_after:.1f}, measured afresh", err=True)
    else:
        click.echo(f"Nothing beat the constants as written, which score {tuned.score_before:.1f}", err=True)
