"""`corehill evolver`: The daemon that breeds for a server's hills."""

import multiprocessing
import os
import re
import sys
import threading
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import platformdirs
from filelock import FileLock, Timeout

import mars
from corehill.evolver_common import SHUTDOWN_SECONDS, check_world
from hill.errors import HillError
from hillclient import Client, ClientError

if TYPE_CHECKING:
    from hill.settings import Settings

LOCK_SECONDS = 2 * SHUTDOWN_SECONDS  # the child of a killed server may still be leaving
LOWEST_PRIORITY = 19


@click.command("evolver")
@click.option(
    "--url",
    envvar="COREHILL_EVOLVER_URL",
    default="http://localhost:8000",
    show_default=True,
    metavar="URL",
    help="The server.",
)
@click.option(
    "--state",
    "folder",
    envvar="COREHILL_EVOLVER_STATE",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where it keeps its runs and its password.  [default: one for each URL, in your user data folder]",
)
@click.option("--world", "evolver_world", metavar="PRESET", help="Also run this world.")
@click.option(
    "--cores",
    "evolver_cores",
    type=click.IntRange(1, 1024),
    metavar="N",
    help="Breed on this many cores.  [default: 1]",
)
@click.option(
    "--patience-minutes",
    "evolver_patience_minutes",
    type=click.FloatRange(0),
    metavar="M",
    help="Rest a hill after this many core-minutes without a gain. 0 never rests.  [default: 5]",
)
@click.option("--child", is_flag=True, hidden=True, help="Log only trouble, and end when stdin closes.")
def command(url: str, folder: Path | None, child: bool, **options: Any) -> None:
    """Keep breeding challengers for a server's hills, at the lowest priority.

    COREHILL_EVOLVER_TOKEN may hold an API token. With the server's own, it also reports to the evolver page.
    """
    stop = threading.Event()
    if child:
        threading.Thread(target=_end_with_parent, args=[_take_standard_input(), stop], daemon=True).start()
    # numpy reads this as it loads, so whatever imports numpy is imported only from here on.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"

    from evolver.reports.terminal import stop_requests
    from evolver.saved import DamageError
    from hill.monitoring.logs import configure_logging
    from hill.settings import load_settings

    own_folders = platformdirs.user_data_path("corehill-evolver", appauthor=False)
    folder = folder or own_folders / re.sub(r"\W+", "-", url.rstrip("/").rpartition("@")[2])
    try:
        settings = load_settings(**options)
        configure_logging(settings, default_level="warning" if child else "info")
        check_world(settings)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(folder / "lock", timeout=LOCK_SECONDS), stop_requests(stop):
            _breed(url, folder, settings, stop)
    except Timeout:
        raise click.ClickException(f"Another evolver is using {folder}. Give another --state.") from None
    except (ClientError, DamageError, HillError, OSError) as error:
        raise click.ClickException(mars.printable(str(error))) from None


def _breed(url: str, folder: Path, settings: "Settings", stop: threading.Event) -> None:
    from evolver.daemon.ledger import Store
    from evolver.daemon.loop import Daemon
    from evolver.daemon.world_host import open_host

    if hasattr(os, "nice"):
        os.nice(LOWEST_PRIORITY)
    token, patience_seconds = settings.evolver_token, 60 * settings.evolver_patience_minutes
    with Client(url, token) as client:
        host = open_host(settings.evolver_world, folder / "world") if settings.evolver_world else None
        store, cores = Store(folder), settings.evolver_cores
        Daemon(client, store, stop, patience_seconds, host, reports=bool(token), cores=cores).run()


def _take_standard_input() -> int:
    """Move the parent's pipe to another descriptor, and return that.

    On Windows, loading a library such as numpy's inspects stdin, and waits for any read of it to end.
    """
    pipe = os.dup(sys.stdin.fileno())
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), sys.stdin.fileno())
    return pipe


def _end_with_parent(pipe: int, stop: threading.Event) -> None:
    """Stop when the pipe closes. The system closes the parent's end even if the parent is killed."""
    while os.read(pipe, 1):
        pass
    stop.set()
    threading.Event().wait(SHUTDOWN_SECONDS)
    for breeding_process in multiprocessing.active_children():
        breeding_process.kill()
    os._exit(0)  # every file is replaced whole, so this loses one turn at most
