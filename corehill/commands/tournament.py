"""`corehill tournament`: Rank a folder of warriors without a server."""

import io
import sys
from collections.abc import Sequence
from pathlib import Path

import click

import mars
from corehill.rules_option import RulesRequest, rules_options
from corehill.tournaments import display
from corehill.tournaments.files import check_outputs, plain_errors, read_limited, write
from corehill.tournaments.grading import Grading
from hill.rules import seeds
from hill.tournaments.files import bundle as bundles
from hill.tournaments.files import report, sheets
from hill.tournaments.files.download import read_download
from hill.tournaments.files.submissions import read_submissions, submissions_of
from hill.tournaments.judging import judge
from hill.tournaments.model import (
    Entry,
    Format,
    Marking,
    RuleSet,
    Setup,
    Threshold,
    Tournament,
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


@command.command(context_settings={"show_default": True})
@click.argument("folder", type=INPUT)
@rules_options(
    rounds="the file's or hill's; else all in small cores, or 250", default="94nop. May be repeated"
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
@click.option("--roster", type=INPUT_FILE, help="The class list, as CSV or .xlsx, for --grades.")
@click.option("--mapping", type=INPUT_FILE, help="Says whose the files are that the roster cannot place.")
@click.option(
    "--gradebook",
    type=OUTPUT,
    help="Write the roster here with its marks, if it is from Moodle or Canvas.  [default: beside --grades]",
)
@click.option("--assignment", metavar="TITLE", help="The column of Canvas's gradebook that gets the marks.")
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
    folder: Path, rules_request: RulesRequest, seed: str, format_: Format,
    heat_size: int, heats: int, csv: Path, html: Path | None, class_html: Path | None, bundle: Path | None,
    grades: Path | None, roster: Path | None, mapping: Path | None, gradebook: Path | None,
    assignment: str | None, rank_marks: tuple[float, float],
    thresholds: tuple[tuple[Path, float, float], ...], starters: tuple[Path, ...], known: tuple[Path, ...],
    title: str | None, threads: int | None,
) -> None:  # fmt: skip
    """Rank the warriors in FOLDER, which may be a zip from a course system."""
    html = html or csv.with_suffix(".html")
    title = title or folder.resolve().name.removesuffix(".zip")
    if roster and not grades:
        raise click.UsageError("--roster is for the grades file. Add --grades FILE")
    if (mapping or gradebook or assignment) and not roster:
        raise click.UsageError("--mapping, --gradebook and --assignment need --roster FILE")
    with plain_errors():
        inputs = [folder, roster, mapping, *starters, *known, *(path for path, _, _ in thresholds)]
        outputs = [csv, html, class_html, bundle, grades]
        check_outputs(outputs, inputs)
        grading = Grading(grades, roster, mapping, gradebook, assignment)
        check_outputs([grading.gradebook_path], [*inputs, *outputs])
        marking = Marking(*rank_marks, tuple(Threshold(path.stem, *rest) for path, *rest in thresholds))
        rule_sets = tuple(map(RuleSet.of, rules_request.choose_several()))
        setup = Setup(rule_sets, format_, heat_size, heats, marking)
        display.print_rules(setup)
        opponents = _opponents([path for path, _, _ in thresholds], setup)
        given, published = _library(starters, setup), _library(known, setup)
        submissions = submissions_of(grading.hand_ins(read_download(folder), setup), setup)
        if not submissions:
            raise click.ClickException(f"{folder} holds no warriors. Their files should end in .red")
        broken, warned = display.print_problems(submissions)
        entries = tuple(each.entry for each in submissions if each.entry.warriors)
        tournament = Tournament(setup, seed, entries, opponents)

        results = display.play_with_progress(tournament, threads)
        outcome = judge(tournament, results)
        display.print_ranking(outcome)
        files = {each.entry.entrant: ", ".join(each.files) for each in submissions}
        write(csv, sheets.ranking_csv(outcome, files))
        if bundle:
            write(bundle, bundles.export(tournament, results, outcome))
        if class_html:
            write(class_html, report.render(title, tournament, results, outcome, None))
        suspects = find_copies_among(entries, [*published, *opponents], given)
        private = report.Private(files, broken, suspects, warned)
        write(html, report.render(title, tournament, results, outcome, private))
        grading.write_grades(tournament, outcome, submissions)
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
    with plain_errors():
        check_outputs([csv, matches], [bundle])
        stored = bundles.read(read_limited(bundle, bundles.MAX_BUNDLE_BYTES))
        if commitment and commitment.strip().lower() != stored.commitment:
            raise click.ClickException("this bundle's seed is not the one whose hash was published")
        tournament = stored.tournament()
        display.print_rules(tournament.setup)
        results = display.play_with_progress(tournament, threads)
        outcome = judge(tournament, results)
        display.print_ranking(outcome)
        if csv:
            write(csv, sheets.ranking_csv(outcome))
        if matches:
            write(matches, sheets.stream_matches_csv(tournament, results, outcome))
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
