"""`corehill bench`: Score a warrior against a folder of opponents, or compare two versions of it."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import click

import mars
from corehill.analysis.bench_report import BenchReport
from corehill.analysis.local_match import first_position, position_option, threads_option
from corehill.progress import progress_bar
from corehill.rules_option import RulesRequest, plain_refusals, rules_options
from corehill.warrior_files import (
    WARRIOR_FILE,
    assemble_source,
    is_url,
    read_opponents,
    read_source,
    show,
    warn,
)
from hill.rules.chosen_rules import ChosenRules
from mars.analysis.benchmarks import DEFAULT_MATCHES

FORMATS = {"table": BenchReport.as_table, "csv": BenchReport.as_csv, "json": BenchReport.as_json}
MAX_MATCHES = 4096


class Opponent(NamedTuple):
    file: str
    group: str | None
    warrior: mars.Warrior


@click.command()
@click.argument("file", type=WARRIOR_FILE)
@click.argument("folder")
@click.option(
    "--baseline", type=WARRIOR_FILE, metavar="OLD", help="Compare with this, on the same placements."
)
@click.option(
    "--max-matches",
    type=click.IntRange(1, MAX_MATCHES),
    help=f"Against each opponent, while the comparison is unclear. Default: {DEFAULT_MATCHES}.",
)
@click.option(
    "--format", "format_", type=click.Choice(list(FORMATS)), default="table", help="Default: table."
)
@position_option
@threads_option
@rules_options()
def command(
    file: Path, folder: str, baseline: Path | None, max_matches: int | None, format_: str,
    position: int | None, threads: int | None, rules_request: RulesRequest,
) -> None:  # fmt: skip
    """Score the warrior in FILE against each one in FOLDER: a folder, a zip or a hill's URL."""
    if max_matches and not baseline:
        raise click.UsageError("--max-matches is for a comparison. Add --baseline OLD")
    source = read_source(file)
    chosen = rules_request.choose(source)
    warrior = assemble_source(source, file, chosen)
    old = assemble_source(read_source(baseline), baseline, chosen) if baseline else None
    opponents = _opponents(folder, chosen, [file, baseline or file])
    with plain_refusals():
        report = play(warrior, opponents, chosen, position, threads, old, max_matches or DEFAULT_MATCHES)
    if format_ == "csv":
        warn(chosen.summary())
        click.echo(report.as_csv().encode(errors="replace"), nl=False)  # as bytes, to keep its line ends
    else:
        show(FORMATS[format_](report))


def play(
    warrior: mars.Warrior, opponents: Sequence[Opponent], chosen: ChosenRules, position: int | None = None,
    threads: int | None = None, baseline: mars.Warrior | None = None, max_matches: int = DEFAULT_MATCHES,
) -> BenchReport:  # fmt: skip
    files, groups, warriors = zip(*opponents, strict=True)
    for each in opponents if warrior.pin is not None else ():
        if each.warrior.pin == warrior.pin:
            warn(f"{each.file} has the same PIN. They share no P-space here, as on a hill, but do in pMARS.")
    rounds = len(opponents) * chosen.rounds * (2 if baseline else 1)
    with progress_bar() as bar:
        task = bar.add_task("Fighting", total=rounds)

        def show_progress(done: int) -> None:
            matches = 1 << (max(done - 1, 0) // rounds).bit_length()  # a comparison doubles them
            bar.update(task, completed=done, total=rounds * min(matches, max_matches))

        result = mars.benchmark(
            warrior, warriors, chosen.rules, chosen.rounds, first_position(position, chosen.rules),
            chosen.permute, threads, formula=chosen.formula, groups=groups, baseline=baseline,
            max_matches=max_matches, progress=show_progress,
        )  # fmt: skip
    return BenchReport(warrior.name, chosen, result, files)


def _opponents(place: str, chosen: ChosenRules, own_files: Sequence[Path]) -> list[Opponent]:
    """The warriors there, except the files that are being scored. A group is a subfolder."""
    found = read_opponents(place, chosen)
    if is_url(place):
        return [Opponent(url, None, warrior) for url, warrior in found]
    if Path(place).is_dir():
        own = _paths_within(Path(place).resolve(), own_files)
        found, wrapper = [(path, warrior) for path, warrior in found if path not in own], ""
    else:
        wrapper = _wrapping_folder([path for path, _ in found])
    if not found:
        raise click.ClickException(mars.printable(f"{place} holds no other warrior for these rules"))
    return [
        Opponent(path, path.removeprefix(wrapper).rpartition("/")[0] or None, each) for path, each in found
    ]


def _paths_within(folder: Path, files: Sequence[Path]) -> set[str]:
    """A link counts both where it stands and where it leads."""
    places = [place for file in files for place in (file.resolve(), file.parent.resolve() / file.name)]
    return {place.relative_to(folder).as_posix() for place in places if place.is_relative_to(folder)}


def _wrapping_folder(paths: Sequence[str]) -> str:
    """The folder that was zipped, if the zip holds it rather than its contents. It is no group."""
    first = paths[0].partition("/")[0] + "/"
    return first if all(path.startswith(first) for path in paths) else ""
