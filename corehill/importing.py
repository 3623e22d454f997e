"""Put an operator's files on a hill. Start at import_files()."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import click
from sqlalchemy import select

import mars
from corehill.confirming import confirmed
from corehill.finishing_challenges import finish_challenges
from hill.errors import Agreement, BadWarriorError, InvalidError, TwinError, require_agreement
from hill.koth.classics import open_classic_hills
from hill.koth.hills import find_hill
from hill.koth.losses import import_losses
from hill.koth.submit import Channel, Prepared, Submission, accept, prepare
from hill.reports.names import names_of
from hill.rules.states import State
from hill.storage.database import Database
from hill.storage.models import Challenge, Hill, Status
from hill.storage.models.challenges import UNFINISHED
from mars.folder import MAX_FILES, read_files


def import_files(database: Database, key: str, paths: Sequence[Path], publish: bool, yes: bool) -> bool:
    """Submit the files and wait for their ranks. Returns False if any failed; twins are just skipped."""
    files = list(_read(paths))
    open_classic_hills(database, {key.lower()} & set(database.settings.classic_hills))
    with database.read() as session:
        hill = find_hill(session, key)
    assembled = list(_assemble(database, hill, files, publish))
    refused = len(files) - len(assembled)
    confirmed(partial(_check_losses, database, key, [each.warrior for _, each in assembled]), yes)
    accepted: list[tuple[str, Challenge]] = []
    twins: list[int] = []
    for name, prepared in assembled:
        try:
            with database.write() as session:
                acceptance = accept(session, database.settings, prepared)
        except TwinError as error:
            twins.append(error.twin_id)
            _tell(name, [f"skipped. {error}"])
        else:
            accepted.append((name, acceptance.challenge))
            _tell(name, [f"warning: {each}" for each in acceptance.warnings])

    with database.read() as session:  # what an interrupted import left waiting now counts as twins
        waiting = select(Challenge).where(Challenge.hill_id == hill.id, Challenge.status.in_(UNFINISHED))
        left_over = session.scalars(waiting.where(Challenge.warrior_id.in_(twins))).all()
    finished = finish_challenges(database, [*(challenge for _, challenge in accepted), *left_over])
    ended = finished[: len(accepted)]
    for (name, _), challenge in zip(accepted, ended, strict=True):
        click.echo(mars.printable(f"{name}: {_outcome(challenge)}"))
    tell_who_left(database, finished)
    failed = sum(challenge.status is Status.FAILED for challenge in ended)
    click.echo(
        f"Ranked {len(ended) - failed} on {key}. Twins skipped: {len(twins)}. Errors: {refused + failed}."
    )
    return not refused + failed


def tell_who_left(database: Database, finished: Sequence[Challenge]) -> None:
    """Name each warrior that these steps took off the hill, or turned away."""
    reasons = {each: why for challenge in finished for each, why in challenge.departures.items()}
    reasons |= {
        each.warrior_id: State.TURNED_AWAY for each in finished if each.warrior_id and not each.entered
    }
    with database.read() as session:
        names = names_of(session, reasons)
    for warrior_id, named in names.items():
        line = f"Not on the hill: “{named['name']}” by {named['author']} ({reasons[warrior_id]})."
        click.echo(mars.printable(line))


def _assemble(
    database: Database, hill: Hill, files: Sequence[tuple[str, bytes | str]], publish: bool
) -> Iterator[tuple[str, Prepared]]:
    """The files that assemble. The others' errors are printed."""
    for name, data in files:
        try:
            if isinstance(data, str):
                raise BadWarriorError([mars.Diagnostic(None, "", data)])
            submission = Submission(data, hill.key, channel=Channel.IMPORT, publish=publish)
            yield name, prepare(database, submission, hill)
        except BadWarriorError as error:
            _tell(name, [f"error: {each}" for each in error.errors])


def _check_losses(database: Database, key: str, warriors: Sequence[mars.Warrior], agreed: Agreement) -> None:
    with database.read() as session:
        require_agreement(import_losses(session, find_hill(session, key), warriors), agreed)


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
