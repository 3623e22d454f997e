"""Share one thread among the hills, the world and the talk with the server. Start at Daemon.run()."""

import logging
import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus

from evolver.daemon.campaign import Campaign
from evolver.daemon.ledger import Store
from evolver.daemon.progress import progress_of
from evolver.daemon.screening import is_time_to_try
from evolver.daemon.world_host import Host
from hillclient import Client, ClientError, RefusedError
from mars import printable

TURN_SECONDS = 10
VISIT_SECONDS = 60  # between two readings of the list of hills, or of a hill that gets no turns
OPENING_SECONDS, OPENING_VISIT_SECONDS = 60, 2  # a new server's hills are empty until it has compiled
TROUBLE_SECONDS = 600
CHORE_SECONDS, REPORT_SECONDS, WORLD_REPORT_SECONDS = 1, 10, 2
IDLE_SECONDS = 0.25
LONGEST_BACK_OFF_SECONDS, LONGEST_RETRY_AFTER_SECONDS = 30, 3600
REPORTED_HILLS = 200

logger = logging.getLogger(__name__)


class Daemon:
    def __init__(
        self,
        client: Client,
        store: Store,
        stop: threading.Event,
        patience_seconds: float,
        host: Host | None = None,
        reports: bool = False,
    ) -> None:
        self.campaigns: dict[str, Campaign] = {}
        self._client, self._store, self._stop, self._host = client, store, stop, host
        self._patience_seconds, self._reports = patience_seconds, reports
        self._due_at: dict[str, float] = {}
        self._opened_at, self._next_listing = math.inf, 0.0
        self._quiet_until, self._back_off = 0.0, 0.0
        self._reported: object = None

    def run(self) -> None:
        """Returns once `stop` is set. Nothing that the server says or fails to say ends it."""
        logger.info("Breeding for %s, with its state in %s.", self._client.url, self._store.folder)
        while not self.heartbeat():
            if not self.take_turn():
                self._stop.wait(IDLE_SECONDS)
        if self._host:
            self._host.world.save()

    def take_turn(self) -> bool:
        """Visit the hill that has waited longest. Returns False if there was nothing to do."""
        if time.monotonic() < self._quiet_until:
            return False
        with self._talking():
            if time.monotonic() >= self._next_listing:
                self._list_hills()
            due = [each for each in self.campaigns.values() if each.next_visit <= time.monotonic()]
            if due:
                self._visit_safely(min(due, key=_place_in_line))
                return True
        return False

    def heartbeat(self) -> bool:
        """What cannot wait for a generation to end. It is called during fights, and says whether to stop."""
        if self._host and not self._stop.is_set():
            self._host.take_turn()
        if time.monotonic() >= self._quiet_until and self._is_due("chores", CHORE_SECONDS):
            with self._talking():
                self._report()
                for campaign in self.campaigns.values():
                    if attempt := campaign.pending:
                        campaign.follow_up(attempt)
        return self._stop.is_set()

    def _list_hills(self) -> None:
        keys = [hill["key"] for hill in self._client.hills()]
        self._next_listing = time.monotonic() + VISIT_SECONDS
        self._opened_at = min(self._opened_at, time.monotonic())
        self._store.forget_all_but(keys, time.time())
        self.campaigns = {
            key: self.campaigns.get(key) or Campaign(key, self._client, self._store, self._patience_seconds)
            for key in keys
        }
        self._heard()

    def _visit_safely(self, campaign: Campaign) -> None:
        """One hill's trouble must not keep the daemon from the others."""
        try:
            campaign.next_visit = self._visit(campaign) + time.monotonic()
        except Exception as error:
            if isinstance(error, ClientError) and (error.is_passing or _is_unauthorized(error)):
                raise
            if isinstance(error, ClientError):
                logger.info("%s", printable(f"{campaign.key}: {error}"))
            else:
                logger.exception("Cannot breed for %s", printable(campaign.key))
            campaign.trouble = "The last turn failed. It tries again in ten minutes."
            campaign.next_visit = time.monotonic() + TROUBLE_SECONDS

    def _visit(self, campaign: Campaign) -> float:
        """Returns how long the next visit can wait."""
        is_first = campaign.hill is None
        hill = campaign.read_hill()
        self._heard()
        if is_first:  # every hill is read before any gets a turn, since the order rests on their rules
            return 0
        if hill.why_closed:
            return VISIT_SECONDS
        if not hill.standings and time.monotonic() < self._opened_at + OPENING_SECONDS:
            return OPENING_VISIT_SECONDS
        run = campaign.prepare(hill)
        if not campaign.is_resting(time.time()):
            campaign.breed(run, TURN_SECONDS, self.heartbeat)
        if not self._stop.is_set() and is_time_to_try(campaign.ledger, time.time()):
            others = self._host.candidates(campaign.key, hill.terms.rules) if self._host else []
            campaign.offer(run, hill, others, time.time())
        return VISIT_SECONDS if campaign.is_resting(time.time()) else 0

    def _report(self) -> None:
        if not self._reports:
            return
        try:
            if self._has_read_the_hills() and self._is_due("report", REPORT_SECONDS):
                self._report_progress()
            if self._host and self._is_due("world", WORLD_REPORT_SECONDS):
                self._host.report(self._client)
        except RefusedError as error:
            if error.is_passing or _is_unauthorized(error):
                raise
            self._reports = error.status != HTTPStatus.FORBIDDEN
            logger.warning("The report was refused: %s", printable(str(error)))

    def _has_read_the_hills(self) -> bool:
        """Until then, the report of its last life is the better one."""
        return bool(self._next_listing) and all(each.hill or each.trouble for each in self.campaigns.values())

    def _report_progress(self) -> None:
        hills = [progress_of(each, time.time()) for each in list(self.campaigns.values())[:REPORTED_HILLS]]
        report = {"hills": hills, "world": self._host and self._host.preset}
        if self._is_due("sign of life", VISIT_SECONDS) or report != self._reported:
            self._client.request("PUT", "/api/evolver", json=report)
            self._reported = report

    @contextmanager
    def _talking(self) -> Iterator[None]:
        """After an error, the server is left alone for as long as it asks, or for ever longer."""
        try:
            yield
        except ClientError as error:
            if not self._back_off:
                level = logging.INFO if error.is_passing else logging.WARNING
                logger.log(level, "%s The evolver keeps trying.", printable(f"{str(error).rstrip('.')}."))
            self._back_off = min(2 * self._back_off or 1, LONGEST_BACK_OFF_SECONDS)
            asked = min(error.retry_after_seconds or 0, LONGEST_RETRY_AFTER_SECONDS)
            self._quiet_until = time.monotonic() + max(asked, self._back_off)
        except (LookupError, TypeError, ValueError):
            logger.exception("The server's answer makes no sense. The evolver asks again in ten minutes.")
            self._quiet_until = time.monotonic() + TROUBLE_SECONDS

    def _heard(self) -> None:
        self._back_off = 0

    def _is_due(self, chore: str, every_seconds: float) -> bool:
        now = time.monotonic()
        if now < self._due_at.get(chore, 0):
            return False
        self._due_at[chore] = now + every_seconds
        return True


def _place_in_line(campaign: Campaign) -> tuple[float, int]:
    """Unread hills, then the one that has waited longest. Of new hills, the quickest rules go first."""
    return (campaign.ledger.bred_at, campaign.hill.terms.rules.max_cycles) if campaign.hill else (-1, 0)


def _is_unauthorized(error: ClientError) -> bool:
    return isinstance(error, RefusedError) and error.status == HTTPStatus.UNAUTHORIZED
