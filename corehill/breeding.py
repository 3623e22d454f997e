"""The options and inputs that `corehill evolve` and `corehill optimize` share."""

import secrets
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

import mars
from mars.rules import NAMED_RULES

if TYPE_CHECKING:
    from evolver.genome import Genome

Command = TypeVar("Command", bound=Callable[..., None])

WARRIORS = click.Path(exists=True, path_type=Path)
RULES = click.Choice(list(NAMED_RULES), case_sensitive=False)


def breeding_options(default_minutes: int) -> Callable[[Command], Command]:
    options = [
        click.option(
            "--opponents",
            type=WARRIORS,
            multiple=True,
            help="A folder or zip of warriors to train against; may be repeated. Default: the starters.",
        ),
        click.option(
            "--minutes",
            type=click.FloatRange(0, min_open=True),
            help=f"Stop after this long. Default: {default_minutes}, unless --generations is given.",
        ),
        click.option(
            "--generations",
            type=click.IntRange(1),
            help="Stop after this many. With --seed, repeats exactly.",
        ),
        click.option("--seed", type=click.IntRange(0, 2**63 - 1), help="Default: random."),
        click.option("--threads", type=click.IntRange(1, 1024), help="Default: all cores."),
    ]

    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def seed_or_random(seed: int | None) -> int:
    return secrets.randbelow(10**6) if seed is None else seed


def read_entries(path: Path, rules: mars.Rules, rounds: int = 1) -> list[mars.FolderEntry]:
    """Names each broken file and goes on."""
    try:
        entries = mars.read_folder(path, rules, rounds=rounds)
    except mars.FolderError as error:
        raise click.ClickException(mars.printable(f"{path}: {error}")) from None
    for entry in entries:
        if entry.error:
            click.echo(mars.printable(f"Skipped {entry.path} in {path}: {entry.error.errors[0]}"), err=True)
    return entries


def read_genomes(folders: Sequence[Path], rules: mars.Rules) -> "list[Genome]":
    from evolver.genome import Genome

    return [Genome.of(warrior) for warrior in read_warriors(folders, rules)]


def read_warriors(folders: Sequence[Path], rules: mars.Rules) -> list[mars.Warrior]:
    """A folder with nothing usable is an error."""
    warriors = []
    for path in folders:
        found = [entry.warrior for entry in read_entries(path, rules) if entry.warrior]
        if not found:
            raise click.ClickException(mars.printable(f"{path} holds no warrior for these rules"))
        warriors += found
    return warriors


def read_opponents(folders: Sequence[Path], key: str) -> "list[Genome]":
    """The warriors in the folders, or without any, the starters of the hill `key`."""
    from evolver.genome import Genome
    from hill.starters import starter_sources

    rules = mars.Rules.named(key)
    if folders:
        return read_genomes(folders, rules)
    starters = [Genome.of(mars.assemble(source, rules)) for source in starter_sources(key)]
    if not starters:
        raise click.UsageError(f"the {key} rules have no starters. Give --opponents")
    return starters
