"""Builders for tests of imports. Each takes the `database` fixture."""

from click.testing import CliRunner

from corehill.cli import main
from hill.koth.hills import find_hill
from hill.koth.imports import Past, close_import, store_arrival
from hill.koth.submit import Channel, Submission, prepare


def arrive(database, source, key="test", publish=False, **past):
    prepared = prepare(database, Submission(source, key, channel=Channel.IMPORT, publish=publish))
    with database.write() as session:
        return store_arrival(session, prepared, Past(**past))


def close(database, key="test"):
    with database.write() as session:
        return close_import(session, find_hill(session, key).id)


def command(database, *words):
    return CliRunner().invoke(main, [*map(str, words), "--data", str(database.settings.data)])


def folder_of(path, sources):
    path.mkdir()
    for number, source in enumerate(sources):
        (path / f"{number}.red").write_text(source, encoding="utf-8")
    return path
