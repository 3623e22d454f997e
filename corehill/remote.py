"""What the commands that talk to a server over HTTP share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import click

import mars
from hillclient import Client, ClientError, Json, RefusedError, UnreachableError

DEFAULT_URL = "http://127.0.0.1:8000"

url_option = click.option(
    "--url",
    envvar="COREHILL_URL",
    default=DEFAULT_URL,
    show_default=True,
    show_envvar=True,
    help="The server.",
)


@contextmanager
def connected(url: str, token: str | None = None) -> Iterator[Client]:
    """Open a client. A ClientError inside the block ends the command with the server's message."""
    try:
        with Client(url, token) as client:
            yield client
    except ClientError as error:
        lines = [str(error)]
        if isinstance(error, RefusedError):
            lines += problem_lines(each for each in error.errors if each["message"] != str(error))
            lines += problem_lines(error.warnings, "warning: ")
        if isinstance(error, UnreachableError) and url == DEFAULT_URL:
            lines.append("Start a server with `corehill serve`, or name one with --url.")
        raise click.ClickException(mars.printable("\n".join(lines))) from None


def problem_lines(problems: Iterable[Json], prefix: str = "") -> list[str]:
    return [f"{prefix}{mars.Diagnostic(each['line'], each['text'], each['message'])}" for each in problems]


def say(text: str, *, err: bool = False) -> None:
    """Print text from a server, without control characters that could drive the terminal."""
    click.echo(mars.printable(text), err=err)
