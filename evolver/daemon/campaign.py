"""Breed for one hill, and decide when to rest and what to send. Start at Campaign."""

import logging
import time
from collections.abc import Callable, Sequence
from random import Random

from evolver.daemon import screening, sending
from evolver.daemon.ledger import Attempt, Store
from evolver.daemon.panel import Panel
from evolver.daemon.screening import Candidate
from evolver.daemon.standings import Standings
from evolver.genome import Genome
from evolver.genome.chance import seed_or_random
from evolver.search.arena import Arena
from evolver.search.run import Run
from evolver.search.setup import new_state
from evolver.search.state import RunState
from hillclient import Client
from mars import printable

PROGRESS_POINTS = 0.5  # gains that add up to less do not put off a rest
MOST_PATIENCES = 3  # small gains can go on for days, so a hill rests after this many patiences anyway
REST_SECONDS = 3600  # after which a resting hill gets one more turn

logger = logging.getLogger(__name__)


def breeder_of(state: RunState) -> str:
    return f"the {state.preset} method"


class Campaign:
    def __init__(self, key: str, client: Client, store: Store, patience_seconds: float) -> None:
        self.key = key
        self.ledger, self.state = store.load(key)
        self.hill: Standings | None = None
        self.panel = Panel()
        self.trouble: str | None = None
        """Why the last visit failed, if it did."""
        self.next_visit = 0.0
        self._client, self._store, self._patience_seconds = client, store, patience_seconds
        self._run: Run | None = None
        self._screened: object = None

    @property
    def pending(self) -> Attempt | None:
        return next((attempt for attempt in self.ledger.attempts[-1:] if attempt.is_pending), None)

    def is_resting(self, now: float) -> bool:
        ledger = self.ledger
        spent_seconds = max(ledger.fruitless_seconds, ledger.unprovoked_seconds / MOST_PATIENCES)
        return 0 < self._patience_seconds <= spent_seconds and now < ledger.bred_at + REST_SECONDS

    def read_hill(self) -> Standings:
        """Fetch the standings. New rules end the run, and a new rival ends a rest."""
        hill = self.hill = Standings.model_validate(self._client.standings(self.key))
        self.trouble = None
        if self.state and self.state.rules != hill.terms.rules:
            self.state, self._run, self.panel = None, None, Panel()
            for attempt in self.ledger.attempts:
                attempt.genome, attempt.results = None, {}
            self._wake()
        for attempt in self.ledger.attempts:
            if attempt.genome and not attempt.genome.fits(hill.terms.rules):
                attempt.genome = None
        own = {row.warrior_id: attempt for row, attempt in self.ledger.residents(hill)}
        for attempt in own.values():
            if attempt.outcome == "failed":  # it entered, but the answer was lost and the repeat was refused
                attempt.outcome, attempt.note = "entered", ""
        rivals = [row.warrior_id for row in hill.standings if row.warrior_id not in own]
        if set(rivals) - set(self.ledger.rivals):
            self._wake()
        self.ledger.rivals = rivals
        return hill

    def prepare(self, hill: Standings) -> Run:
        """Get the run ready to breed against the hill's present warriors."""
        self.panel.fetch(self._client, hill)
        opponents = self.panel.opponents(hill, [each.results for each in self.ledger.attempts])
        if not self.state:
            self.state = new_state(self.key, hill.terms.rules, opponents, seed_or_random())
        state = self.state
        if state.opponents != opponents:
            state.opponents, state.scores_are_stale, self._run = opponents, state.generation > 0, None
        state.fights_own_champions = self.panel.is_small
        if state.past_champions and not self.panel.is_small:
            state.past_champions, state.scores_are_stale, self._run = [], True, None
        self._run = self._run or Run(state, threads=1)
        return self._run

    def breed(self, run: Run, seconds: float, heartbeat: Callable[[], bool]) -> None:
        """Breed whole generations for about `seconds`. The heartbeat returns True to stop at once."""
        state, ledger = run.state, self.ledger
        began, spent_before = time.monotonic(), time.thread_time()
        while True:
            # Gains against its own champions do not count: they can go round in circles for ever.
            before = None if state.scores_are_stale or state.fights_own_champions else state.champion
            run.until(heartbeat, state.generation + 1)
            if before and state.champion:
                ledger.gain += state.champion.individual.score - before.individual.score
            if heartbeat() or time.monotonic() - began >= seconds:
                break
        spent = time.thread_time() - spent_before  # processor time, as the machine may be busy
        ledger.fruitless_seconds += spent
        ledger.unprovoked_seconds += spent
        ledger.bred_at = time.time()
        if ledger.gain >= PROGRESS_POINTS:
            self._note_progress()
        self._store.save_run(self.key, state)
        self._store.save_ledger(self.key, ledger)

    def offer(self, run: Run, hill: Standings, others: Sequence[Candidate], now: float) -> None:
        """Begin an attempt with the champion or one of the others, if one is worth it."""
        state, candidates = run.state, list(others)
        if champion := state.champion:
            candidates.append(Candidate(champion.individual.genome, breeder_of(state), champion.ancestors))
        situation = hill.number, [candidate.genome for candidate in candidates]
        if situation == self._screened:
            return
        self._screened = situation
        arena = Arena(state.rules, state.opponents, threads=1)

        def score(genomes: list[Genome]) -> list[float]:
            # A fresh sample: the champion was chosen for its luck on the run's own.
            return arena.score(genomes, arena.sample(run.context.confirmation_rounds, Random()))

        if chosen := screening.screen(candidates, hill, self.ledger, score, now):
            self.ledger.attempts.append(screening.new_attempt(*chosen, self.key, state.rules, now))
            self.ledger.drop_old_attempts(hill)
            self._store.save_ledger(self.key, self.ledger)

    def follow_up(self, attempt: Attempt) -> None:
        before = attempt.outcome, attempt.challenge_id
        sending.advance(attempt, self.ledger, self.key, self._client, self._store.password)
        if (attempt.outcome, attempt.challenge_id) == before:
            return
        if attempt.outcome == "entered":
            self._note_progress()
        self._store.save_ledger(self.key, self.ledger)
        if not attempt.is_pending:
            logger.info("%s", printable(f"{attempt.name}: {attempt.outcome}. {attempt.note}".strip()))
            self.next_visit = 0
            self.hill = Standings.model_validate(self._client.standings(self.key))

    def _wake(self) -> None:
        self._note_progress()
        self.ledger.unprovoked_seconds = 0

    def _note_progress(self) -> None:
        self.ledger.fruitless_seconds = self.ledger.gain = 0
