"""`corehill trace`: Print a round turn by turn, with labels and source lines."""

from itertools import islice
from pathlib import Path

import click

from corehill.analysis.local_match import position_option, read_matchup
from corehill.analysis.trace_filter import TraceFilter, read_cycles
from corehill.analysis.trace_text import trace_lines
from corehill.rules_option import RulesRequest, plain_refusals, rules_options
from corehill.warrior_files import WARRIOR_FILE, show
from mars.trace import trace_round

LINES_AT_ONCE = 1000


@click.command()
@click.argument("files", metavar="FILE...", type=WARRIOR_FILE, nargs=-1, required=True)
@click.option("--round", "number", type=click.IntRange(1), default=1, metavar="N", help="Default: 1.")
@click.option(
    "--warrior",
    "warriors",
    type=click.IntRange(1),
    multiple=True,
    metavar="N",
    help="Only the Nth file's turns.",
)
@click.option(
    "--cycle", "cycles", multiple=True, metavar="N..M", help="Only these cycles. Either end may be left out."
)
@click.option(
    "--address",
    "addresses",
    multiple=True,
    metavar="N..M|LABEL",
    help="Only turns that execute or change these cells.",
)
@click.option("--last", type=click.IntRange(1), metavar="N", help="Only the last N of those turns.")
@click.option("--no-break", is_flag=True, help="Ignore ;break. Otherwise the trace starts at the first.")
@position_option
@rules_options()
def command(
    files: tuple[Path, ...], number: int, warriors: tuple[int, ...], cycles: tuple[str, ...],
    addresses: tuple[str, ...], last: int | None, no_break: bool, position: int | None,
    rules_request: RulesRequest,
) -> None:  # fmt: skip
    """Print one round of a warrior alone, a duel or a melee. A filter may be repeated."""
    if max(warriors, default=1) > len(files):
        raise click.UsageError(f"--warrior counts the files from 1 to {len(files)}")
    indexes = [each - 1 for each in warriors]
    wanted = TraceFilter(indexes, list(map(read_cycles, cycles)), addresses, last, not no_break)
    with plain_refusals():
        match = read_matchup(files, rules_request, position)
        chosen = match.chosen
        if number > chosen.rounds:
            raise click.UsageError(f"the match has {chosen.rounds:,} rounds. Give --rounds for a longer one")
        trace = trace_round(match.warriors, chosen.rules, number - 1, match.position, chosen.permute)
    lines = trace_lines(match, trace, number, wanted)
    while part := list(islice(lines, LINES_AT_ONCE)):
        show("\n".join(part))
