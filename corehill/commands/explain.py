"""`corehill explain`: Show where, when and to what a warrior loses."""

import shlex
from pathlib import Path

import click

import mars
from corehill.analysis.explanation_text import example_round, explanation_text
from corehill.analysis.local_match import pmars_command, position_option, read_matchup, threads_option
from corehill.progress import progress_bar
from corehill.rules_option import RulesRequest, plain_refusals, rules_options
from corehill.warrior_files import WARRIOR_FILE, show

LAST_TURNS = 40


@click.command()
@click.argument("file", type=WARRIOR_FILE)
@click.argument("opponents", metavar="OPPONENT...", type=WARRIOR_FILE, nargs=-1, required=True)
@click.option("--all", "every_loss", is_flag=True, help="Examine and list every lost round.")
@position_option
@threads_option
@rules_options()
def command(
    file: Path, opponents: tuple[Path, ...], every_loss: bool, position: int | None, threads: int | None,
    rules_request: RulesRequest,
) -> None:  # fmt: skip
    """Play a match, and explain the rounds that the warrior in FILE loses. More opponents make a melee."""
    files = [file, *opponents]
    with plain_refusals(), progress_bar() as bar:
        match = read_matchup(files, rules_request, position)
        chosen = match.chosen
        task = bar.add_task("Fighting", total=chosen.rounds)
        why = mars.explain(
            match.warriors, chosen.rules, chosen.rounds, match.position, chosen.permute, threads,
            sample=chosen.rounds if every_loss else None,
            progress=lambda done: bar.update(task, completed=done),
        )  # fmt: skip
    trace = ["corehill", "trace", *map(str, files), *rules_request.arguments()]
    trace += [] if position is None else ["--position", str(position)]
    trace += ["--round", str(example_round(match, why)), "--last", str(LAST_TURNS)]
    show(explanation_text(match, why, every_loss))
    show(f"\nTo see a round end: {shlex.join(trace)}")
    show(f"The match is: {pmars_command(chosen, why.position, files)}")
