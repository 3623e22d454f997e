"""A match between warrior files, as `corehill explain` and `trace` examine it. Start at read_matchup()."""

import shlex
from collections.abc import Sequence
from pathlib import Path

import click

import mars
from corehill.rules_option import RulesRequest
from corehill.warrior_files import assemble_source, read_source
from hill.rules.assembling import stored_name
from hill.rules.chosen_rules import ChosenRules
from hill.rules.matchups import SHOWN_CHARACTERS, Fighter, Matchup, pmars_options, rules_for
from mars.assembler.source import split_lines

position_option = click.option(
    "--position",
    type=int,
    metavar="N",
    help="pMARS's -F, which seeds the placements. Default: half the core.",
)
threads_option = click.option("--threads", type=click.IntRange(1, 1024), help="Default: all cores.")


def read_matchup(files: Sequence[Path], request: RulesRequest, position: int | None) -> Matchup:
    """The first file's `;redcode` line picks the rules, unless the request does. All names differ."""
    sources = [read_source(file) for file in files]
    chosen = rules_for(request.choose(sources[0]), len(files))
    chosen.rules.check_room(len(files))
    chosen.points(len(files))
    warriors = [
        assemble_source(source, file, chosen, len(files)) for source, file in zip(sources, files, strict=True)
    ]
    names = [stored_name(each.name, SHOWN_CHARACTERS) for each in warriors]
    fighters = [
        Fighter(warrior, split_lines(mars.decode(source))).renamed(
            f"{name} #{number}" if names.count(name) > 1 else name, warrior.author
        )
        for number, (name, warrior, source) in enumerate(zip(names, warriors, sources, strict=True), 1)
    ]
    return Matchup(fighters, chosen, first_position(position, chosen.rules))


def first_position(position: int | None, rules: mars.Rules) -> int:
    """The default is the same on every run, so that runs and commands can be compared."""
    return mars.varying_position(
        max(rules.core_size // 2, rules.min_distance) if position is None else position, rules
    )


def pmars_command(chosen: ChosenRules, position: int | str, files: Sequence[str | Path]) -> str:
    """The command line with which pMARS plays a match."""
    return f"pmars {pmars_options(chosen, position)} {shlex.join(map(str, files))}"
