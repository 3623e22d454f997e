"""`corehill tournament`: Rank a folder of warriors without a server."""

import io
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

import click

import mars
from corehill import tournament_display
from hill.rules import seeds
from hill.tournaments.files import bundle as bundles
from hill.tournaments.files import report, sheets
from hill.tournaments.files.owners import find_owners, grade_lines
from hill.tournaments.files.roster import MAX_ROSTER_BYTES, read_roster
from hill.tournaments.files.submissions import Submission, read_submissions, unread_files
from hill.tournaments.judging import judge
from hill.tournaments.model import (
    Entry,
    Format,
    Marking,
    RuleSet,
    Setup,
    Threshold,
    Tournament,
    TournamentError,
)
from hill.tournaments.plagiarism.copies import find_copies_among

INPUT = click.Path(exists=True, path_type=Path)
INPUT_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT = click.Path(dir_okay=False, writable=True, path_type=Path)
threads_option = click.option("--threads", type=click.IntRange(1, 1024), help="Cores to use.  [default: all]")


@click.group("tournament")
def command() -> None:
    """Run a class tournament from a folder of warriors."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a redirected Windows console cannot print every name


def _rounds(_context: click.Context, _option: click.Parameter, text: str | None) -> int | str | None:
    if text is None or text == "all":
        return text
    try:
        return int(text)
    except ValueError:
        raise click.BadParameter(f"{text!r} is neither a number nor 'all'") from None


@command.command(context_settings={"show_default": True})
@click.argument("folder", type=INPUT)
@click.option(
    "--rules", multiple=True, default=["94nop"], metavar="NAME", help="Repeat for several rule sets."
)
@click.option(
    "--rounds",
    callback=_rounds,
    metavar="N|all",
    help="In a match.  [default: all placements in small cores, else 250]",
)
@click.option("--seed", default="1", help="Any text. The same seed gives the same result.")
@click.option(
    "--format", "format_", type=click.Choice(["round-robin", "melee", "knockout"]), default="round-robin"
)
@click.option("--heat-size", type=int, default=6, help="Warriors in a melee's core.")
@click.option("--heats", type=int, default=20, help="The least that each entrant plays in a melee.")
@click.option("--csv", type=OUTPUT, default="ranking.csv", help="Write the ranking here.")
@click.option("--html", type=OUTPUT, help="Write the teacher's report here.  [default: beside the CSV]")
@click.option("--class-html", type=OUTPUT, help="Write a report without code, errors or suspected copies.")
@click.option("--bundle", type=OUTPUT, help="Write a file from which the result can be reproduced.")
@click.option("--grades", type=OUTPUT, help="Write marks by student ID.")
@click.option("--roster", type=INPUT_FILE, help="The class list as CSV, for --grades.")
@click.option(
    "--rank-marks",
    type=(float, float),
    default=(100, 50),
    metavar="FIRST LAST",
    help="Marks for first and last place.",
)
@click.option(
    "--threshold",
    "thresholds",
    type=(INPUT_FILE, float, float),
    multiple=True,
    metavar="FILE SCORE MARKS",
    help="Add MARKS for reaching SCORE against the warrior in FILE.",
)
@click.option(
    "--starter", "starters", type=INPUT, multiple=True, help="Code handed out, which is no copying."
)
@click.option("--known", type=INPUT, multiple=True, help="Published warriors to look for copies of.")
@click.option("--title", help="The report's heading.  [default: the folder's name]")
@threads_option
def run(
    folder: Path, rules: tuple[str, ...], rounds: int | Literal["all"] | None, seed: str, format_: Format,
    heat_size: int, heats: int, csv: Path, html: Path | None, class_html: Path | None, bundle: Path | None,
    grades: Path | None, roster: Path | None, rank_marks: tuple[float, float],
    thresholds: tuple[tuple[Path, float, float], ...], starters: tuple[Path, ...], known: tuple[Path, ...],
    title: str | None, threads: int | None,
) -> None:  # fmt: skip
    """Rank the warriors in FOLDER, which may be a zip from a course system."""
    html = html or csv.with_suffix(".html")
    title = title or folder.resolve().name.removesuffix(".zip")
    if roster and not grades:
        raise click.UsageError("--roster is for the grades file. Add --grades FILE")
    with _plain_errors():
        inputs = [folder, roster, *starters, *known, *(path for path, _, _ in thresholds)]
        _check_outputs([csv, html, class_html, bundle, grades], inputs)
        marking = Marking(*rank_marks, tuple(Threshold(path.stem, *rest) for path, *rest in thresholds))
        rule_sets = tuple(RuleSet.named(name.strip(), rounds) for name in ",".join(rules).split(","))
        setup = Setup(rule_sets, format_, heat_size, heats, marking)
        students = read_roster(_read_limited(roster, MAX_ROSTER_BYTES)) if roster else []
        opponents = _opponents([path for path, _, _ in thresholds], setup)
        given, published = _library(starters, setup), _library(known, setup)
        submissions = read_submissions(folder, setup)
        broken = _list_broken(folder, submissions)
        owners = find_owners(submissions, students)
        entries = tuple(each.entry for each in submissions if each.entry.warriors)
        tournament = Tournament(setup, seed, entries, opponents)

        results = tournament_display.play_with_progress(tournament, threads)
        outcome = judge(tournament, results)
        tournament_display.print_ranking(outcome)
        files = {each.entry.entrant: ", ".join(each.files) for each in submissions}
        _write(csv, sheets.ranking_csv(outcome, files))
        if grades:
            _write(grades, sheets.grades_csv(tournament, outcome, grade_lines(students, owners, outcome)))
            for entrant in (entrant for entrant, found in owners.items() if roster and not found):
                click.echo(f"Not on the roster: {files[entrant]}", err=True)
        if bundle:
            _write(bundle, bundles.export(tournament, results, outcome))
        if class_html:
            _write(class_html, report.render(title, tournament, results, outcome, None))
        suspects = find_copies_among(entries, [*published, *opponents], given)
        _write(
            html, report.render(title, tournament, results, outcome, report.Private(files, broken, suspects))
        )
        click.echo(
            f"Ranked: {len(entries):,}. Broken: {len(broken):,}. Pairs with similar code: {len(suspects):,}."
        )


@command.command()
@click.argument("bundle", type=INPUT_FILE)
@click.option("--commitment", metavar="SHA256", help="Check the seed against the hash that was published.")
@click.option("--csv", type=OUTPUT, help="Write the ranking here.")
@click.option("--matches", type=OUTPUT, help="Write every match here, with its options for pMARS.")
@threads_option
def reproduce(
    bundle: Path, commitment: str | None, csv: Path | None, matches: Path | None, threads: int | None
) -> None:
    """Fight the tournament in BUNDLE again, and check that it ends as the bundle says."""
    with _plain_errors():
        _check_outputs([csv, matches], [bundle])
        stored = bundles.read(_read_limited(bundle, bundles.MAX_BUNDLE_BYTES))
        if commitment and commitment.strip().lower() != stored.commitment:
            raise click.ClickException("this bundle's seed is not the one whose hash was published")
        tournament = stored.tournament()
        results = tournament_display.play_with_progress(tournament, threads)
        outcome = judge(tournament, results)
        tournament_display.print_ranking(outcome)
        if csv:
            _write(csv, sheets.ranking_csv(outcome))
        if matches:
            _write(matches, sheets.matches_csv(tournament, results))
    if differences := stored.differences(results, outcome):
        raise click.ClickException(mars.printable("\n  ".join(["not reproduced:", *differences])))
    click.echo(
        f"Reproduced: every match, rank and mark is as stated.\nThe seed's SHA-256 is {stored.commitment}"
    )


@command.command("seed")
def new_seed() -> None:
    """Draw a secret seed, and give the hash to publish before the deadline."""
    seed = seeds.new_seed()
    click.echo(
        f"Keep secret until the deadline:  {seed}\nPublish now (its SHA-256):       {seeds.commitment(seed)}"
    )


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except (TournamentError, mars.RulesError, mars.FolderError) as error:
        raise click.ClickException(mars.printable(str(error))) from None
    except OSError as error:
        raise click.ClickException(f"cannot use {error.filename or 'a file'}: {error.strerror}") from None


def _check_outputs(outputs: Sequence[Path | None], inputs: Sequence[Path | None]) -> None:
    """Check that every output can be written, before any time is spent fighting."""
    taken = {path.resolve() for path in inputs if path}
    for path in filter(None, outputs):
        if path.resolve() in taken:
            raise click.UsageError(f"{path} is named twice, and would be overwritten")
        taken.add(path.resolve())
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists() and not os.access(path.parent, os.W_OK):
            raise click.ClickException(f"cannot write to {path.parent}")


def _read_limited(path: Path, limit: int) -> bytes:
    """Enough of a file for its reader to see whether it is over the limit."""
    with path.open("rb") as file:
        return file.read(limit + 1)


def _write(path: Path, content: bytes) -> None:
    path.write_bytes(content)
    click.echo(f"Wrote {click.format_filename(path)}")


def _list_broken(folder: Path, submissions: Sequence[Submission]) -> list[tuple[str, str]]:
    if not submissions:
        raise click.ClickException(f"{folder} holds no warriors. Their files should end in .red")
    broken = [(", ".join(each.files), "\n".join(each.errors)) for each in submissions if each.errors]
    for file, error in broken:
        click.echo(f"{file} does not assemble:\n  " + error.replace("\n", "\n  "))
    if unread := unread_files(folder, submissions):
        click.echo("Passed over, with neither a name in .red nor a ;redcode line:\n  " + "\n  ".join(unread))
    return broken


def _library(paths: Sequence[Path], setup: Setup) -> list[Entry]:
    """Warriors to compare with. An archive holds many for other rules, and those are passed over."""
    entries = []
    for path in paths:
        submissions = read_submissions(path, setup)
        if not any(each.entry.warriors for each in submissions):
            reason = f": {submissions[0].errors[0]}" if len(submissions) == 1 else ""
            raise click.ClickException(f"nothing in {path} assembles under these rules{reason}")
        entries += [each.entry for each in submissions]
    return entries


def _opponents(paths: Sequence[Path], setup: Setup) -> tuple[Entry, ...]:
    return tuple(Entry(path.stem, _library([path], setup)[0].warriors) for path in dict.fromkeys(paths))
