"""Put an operator's files on a hill. Start at import_files()."""

import gc
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import click
from sqlalchemy import select

import mars
from corehill.confirming import confirmed
from corehill.finishing_challenges import wait_for_challenges, working_meanwhile
from hill.errors import Agreement, BadWarriorError, InvalidError, TwinError, require_agreement
from hill.koth.classics import open_classic_hills
from hill.koth.hills import find_hill, refuse_if_archived
from hill.koth.imports import Past, arrival_order, close_import, store_arrival, withdraw_newest
from hill.koth.losses import import_losses
from hill.koth.manifest import pasts_of, read_manifest
from hill.koth.submit import Channel, Prepared, Submission, prepare
from hill.reports.names import names_of
from hill.reports.sources import MANIFEST_FILE
from hill.rules.states import State
from hill.rules.terms import MAX_SIZE
from hill.storage.database import Database
from hill.storage.models import Challenge, Hill, Kind, Status
from hill.storage.models.base import utc_now
from hill.storage.models.challenges import UNFINISHED
from hill.storage.pacing import paced_write
from hill.tournaments.files.tables import MAX_TABLE_BYTES
from mars.folder import MAX_FILES, open_files, read_files, read_start

OBJECTS_BETWEEN_COLLECTIONS = 50_000  # more than the rows of one arrival's matches


def import_files(
    database: Database, key: str, paths: Sequence[Path], manifest: Path | None, publish: bool, yes: bool
) -> bool:
    """Rank the files in one step. Returns False if any failed; twins are just skipped."""
    files = dict(_read(paths, manifest))
    open_classic_hills(database, {key.lower()} & set(database.settings.classic_hills))
    with database.read() as session:
        hill = find_hill(session, key)
    refuse_if_archived(hill)
    assembled = dict(_assemble(database, hill, files, publish))
    if len({each.warrior.digest for each in assembled.values()}) > MAX_SIZE:
        raise InvalidError(f"One import takes {MAX_SIZE:,} warriors at most. Split them up.")
    warriors = {name: assembled[name].warrior if name in assembled else None for name in files}
    pasts, doubts = _read_pasts(manifest, hill, warriors) if manifest else ({}, [])
    confirmed(partial(_check_losses, database, hill.key, list(filter(None, warriors.values())), doubts), yes)

    with _collecting_seldom(), working_meanwhile(database):
        arrivals, step = _store_all_or_none(database, hill, assembled, pasts)
        with database.read() as session:
            # An interrupted import leaves warriors waiting, which have now counted as twins.
            unfinished = Challenge.hill_id == hill.id, Challenge.status.in_(UNFINISHED)
            others = session.scalars(select(Challenge).where(*unfinished)).all()
        ours = {each.id: each for each in (*arrivals.values(), *filter(None, [step]), *others)}
        try:
            finished = wait_for_challenges(database, list(ours.values()))
        except KeyboardInterrupt:
            click.echo("\nThe import stands. A server finishes it, and so does this command.", err=True)
            raise
    ended = dict(zip(arrivals, finished, strict=False))
    for name in filter(ended.__contains__, files):
        click.echo(mars.printable(f"{name}: {_outcome(ended[name])}"))
    tell_who_left(database, finished)
    failed = sum(challenge.status is Status.FAILED for challenge in ended.values())
    twins, errors = len(assembled) - len(arrivals), len(files) - len(assembled) + failed
    if earlier := sum(each.kind is Kind.ARRIVAL and not each.error for each in finished[len(arrivals) :]):
        click.echo(f"Also ranked {earlier} that another import had stored.")
    click.echo(f"Ranked {len(ended) - failed} on {hill.key}. Twins skipped: {twins}. Errors: {errors}.")
    return not errors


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


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """Matches' rows free themselves, but they start full garbage collections, often under the write lock."""
    usual = gc.get_threshold()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def _store_all_or_none(
    database: Database, hill: Hill, assembled: Mapping[str, Prepared], pasts: Mapping[str, Past]
) -> tuple[dict[str, Challenge], Challenge | None]:
    """The arrivals and their import. Half an import would wait for good, and keep a mistaken manifest."""
    arrivals: dict[str, Challenge] = {}
    try:
        _store(database, assembled, pasts, arrivals)
        with database.write() as session:
            return arrivals, close_import(session, hill.id)
    except BaseException:
        click.echo("\nTaking the import back.", err=True)
        ours, has_more = {each.warrior_id for each in arrivals.values() if each.warrior_id}, True
        while has_more:
            with paced_write(database) as session:
                has_more = withdraw_newest(session, hill.id, ours)
        raise


def _store(
    database: Database,
    assembled: Mapping[str, Prepared],
    pasts: Mapping[str, Past],
    arrivals: dict[str, Challenge],
) -> None:
    """Store each warrior that is no twin, in a transaction of its own, and add it to `arrivals`."""

    def order(name: str) -> tuple[object, ...]:
        prepared = assembled[name]
        return *arrival_order(prepared, pasts.get(name, Past())), name not in pasts, prepared.source

    for name in sorted(assembled, key=order):
        try:
            with paced_write(database) as session:
                arrivals[name] = store_arrival(session, assembled[name], pasts.get(name, Past()))
        except TwinError as error:
            _tell(name, [f"skipped. {error}"])
        else:
            _tell(name, [f"warning: {each}" for each in assembled[name].warnings])


def _read_pasts(
    manifest: Path, hill: Hill, warriors: Mapping[str, mars.Warrior | None]
) -> tuple[dict[str, Past], list[str]]:
    """Each listed file's past, and a sentence for each thing that the import would fail to keep."""
    pasts, unmatched = pasts_of(read_manifest(_manifest_bytes(manifest), utc_now()), warriors)
    for name, past in pasts.items():
        if (limit := hill.terms.retire_age) and past.age >= limit:
            raise InvalidError(f"{name} is aged {past.age}, and {hill.key} retires warriors at {limit}.")
    for name in [name for name, warrior in warriors.items() if warrior and name not in pasts]:
        _tell(name, ["warning: the manifest does not list it, so it starts at age 1"])
    return pasts, [
        f"Line {each.line} of the manifest, “{each.label}”, fits no file, so it is left out."
        for each in unmatched
    ]


def _manifest_bytes(manifest: Path) -> bytes:
    """A .zip stands for the manifest in it, as in a hill's sources.zip."""
    if manifest.suffix.lower() != ".zip":
        with manifest.open("rb") as file:
            return file.read(MAX_TABLE_BYTES + 1)
    with open_files(manifest) as files:
        opener = None if isinstance(files, Path) else dict(files).get(MANIFEST_FILE)
        data = read_start(opener, MAX_TABLE_BYTES) if opener else "there is none"
    if isinstance(data, str):
        raise InvalidError(f"Cannot read {MANIFEST_FILE} in {manifest}: {data}.")
    return data


def _assemble(
    database: Database, hill: Hill, files: Mapping[str, bytes | str], publish: bool
) -> Iterator[tuple[str, Prepared]]:
    """The files that assemble. The others' errors are printed."""
    for name, data in files.items():
        try:
            if isinstance(data, str):
                raise BadWarriorError([mars.Diagnostic(None, "", data)])
            submission = Submission(data, hill.key, channel=Channel.IMPORT, publish=publish)
            yield name, prepare(database, submission, hill)
        except BadWarriorError as error:
            _tell(name, [f"error: {each}" for each in error.errors])


def _check_losses(
    database: Database, key: str, warriors: Sequence[mars.Warrior], doubts: Sequence[str], agreed: Agreement
) -> None:
    with database.read() as session:
        require_agreement([*doubts, *import_losses(session, find_hill(session, key), warriors)], agreed)


def _read(paths: Sequence[Path], manifest: Path | None) -> Iterator[tuple[str, bytes | str]]:
    """Each file's name, with its bytes or the reason why it cannot be read."""
    for path in paths:
        files = read_files(path, MAX_FILES)
        if not files:
            raise InvalidError(f"There are no warriors in {path}. Their names end in .red.")
        for name, data in files:
            file = path if path.is_file() and name == path.name else path / name
            if not (manifest and file.resolve() == manifest.resolve()):  # a saved mail may say ;redcode
                yield str(file), data


def _tell(name: str, messages: Sequence[str]) -> None:
    for message in messages:
        click.echo(mars.printable(f"{name}: {message}"), err=True)


def _outcome(challenge: Challenge) -> str:
    if challenge.error:
        return f"failed. {challenge.error}"
    place = f"entered at rank {challenge.rank}" if challenge.entered else "did not make the hill"
    return place if challenge.score is None else f"{place}, scoring {challenge.score:.1f}"
