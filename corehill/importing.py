"""Put an operator's files on a hill. Start at import_files()."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click
from sqlalchemy import select

import mars
from corehill.finishing_challenges import finish_challenges
from hill.errors import BadWarriorError, InvalidError, TwinError
from hill.koth.classics import open_classic_hills
from hill.koth.hills import find_hill
from hill.koth.submit import Channel, Submission, submit
from hill.storage.database import Database
from hill.storage.models import Challenge, Status
from hill.storage.models.challenges import UNFINISHED
from mars.folder import MAX_FILES, read_files


def import_files(database: Database, key: str, paths: Sequence[Path], publish: bool) -> bool:
    """Submit the files and wait for their ranks. Returns False if any failed; twins are just skipped."""
    files = list(_read(paths))
    open_classic_hills(database, {key.lower()} & set(database.settings.classic_hills))
    with database.read() as session:
        hill = find_hill(session, key)
    accepted: list[tuple[str, Challenge]] = []
    twins: list[int] = []
    refused = 0
    for name, data in files:
        try:
            if isinstance(data, str):
                raise BadWarriorError([mars.Diagnostic(None, "", data)])
            acceptance = submit(database, Submission(data, key, channel=Channel.IMPORT, publish=publish))
        except TwinError as error:
            twins.append(error.twin_id)
            _tell(name, [f"skipped. {error}"])
        except BadWarriorError as error:
            refused += 1
            _tell(name, [f"error: {each}" for each in error.errors])
        else:
            accepted.append((name, acceptance.challenge))
            _tell(name, [f"warning: {each}" for each in acceptance.warnings])

    with database.read() as session:  # what an interrupted import left waiting now counts as twins
        waiting = select(Challenge).where(Challenge.hill_id == hill.id, Challenge.status.in_(UNFINISHED))
        left_over = session.scalars(waiting.where(Challenge.warrior_id.in_(twins))).all()
    ended = finish_challenges(database, [*(challenge for _, challenge in accepted), *left_over])[
        : len(accepted)
    ]
    for (name, _), challenge in zip(accepted, ended, strict=True):
        click.echo(mars.printable(f"{name}: {_outcome(challenge)}"))
    failed = sum(challenge.status is Status.FAILED for challenge in ended)
    click.echo(
        f"Ranked {len(ended) - failed} on {key}. Twins skipped: {len(twins)}. Errors: {refused + failed}."
    )
    return not refused + failed


def _read(paths: Sequence[Path]) -> Iterator[tuple[str, bytes | str]]:
    """Each file's name, with its bytes or the reason why it cannot be read."""
    for path in paths:
        files = read_files(path, MAX_FILES)
        if not files:
            raise InvalidError(f"There are no warriors in {path}. Their names end in .red.")
        for name, data in files:
            yield str(path if path.is_file() and name == path.name else path / name), data


def _tell(name: str, messages: Sequence[str]) -> None:
    for message in messages:
        click.echo(mars.printable(f"{name}: {message}"), err=True)


def _outcome(challenge: Challenge) -> str:
    if challenge.error:
        return f"failed. {challenge.error}"
    place = f"entered at rank {challenge.rank}" if challenge.entered else "did not make the hill"
    return f"{place}, scoring {challenge.score:.1f}"
