"""`corehill debug`: Step through local warriors in a browser, and see why they lose."""

import logging
import secrets
import signal
import tempfile
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import click
import waitress

from corehill.analysis.local_match import first_position, position_option
from corehill.debugger import LOOPBACK, WatchedFiles, debugger_site
from corehill.rules_option import RulesRequest, plain_refusals, rules_options
from corehill.warrior_files import WARRIOR_FILE, read_source
from hill.reports.duels import MAX_ROUNDS
from hill.rules.matchups import rules_for
from hill.rules.terms import check_range


@click.command("debug")
@click.argument("files", metavar="FILE...", type=WARRIOR_FILE, nargs=-1, required=True)
@rules_options()
@position_option
@click.option("--round", "first_round", type=int, default=1, metavar="N", help="The round to open first.")
@click.option("--port", type=click.IntRange(0, 65_535), default=0, metavar="N", help="Default: a free one.")
@click.option("--browser/--no-browser", default=True, help="Open the page, or only print its address.")
def command(
    files: tuple[Path, ...],
    rules_request: RulesRequest,
    position: int | None,
    first_round: int,
    port: int,
    browser: bool,
) -> None:
    """Open the workbench for one warrior alone, a duel or a melee. Saving a file fights the match again."""
    chosen = rules_for(rules_request.choose(read_source(files[0])), len(files))
    with plain_refusals():
        chosen.rules.check_room(len(files))
        check_range("--rounds", chosen.rounds, 1, MAX_ROUNDS)
        check_range("--round", first_round, 1, chosen.rounds)
        watched = WatchedFiles(files, chosen, first_position(position, chosen.rules))
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns whenever a request waits
    secret = secrets.token_urlsafe(24)
    try:
        server = waitress.create_server(debugger_site(watched, secret, first_round), host=LOOPBACK, port=port)
    except OSError as error:
        raise click.ClickException(
            f"Port {port} cannot be used: {error.strerror}. Leave out --port"
        ) from None
    url = f"http://{LOOPBACK}:{server.effective_port}/{secret}/"
    click.echo(f"{chosen.summary()}\nThe workbench is at {url}\nPress Ctrl+C to end it.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the forwarding page is deleted
    with suppress(KeyboardInterrupt), _forwarding_page(url) as page:
        if browser:  # in a thread, because a text browser does not return until it is closed
            threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()
        server.run()


@contextmanager
def _forwarding_page(url: str) -> Iterator[Path]:
    """A file that only this user can read. In a browser's command line, every user could see the secret."""
    with tempfile.TemporaryDirectory(prefix="corehill-") as folder:
        page = Path(folder, "debug.html")
        page.write_text(
            f'<!doctype html><meta http-equiv="refresh" content="0; url={url}">', encoding="utf-8"
        )
        yield page
