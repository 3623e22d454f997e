"""The options, inputs and output folder that `corehill evolve`, `optimize` and `world` share."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import click
from filelock import FileLock, Timeout

import mars
from evolver.genome import Genome
from hill.koth.starters import starter_sources
from mars.rules import NAMED_RULES

Command = TypeVar("Command", bound=Callable[..., None])

WARRIORS = click.Path(exists=True, path_type=Path)
RULES = click.Choice(list(NAMED_RULES), case_sensitive=False)
FOLDER = click.Path(file_okay=False, path_type=Path)
out_option = click.option("--out", type=FOLDER, required=True, help="For the results.")


def search_options(default_minutes: int) -> Callable[[Command], Command]:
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


def read_entries(path: Path, rules: mars.Rules, rounds: int = 1) -> list[mars.FolderEntry]:
    """Read a folder or zip of warriors. A broken file is named on standard error."""
    try:
        entries = mars.read_folder(path, rules, rounds=rounds)
    except mars.FolderError as error:
        raise click.ClickException(mars.printable(f"{path}: {error}")) from None
    for entry in entries:
        if entry.error:
            click.echo(mars.printable(f"Skipped {entry.path} in {path}: {entry.error.errors[0]}"), err=True)
    return entries


def read_genomes(folders: Sequence[Path], rules: mars.Rules) -> list[Genome]:
    return [Genome.of(warrior) for warrior in read_warriors(folders, rules)]


def read_warriors(folders: Sequence[Path], rules: mars.Rules) -> list[mars.Warrior]:
    """The warriors that assemble. A folder without any is an error."""
    warriors = []
    for path in folders:
        found = [entry.warrior for entry in read_entries(path, rules) if entry.warrior]
        if not found:
            raise click.ClickException(mars.printable(f"{path} holds no warrior for these rules"))
        warriors += found
    return warriors


def read_opponents(folders: Sequence[Path], key: str) -> list[Genome]:
    """The warriors in the folders, or without any, the starters of the hill `key`."""
    opponents = read_genomes(folders, mars.Rules.named(key)) or starter_genomes(key)
    if not opponents:
        raise click.UsageError(f"the {key} rules have no starters. Give --opponents")
    return opponents


def starter_genomes(key: str) -> list[Genome]:
    return [Genome.of(mars.assemble(source, mars.Rules.named(key))) for source in starter_sources(key)]


@contextmanager
def locked_folder(out: Path) -> Iterator[None]:
    out.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(out / ".lock", blocking=False):
            yield
    except Timeout:
        raise click.ClickException(f"another run is writing to {out}") from None


def check_output_folder(out: Path, resume: bool, save_file: str, other_files: Sequence[str]) -> None:
    """Refuse to resume nothing, or to overwrite an earlier run. `other_files` may be glob patterns."""
    if resume and not (out / save_file).exists():
        raise click.UsageError(f"{out} holds no {save_file} to resume from")
    if not resume and any(any(out.glob(name)) for name in (save_file, *other_files)):
        raise click.UsageError(f"{out} holds an earlier run. Add --resume, or choose another --out")
