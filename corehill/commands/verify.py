"""`corehill verify`: audit the standings against the matches."""

from pathlib import Path

import click

from corehill.options import data_option, open_database


@click.command("verify")
@data_option
def command(data: Path | None) -> None:
    """Recompute all standings, past and present, from the stored matches."""
    from sqlalchemy import func, select

    from hill.models import Hill, Snapshot
    from hill.verifying import verify_hill

    wrong = 0
    with open_database(data=data, create=False) as database, database.read() as session:
        for hill in session.scalars(select(Hill).order_by(Hill.id)).all():
            problems = list(verify_hill(session, hill))
            kept = session.scalar(select(func.count()).where(Snapshot.hill_id == hill.id))
            agreement = f"ok ({hill.population} warriors, {kept} standings replayed)"
            click.echo(f"{hill.key}: {'; '.join(problems) or agreement}")
            wrong += bool(problems)
    if wrong:
        raise click.ClickException(f"The standings of {wrong} of the hills differ from their matches.")
