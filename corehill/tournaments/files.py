"""Read and write the files that `corehill tournament` is given, with plain errors."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import click

import mars
from hill.tournaments.model import TournamentError


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except (TournamentError, mars.RulesError, mars.FolderError) as error:
        raise click.ClickException(mars.printable(str(error))) from None
    except OSError as error:
        raise click.ClickException(f"cannot use {error.filename or 'a file'}: {error.strerror}") from None


def check_outputs(outputs: Sequence[Path | None], inputs: Sequence[Path | None]) -> None:
    """Check that every output can be written, before any time is spent fighting."""
    taken = {path.resolve() for path in inputs if path}
    for path in filter(None, outputs):
        if path.resolve() in taken:
            raise click.UsageError(f"{path} is named twice, and would be overwritten")
        taken.add(path.resolve())
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists() and not os.access(path.parent, os.W_OK):
            raise click.ClickException(f"cannot write to {path.parent}")


def read_limited(path: Path, limit: int) -> bytes:
    """Enough of a file for its reader to see whether it is over the limit."""
    with path.open("rb") as file:
        return file.read(limit + 1)


def write(path: Path, content: bytes | Iterable[bytes]) -> None:
    with path.open("wb") as file:
        file.writelines([content] if isinstance(content, bytes) else content)
    click.echo(f"Wrote {click.format_filename(path)}")
