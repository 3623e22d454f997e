"""What `corehill tournament` shows in a terminal. Start at play_with_progress()."""

from collections.abc import Sequence

import click
from rich import box
from rich.console import Console
from rich.markup import escape
from rich.progress import MofNCompleteColumn, Progress, TaskID
from rich.table import Column, Table
from rich.text import Text

import mars
from hill.rules.chosen_rules import ChosenRules
from hill.rules.fighting import Tallies
from hill.tournaments.files.submissions import Submission
from hill.tournaments.judging import Outcome
from hill.tournaments.local import play
from hill.tournaments.model import Setup, Tournament
from hill.tournaments.stages import Stage

ROWS_SHOWN = 20
SILENT_STEPS = 10  # a log file gets a line for each tenth of a stage


def print_rules(setup: Setup) -> None:
    for each in setup.rule_sets:
        permute = each.permute and setup.format != "melee"
        click.echo(ChosenRules(each.name, each.rules, each.rounds, permute, each.formula).summary())


def print_problems(submissions: Sequence[Submission]) -> tuple[list[tuple[str, str]], list[tuple[str, str]]]:
    """Print and return the files with their errors, and the files with their warnings."""
    broken = [(", ".join(each.files), "\n".join(each.errors)) for each in submissions if each.errors]
    warned = [(", ".join(each.files), "\n".join(each.warnings)) for each in submissions if each.warnings]
    for problems, what in ((broken, "does not assemble"), (warned, "has code that does not fight")):
        for file, text in problems:
            print_list(f"{file} {what}", text.split("\n"))
    return broken, warned


def print_list(heading: str, lines: Sequence[str]) -> None:
    if lines:
        click.echo(mars.printable("\n  ".join([f"{heading}:", *lines])))


def play_with_progress(tournament: Tournament, threads: int | None) -> dict[str, Tallies]:
    console = Console(stderr=True)
    with console.status("Loading the simulator (the first run compiles it)"):
        mars.warm_up()
    tasks: dict[str, TaskID] = {}
    logged: dict[str, int] = {}
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, disable=not console.is_terminal) as bars:

        def show(stage: Stage, done: int) -> None:
            if stage.key not in tasks:
                tasks[stage.key] = bars.add_task(escape(mars.printable(stage.key)), total=len(stage))
            bars.update(tasks[stage.key], completed=done)
            step = done * SILENT_STEPS // len(stage)
            if not console.is_terminal and step > logged.get(stage.key, 0):
                logged[stage.key] = step
                console.out(f"{mars.printable(stage.key)}: {done:,} of {len(stage):,} matches")

        return play(tournament, threads, show)


def print_ranking(outcome: Outcome) -> None:
    ranges = any(row.best_rank < row.worst_rank for row in outcome.ranking)
    table = Table(
        Column("#", justify="right"),
        Column("Entrant", overflow="fold"),
        Column("Warrior", overflow="fold"),
        Column("Score", justify="right"),
        *([Column("Could be", justify="right")] if ranges else []),
        box=box.SIMPLE_HEAD,
    )
    for row in outcome.ranking[:ROWS_SHOWN]:
        cells = [str(row.rank), row.entrant, row.name, f"{row.score:.1f}"]
        if row.best_rank < row.worst_rank:
            cells.append(f"{row.best_rank}-{row.worst_rank}")
        table.add_row(*(Text(mars.printable(cell)) for cell in cells))
    if len(outcome.ranking) > ROWS_SHOWN:
        table.caption = f"and {len(outcome.ranking) - ROWS_SHOWN:,} more"
    Console().print(table)
