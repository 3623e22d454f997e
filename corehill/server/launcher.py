"""Run a whole server in one process, or only its web part. Start at serve() and serve_web()."""

import gc
import logging
import signal
import socket
import uuid
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager

import click
from filelock import FileLock, Timeout

from corehill.server.connections import MAX_CONNECTIONS
from corehill.server.evolver_child import evolving
from corehill.server.site import site_server
from hill.accounts.accounts import has_operator, setup_link
from hill.errors import ConflictError
from hill.koth.classics import open_classic_hills
from hill.mail.service import running_mail
from hill.monitoring.logs import configure_logging
from hill.settings import Settings
from hill.storage.database import Database
from worker.connecting import connect_broker
from worker.dispatcher import dispatching
from worker.embedded import working
from worker.loop import Worker
from worker.status_reports import reporting

log = logging.getLogger(__name__)

Service = Callable[[Database], AbstractContextManager[object]]
"""Starts something in the background when entered, and stops it when left."""


def waking_workers(database: Database) -> AbstractContextManager[None]:
    return dispatching(database, connect_broker(database.settings, must_answer=False))


@contextmanager
def running_workers(database: Database) -> Iterator[None]:
    """Get queued matches fought: by workers behind the broker if there is one, and otherwise here."""
    settings = database.settings
    if settings.broker_url:
        with waking_workers(database):
            yield
        return
    # Only one server runs on a data folder, so whatever is leased in this name was left by a dead one.
    folder_id = uuid.uuid5(uuid.NAMESPACE_URL, settings.data.resolve().as_uri()).hex[:8]
    worker = Worker(database, name=f"{socket.gethostname()}:serve-{folder_id}")
    worker.reclaim()
    with reporting(worker), working(worker):
        yield


@contextmanager
def running_gateway(database: Database) -> Iterator[None]:
    with ExitStack() as stack:
        if database.settings.mail:
            click.echo(stack.enter_context(running_mail(database)))
        yield


SERVICES: list[Service] = [running_workers, evolving, running_gateway]
"""Started in this order and stopped in reverse. By then the settings hold the real web port."""


def serve(database: Database) -> None:
    """Run the site, the workers, the evolver and mail, until Ctrl-C or SIGTERM."""
    configure_logging(database.settings, default_level="warning")
    with _only_server(database.settings):
        _run(database, SERVICES)


def serve_web(database: Database) -> None:
    """Run only the site and the API. Any number of these processes may share a database."""
    configure_logging(database.settings)
    _run(database, [waking_workers])


def _run(database: Database, services: list[Service]) -> None:
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    with ExitStack() as stack:
        listener = stack.enter_context(_listen(database.settings))
        settings = database.settings = database.settings.model_copy(
            update={"port": listener.getsockname()[1]}
        )
        open_classic_hills(database, settings.classic_hills)
        server = site_server(database, listener)
        for service in services:
            stack.enter_context(service(database))
        _announce(database)
        gc.freeze()  # or each full collection would stall every thread for longer than a nano challenge
        server.run()


def _announce(database: Database) -> None:
    settings = database.settings
    place = "" if settings.database_url else f" with its data in {settings.data}"
    if settings.log_format == "text":
        click.echo(f"Corehill is serving {settings.base_url}{place} until Ctrl-C stops it.")
        if link := setup_link(database):
            click.echo(f"To make the operator's account, open this one-time link: {link}")
        return
    # This output is collected and kept, so it must not hold the link.
    log.info("Corehill is serving %s%s", settings.base_url, place, extra={"fields": {"port": settings.port}})
    with database.read() as session:
        if not has_operator(session):
            log.warning("There is no operator yet. `corehill invite` prints a link that makes one.")


@contextmanager
def _only_server(settings: Settings) -> Iterator[None]:
    settings.data.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        held = FileLock(settings.data / "serve.lock").acquire(timeout=0)
    except Timeout:
        raise ConflictError(
            f"A server is already running on {settings.data}. Stop it, or give another --data."
        ) from None
    with held:
        yield


def _listen(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        return socket.create_server((settings.host, settings.port), family=family, backlog=MAX_CONNECTIONS)
    except OSError as error:
        raise ConflictError(
            f"Cannot listen: {error.strerror}. Change --host (COREHILL_HOST) or --port (COREHILL_PORT)."
        ) from None
