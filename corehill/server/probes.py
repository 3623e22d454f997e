"""The checks behind `corehill health`, one for each kind of process. Start at PROBES."""

import os
import smtplib
import socket
from contextlib import closing

import httpx

from hill.settings import ENV_PREFIX, Settings, reachable_host

TIMEOUT_SECONDS = 10


def web(settings: Settings) -> bool:
    return _get(f"{settings.local_url}/healthz").is_success


def worker(settings: Settings) -> bool:
    from hill.monitoring.status import worker_statuses
    from hill.storage.database import Database
    from hill.storage.models.base import utc_now

    with (
        closing(Database.open(settings, create=False, upgrade=False)) as database,
        database.read() as session,
    ):
        statuses = worker_statuses(session, utc_now())
    here = f"{socket.gethostname()}:"
    return any(each.name.startswith(here) and each.state in ("idle", "fighting") for each in statuses)


def mail(settings: Settings) -> bool:
    from hill.mail.smtp import DEFAULT_PORT

    host, port = reachable_host(settings.smtp_host), settings.smtp_port or DEFAULT_PORT
    with smtplib.SMTP(host, port, "localhost", TIMEOUT_SECONDS) as smtp:
        return smtp.noop()[0] == 250


def evolver(settings: Settings) -> bool:
    """Ask the site whether the evolver still reports, because the evolver has no port of its own."""
    site = os.environ.get(f"{ENV_PREFIX}EVOLVER_URL") or settings.local_url
    answer = _get(f"{site.rstrip('/')}/api/evolver")
    return answer.is_success and answer.json()["is_live"]


def _get(url: str) -> httpx.Response:
    return httpx.get(url, timeout=TIMEOUT_SECONDS, trust_env=False)


PROBES = {"web": web, "worker": worker, "mail": mail, "evolver": evolver}
