"""`corehill bench`: Score a warrior against a folder of opponents."""

from pathlib import Path

import click

import mars
from corehill.breeding import RULES, WARRIORS, read_entries
from corehill.progress import progress_bar
from corehill.results_table import results_table
from hill.errors import HillError
from hill.rules.directives import read_directives
from hill.rules.scoring import score_of
from hill.rules.terms import Terms
from mars.batch import Roster, fight_pairs
from mars.rules import NAMED_RULES

DEFAULT_RULES = "94nop"


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("folder", type=WARRIORS)
@click.option("--rules", "key", type=RULES, help=f"Default: the ;redcode-KEY line, or {DEFAULT_RULES}.")
@click.option("--rounds", type=click.IntRange(1), help="In each match. Default: as on that hill.")
@click.option("--position", type=int, help="pMARS's -F, which seeds the placements. Default: half the core.")
@click.option("--threads", type=click.IntRange(1, 1024), help="Default: all cores.")
def command(
    file: Path, folder: Path, key: str | None, rounds: int | None, position: int | None, threads: int | None
) -> None:
    """Score the warrior in FILE against each one in FOLDER, a folder or zip, as a hill would."""
    with file.open("rb") as stream:
        source = stream.read(mars.MAX_SOURCE_BYTES + 1)
    key = key or _rules_for(read_directives(mars.decode(source)).hill_key)
    try:
        terms = Terms.named(key, melee=False, **({"rounds": rounds} if rounds else {}))
        warrior = mars.assemble(source, terms.rules, rounds=terms.rounds)
        opponents = _opponents(folder, file, terms)
        position = terms.rules.core_size // 2 if position is None else position
        tallies = _fight(warrior, opponents, terms, position, threads)
    except mars.AssemblyError as error:
        raise click.ClickException(mars.printable(f"{file}, under the {key} rules:\n{error}")) from None
    except (HillError, mars.RulesError) as error:
        raise click.ClickException(str(error)) from None

    rows = [
        {"name": each.name, "author": each.author, "score": score_of(tally)}
        | dict(zip(("wins", "ties", "losses"), tally, strict=True))
        for each, tally in zip(opponents, tallies, strict=True)
    ]
    score = score_of([sum(column) for column in zip(*tallies, strict=True)])
    options = terms.rules.match_options(terms.rounds, position, terms.permute)
    click.echo(mars.printable(results_table(rows)))
    click.echo(
        mars.printable(f"\n{warrior.name} scores {score:.1f} against {len(rows)} under the {key} rules.")
    )
    click.echo(f"Each match is: pmars {options} FILE OPPONENT")


def _rules_for(header_key: str | None) -> str:
    if header_key and header_key not in NAMED_RULES:
        raise click.UsageError(
            f"the file asks for the hill {header_key!r}, which is no classic one. Give --rules"
        )
    return header_key or DEFAULT_RULES


def _opponents(folder: Path, file: Path, terms: Terms) -> list[mars.Warrior]:
    """The folder's warriors, except the one that is being scored."""
    entries = read_entries(folder, terms.rules, terms.rounds)
    others = [
        each.warrior for each in entries if each.warrior and (folder / each.path).resolve() != file.resolve()
    ]
    if not others:
        raise click.ClickException(mars.printable(f"{folder} holds no other warrior for these rules"))
    return others


def _fight(
    warrior: mars.Warrior, opponents: list[mars.Warrior], terms: Terms, position: int, threads: int | None
) -> list[list[int]]:

    roster = Roster.of([warrior, *opponents], terms.rules)
    pairs = [(0, index) for index in range(1, len(roster))]
    with progress_bar() as bar:
        task = bar.add_task("Fighting", total=len(pairs) * terms.rounds)

        def show(done: int) -> None:
            bar.update(task, completed=done)

        fought = fight_pairs(roster, pairs, terms.rounds, position, terms.permute, threads, show)
    tallies: list[list[int]] = fought[:, :3].tolist()
    return tallies
