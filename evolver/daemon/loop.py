"""The daemon's main loop: one thread serves every hill and the world. Start at Daemon.run()."""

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
from evolver.daemon.world_host import WorldHost
from evolver.timer import Timer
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
        host: WorldHost | None = None,
        reports: bool = False,
        cores: int = 1,
    ) -> None:
        self.campaigns: dict[str, Campaign] = {}
        self._client, self._store, self._stop, self._host = client, store, stop, host
        self._patience_seconds, self._reports, self._cores = patience_seconds, reports, cores
        self._follow_up_timer, self._report_timer = Timer(CHORE_SECONDS), Timer(REPORT_SECONDS)
        self._world_timer, self._sign_of_life_timer = Timer(WORLD_REPORT_SECONDS), Timer(VISIT_SECONDS)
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
        with self._backing_off():
            if time.monotonic() >= self._next_listing:
                self._list_hills()
            due = [each for each in self.campaigns.values() if each.next_visit <= time.monotonic()]
            if due:
                self._visit_safely(min(due, key=_turn_order))
                return True
        return False

    def heartbeat(self) -> bool:
        """Run the world, report and follow up attempts, even during fights. Returns whether to stop."""
        if self._host and not self._stop.is_set():
            self._host.take_turn()
        if time.monotonic() >= self._quiet_until and self._follow_up_timer.is_due():
            with self._backing_off():
                self._report()
                for campaign in self.campaigns.values():
                    if attempt := campaign.pending:
                        campaign.follow_up(attempt)
        return self._stop.is_set()

    def _list_hills(self) -> None:
        keys = [hill["key"] for hill in self._client.hills()]
        self._next_listing = time.monotonic() + VISIT_SECONDS
        self._opened_at = min(self._opened_at, time.monotonic())
        self._store.delete_abandoned(keys, time.time())
        self.campaigns = {
            key: self.campaigns.get(key)
            or Campaign(key, self._client, self._store, self._patience_seconds, self._cores)
            for key in keys
        }
        self._back_off = 0

    def _visit_safely(self, campaign: Campaign) -> None:
        """One hill's trouble must not keep the daemon from the others."""
        try:
            campaign.next_visit = self._visit(campaign) + time.monotonic()
        except Exception as error:
            if isinstance(error, ClientError) and _calls_for_back_off(error):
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
        self._back_off = 0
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
            campaign.offer(run, hill, others, time.time(), self.heartbeat)
        return VISIT_SECONDS if campaign.is_resting(time.time()) else 0

    def _report(self) -> None:
        if not self._reports:
            return
        try:
            if self._has_read_the_hills() and self._report_timer.is_due():
                self._report_progress()
            if self._host and self._world_timer.is_due():
                self._host.report(self._client)
        except RefusedError as error:
            if _calls_for_back_off(error):
                raise
            self._reports = error.status != HTTPStatus.FORBIDDEN
            logger.warning("The report was refused: %s", printable(str(error)))

    def _has_read_the_hills(self) -> bool:
        """Until then, the report that the server has from before a restart is more complete."""
        return bool(self._next_listing) and all(each.hill or each.trouble for each in self.campaigns.values())

    def _report_progress(self) -> None:
        hills = [progress_of(each, time.time()) for each in list(self.campaigns.values())[:REPORTED_HILLS]]
        report = {"hills": hills, "world": self._host and self._host.preset}
        if self._sign_of_life_timer.is_due() or report != self._reported:
            self._client.request("PUT", "/api/evolver", json=report)
            self._reported = report

    @contextmanager
    def _backing_off(self) -> Iterator[None]:
        """After an error, wait for as long as the server asks, or for a time that doubles with each error."""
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


def _turn_order(campaign: Campaign) -> tuple[float, int]:
    """Unread hills, then the one that has waited longest. Of new hills, the quickest rules go first."""
    return (campaign.ledger.bred_at, campaign.hill.terms.rules.max_cycles) if campaign.hill else (-1, 0)


def _calls_for_back_off(error: ClientError) -> bool:
    return error.is_passing or (isinstance(error, RefusedError) and error.status == HTTPStatus.UNAUTHORIZED)
