"""`corehill optimize`: Tune the marked constants of a warrior."""

from collections.abc import Sequence
from pathlib import Path, PurePath
from typing import BinaryIO

import click

import mars
from corehill import breeding
from corehill.rules_option import RulesRequest, rules_options
from corehill.warrior_files import WARRIOR_FILE, assemble_source, read_opponents, read_source
from evolver.genome import Genome
from evolver.genome.chance import seed_or_random
from evolver.genome.marks import TuningError
from evolver.genome.templates import Template
from evolver.reports.terminal import watch
from evolver.reports.tuning_report import tuning_lines
from evolver.search.optimize import AS_WRITTEN, tuned_warrior, tuning_state
from evolver.search.run import Run
from evolver.search.setup import SetupError
from evolver.search.weights import MAX_WEIGHT, Opponent, counts, weighted
from hill.rules.chosen_rules import ChosenRules

DEFAULT_MINUTES = 2


def _weights(_context: click.Context, _option: click.Parameter, texts: Sequence[str]) -> dict[str, int]:
    weights = {}
    for text in texts:
        group, _, number = text.rpartition("=")
        if not group or number.strip() not in map(str, range(MAX_WEIGHT + 1)):
            raise click.BadParameter(f"write {text!r} as GROUP=N, with a whole number from 0 to {MAX_WEIGHT}")
        if _group_name(group) in weights:
            raise click.BadParameter(f"{group!r} has two weights")
        weights[_group_name(group)] = int(number)
    return weights


@click.command()
@click.argument("file", type=WARRIOR_FILE)
@rules_options(rounds=None)
@click.option(
    "--out",
    type=click.File("wb", atomic=True, lazy=True),
    default="-",
    help="The file for the tuned warrior. Default: standard output.",
)
@breeding.search_options(DEFAULT_MINUTES)
@click.option(
    "--weight",
    "weights",
    multiple=True,
    callback=_weights,
    metavar="GROUP=N",
    help="Count each opponent in a subfolder, a style or one --opponents N times; may be repeated.",
)
@click.option("--best", type=click.IntRange(1, 20), default=5, show_default=True, help="How many to list.")
def command(
    file: Path,
    rules_request: RulesRequest,
    out: BinaryIO,
    opponents: tuple[str, ...],
    weights: dict[str, int],
    best: int,
    minutes: float | None,
    generations: int | None,
    seed: int | None,
    threads: int | None,
) -> None:
    """Tune the constants that FILE marks, as in `step equ 3048 ; tune 8..7992 by 8`."""
    if not Path(out.name).parent.is_dir():
        raise click.UsageError(f"--out: there is no folder {Path(out.name).parent}")
    data = read_source(file)
    chosen = breeding.for_duels(breeding.usable_rules(rules_request.choose(data)), rules_request)
    _tell(breeding.describe(chosen))
    assemble_source(data, file, chosen)
    try:
        source, rivals = mars.decode(data), _grouped(opponents, chosen, by_style=bool(weights))
        state = tuning_state(
            source, chosen.rules, weighted(rivals, weights), seed_or_random(seed), chosen.formula
        )
    except (mars.AssemblyError, TuningError) as error:
        raise click.ClickException(mars.printable(f"{file}: {error}")) from None
    except SetupError as error:
        raise click.UsageError(mars.printable(f"--weight: {error}")) from None
    _tell_shares(rivals, weights)
    mars.warm_up()
    run, original = Run(state, threads), Template(AS_WRITTEN, source, chosen.rules)
    watch(run, minutes or (None if generations else DEFAULT_MINUTES), generations)
    tuned = tuned_warrior(run, original, best)
    out.write(tuned.source.encode())
    for line in tuning_lines(tuned, original.constants):
        _tell(line)


def _grouped(places: Sequence[str], chosen: ChosenRules, by_style: bool) -> list[Opponent]:
    """Each opponent is in the groups of its `--opponents`, its subfolders and its style."""
    found = [
        (warrior, _folders(place, path))
        for place in places
        for path, warrior in read_opponents(place, chosen)
    ] or [(warrior, set()) for warrior in breeding.required_starters(chosen)]
    # A folder that is named after a style says better what belongs to it.
    folders = {name for _, names in found for name in names}
    opponents = []
    for warrior, names in found:
        styles = {mars.style_of(warrior, chosen.rules)} - folders if by_style else set()
        opponents.append(Opponent(Genome.of(warrior), frozenset(names | styles)))
    return opponents


def _folders(place: str, path: str) -> set[str]:
    subfolders = () if "://" in place else PurePath(path).parts[:-1]
    return {_group_name(name) for name in (place, PurePath(place).name or place, *subfolders)}


def _group_name(text: str) -> str:
    return text.strip().rstrip("/\\").casefold()


def _tell_shares(opponents: Sequence[Opponent], weights: dict[str, int]) -> None:
    times = counts(opponents, weights)
    for group, weight in weights.items():
        own = [count for opponent, count in zip(opponents, times, strict=True) if group in opponent.groups]
        share = sum(own) / sum(times)
        _tell(f"{group}: {len(own)} of {len(times)} opponents, weight {weight}, {share:.0%} of the score")


def _tell(text: str) -> None:
    """Standard output is for the warrior."""
    click.echo(mars.printable(text), err=True)
