"""`corehill health`: Check that one of a server's processes is well."""

from pathlib import Path

import click
import httpx

from corehill.options import data_option
from corehill.server.probes import PROBES
from hill.errors import HillError
from hill.monitoring.redaction import redact
from hill.settings import load_settings


@click.command("health")
@click.argument("part", type=click.Choice(["web", "worker", "mail", "evolver"]))
@data_option
def command(part: str, data: Path | None) -> None:
    """Succeed if this part is well. Run it beside the part, with the same settings."""
    try:
        is_well = PROBES[part](load_settings(data=data))
    except (HillError, OSError, httpx.HTTPError) as error:
        raise click.ClickException(redact(str(error))) from None
    if not is_well:
        raise click.ClickException(f"The {part} process is not well.")
    click.echo("ok")
