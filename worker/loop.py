"""Lease a batch, fight it and store the results, until none waits. Start at Worker.drain()."""

import logging
import os
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from itertools import groupby

from sqlalchemy.exc import OperationalError

import mars
from hill.periodic import repeating
from hill.queue.jobs import count_waiting, load_match_rules
from hill.queue.leases import (
    Claim,
    MatchTallies,
    claim_next,
    give_back,
    record_failures,
    renew,
    store_results,
)
from hill.rules.fighting import fight_matches
from hill.storage.database import Database
from hill.storage.models import Batch
from hill.storage.models.base import utc_now
from hill.storage.programs import load_programs
from worker.settling import settle_complete_jobs

log = logging.getLogger(__name__)

BEATS_PER_LEASE = 5  # a lease survives three missed beats
MAX_THREADS_PER_BATCH = 8  # every slot may start this many at once


class CalledOffError(Exception):
    """The worker is stopping, or the batch is no longer its own."""


class Worker:
    """Fights batches from the queue. A process has one, which several threads may use at once."""

    def __init__(self, database: Database, name: str | None = None) -> None:
        self.database = database
        self.name = name or f"{socket.gethostname()}:{os.getpid()}"
        self.cores = database.settings.worker_cores or mars.usable_cores()
        self.stopping = threading.Event()
        self.matches_fought = 0
        self.worked_at: datetime | None = None
        self._held: set[Claim] = set()
        self._claiming = threading.Lock()

    def drain(self) -> None:
        """Fight batches, in the order that the database gives, until none waits."""
        while not self.stopping.is_set() and self.fight_next():
            pass

    def fight_next(self) -> bool:
        """Claim, fight and store one batch. Returns whether there was one."""
        claim = self._claim()
        if claim is None:
            return False
        try:
            self._complete(claim)
        finally:
            self._held.discard(claim)
        return True

    def reclaim(self) -> None:
        """Requeue at once what a dead process of this name held. The caller knows that it is dead."""
        with self.database.write() as session:
            record_failures(session, Batch.worker == self.name)

    @contextmanager
    def heartbeat(self) -> Iterator[None]:
        """Keep this process's leases alive. Leaving stops its fights."""
        beat_seconds = self.database.settings.lease_seconds / BEATS_PER_LEASE
        with repeating("heartbeat", self._renew_leases, beat_seconds):
            try:
                yield
            finally:
                self.stopping.set()

    def _claim(self) -> Claim | None:
        with self._claiming:
            held = self._held.copy()
            if any(claim.is_suspect for claim in held):
                return None
            with self.database.write(redoable=True) as session:
                claim = claim_next(session, self.name, self._lease_end(), is_idle=not held)
            if claim:
                self._held.add(claim)
            return claim

    def _complete(self, claim: Claim) -> None:
        try:
            results = self._fight(claim)
            with self.database.write(redoable=True) as session:
                job_is_complete = store_results(session, claim, results)
        except (CalledOffError, OperationalError) as error:  # neither is the batch's fault
            with self.database.write() as session:
                give_back(session, claim)
            if isinstance(error, OperationalError):
                raise
        except Exception:
            log.exception("Batch %d of job %d failed", claim.batch_id, claim.job_id)
            with self.database.write() as session:
                record_failures(session, claim.still_holds)
        else:
            self.matches_fought += len(results)
            self.worked_at = utc_now()
            if job_is_complete:
                settle_complete_jobs(self.database, first=claim.job_id)

    def _fight(self, claim: Claim) -> list[MatchTallies]:
        def check_still_wanted(_rounds_done: int) -> None:
            self.worked_at = utc_now()
            if self.stopping.is_set() or claim not in self._held:
                raise CalledOffError

        with self.database.read() as session:
            under = load_match_rules(session, claim.job_id)
            programs = load_programs(session, {each for entrants, _ in claim.pairings for each in entrants})
            # The last batches spread their rounds, so that no core idles while a long match ends.
            is_among_last = count_waiting(session, self.cores) < self.cores
        if under is None:
            raise CalledOffError
        threads = min(self.cores, MAX_THREADS_PER_BATCH) if is_among_last or claim.is_suspect else 1
        codes = list(programs.values())
        seat_of = {program_id: seat for seat, program_id in enumerate(programs)}
        results: list[MatchTallies] = []
        for _, same_size in groupby(claim.pairings, key=lambda pairing: len(pairing.entrants)):
            entrants, positions = zip(*same_size, strict=True)
            seats = [[seat_of[each] for each in match] for match in entrants]
            results += fight_matches(under, codes, seats, positions, threads, check_still_wanted).tolist()
        return results

    def _renew_leases(self) -> None:
        if claims := self._held.copy():
            with self.database.write(redoable=True) as session:
                kept = renew(session, claims, self._lease_end())
            self._held -= {claim for claim in claims if claim.batch_id not in kept}

    def _lease_end(self) -> datetime:
        return utc_now() + timedelta(seconds=self.database.settings.lease_seconds)
