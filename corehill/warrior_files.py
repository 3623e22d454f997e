"""Read the warriors that a command is given: its own files, and opponents. Start at read_opponents()."""

import sys
from pathlib import Path

import click

import mars
from hill.rules.chosen_rules import ChosenRules

WARRIOR_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def read_source(file: Path) -> bytes:
    """Enough of the file for the assembler to refuse one that is too large."""
    with file.open("rb") as stream:
        return stream.read(mars.MAX_SOURCE_BYTES + 1)


def assemble_source(source: bytes, file: Path, chosen: ChosenRules, warriors: int = 2) -> mars.Warrior:
    """Errors end the command, and warnings go to standard error."""
    try:
        warrior = mars.assemble(source, chosen.rules, rounds=chosen.rounds, warriors=warriors)
    except mars.AssemblyError as error:
        message = f"{file}, under the {chosen.name} rules:\n{error}"
        raise click.ClickException(mars.printable(message)) from None
    for warning in warrior.warnings:
        warn(f"{file}: warning: {warning}")
    return warrior


def read_opponents(place: str | Path, chosen: ChosenRules) -> list[tuple[str, mars.Warrior]]:
    """The path and warrior of each opponent in a folder, a zip or one file, or published at a hill's URL.

    Those that do not assemble are named on standard error. It is an error if none is left.
    """
    entries = _published(str(place), chosen) if is_url(place) else _in_folder(place, chosen)
    for entry in entries:
        if entry.error:
            warn(f"Skipped {entry.path} in {place}: {entry.error.errors[0]}")
    opponents = [(entry.path, entry.warrior) for entry in entries if entry.warrior]
    if not opponents:
        raise click.ClickException(mars.printable(f"{place} holds no warrior for these rules"))
    return opponents


def _in_folder(place: str | Path, chosen: ChosenRules) -> list[mars.FolderEntry]:
    try:
        return mars.read_folder(place, chosen.rules, rounds=chosen.rounds)
    except mars.FolderError as error:
        raise click.ClickException(mars.printable(f"{place}: {error}")) from None


def _published(url: str, chosen: ChosenRules) -> list[mars.FolderEntry]:
    """Each one's path is the URL of its source."""
    from corehill.hill_address import HillAddress  # an HTTP client is slow to import

    address = HillAddress.parse(url)
    sources, private = address.published_sources()
    if private:
        warn(f"Left out {private:,} of the {private + len(sources):,} on {address.key}: not published.")
    entries = []
    for warrior_id, source in sources.items():
        path = address.source_url(warrior_id)
        try:
            warrior = mars.assemble(source, chosen.rules, rounds=chosen.rounds)
            entries.append(mars.FolderEntry(path, source, warrior, None))
        except mars.AssemblyError as error:
            entries.append(mars.FolderEntry(path, source, None, error))
    return entries


def is_url(place: str | Path) -> bool:
    return "://" in str(place)


def show(text: str, *, err: bool = False) -> None:
    """Print text from warriors' files. A redirected Windows console cannot encode every name."""
    encoding = (sys.stderr if err else sys.stdout).encoding or "utf-8"
    click.echo(mars.printable(text).encode(encoding, "replace").decode(encoding), err=err)


def warn(text: str) -> None:
    show(text, err=True)
