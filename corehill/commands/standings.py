"""`corehill standings`: Print the standings of a hill on a server."""

import sys

import click

from corehill.remote import connected, say, url_option


@click.command()
@click.argument("key", required=False)
@click.option("--hill", metavar="KEY", help="The same as KEY.")
@click.option("--after", type=int, metavar="N", help="As they were after the hill's challenge N.")
@click.option("--format", "kind", type=click.Choice(["txt", "csv", "json"]), default="txt", show_default=True)
@url_option
def command(key: str | None, hill: str | None, after: int | None, kind: str, url: str) -> None:
    """Print the standings of the hill KEY, or of the server's default hill."""
    with connected(url) as client:
        if not (key := key or hill):
            key = str(client.get("/api/hills", limit=1)["default_hill"])
            say(f"The {key} hill:", err=True)
        table = client.export(key, kind, after)
    if kind == "txt" or sys.stdout.isatty():
        say(table.decode("utf-8-sig", "replace").replace("\r\n", "\n").rstrip("\n"))
    else:
        click.echo(table, nl=False)
