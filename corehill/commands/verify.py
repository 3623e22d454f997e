"""`corehill verify`: Check all standings against the stored matches."""

import gc
from pathlib import Path

import click
from sqlalchemy import func, select

from corehill.options import data_option, open_database
from hill.koth.hills import EXISTS
from hill.koth.verify import verify_hill
from hill.storage.models import Hill, Snapshot


@click.command("verify")
@data_option
def command(data: Path | None) -> None:
    """Recompute all standings, past and present, from the stored matches."""
    gc.freeze()  # a large hill causes many full collections, and each would search all the modules
    wrong = 0
    with open_database(data=data, create=False) as database, database.read() as session:
        for hill in session.scalars(select(Hill).where(EXISTS).order_by(Hill.id)).all():
            problems = list(verify_hill(session, hill))
            kept = session.scalar(select(func.count()).where(Snapshot.hill_id == hill.id))
            agreement = f"ok ({hill.population} warriors, {kept} standings replayed)"
            click.echo(f"{hill.key}: {'; '.join(problems) or agreement}")
            wrong += bool(problems)
    if wrong:
        raise click.ClickException(f"The standings of {wrong} of the hills differ from their matches.")
