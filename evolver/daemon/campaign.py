"""Breed for one hill, and decide when to rest and what to send. Start at Campaign."""

import logging
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from evolver.daemon import screening, sending
from evolver.daemon.ledger import Attempt, Store
from evolver.daemon.panel import Panel
from evolver.daemon.published import Published
from evolver.daemon.scorer import Scorer
from evolver.daemon.screening import Candidate, candidates_of
from evolver.daemon.standings import Standings
from evolver.genome.chance import seed_or_random
from evolver.genome.families import families_of
from evolver.reports.families import family_champions
from evolver.search.run import Run
from evolver.search.setup import new_state
from evolver.search.state import RunState
from hillclient import Client
from mars import Rules, printable

PROGRESS_POINTS = 0.5  # gains that add up to less do not put off a rest
MOST_PATIENCES = 3  # small gains can go on for days, so a hill rests after this many patiences anyway
REST_SECONDS = 3600  # after which a resting hill gets one more turn
TURNS_A_SECOND = 300_000_000  # about what one core plays while breeding, with Python's share of the time

logger = logging.getLogger(__name__)


class _StoppedError(Exception):
    """The daemon was told to stop while it looked for a candidate."""


def breeder_of(state: RunState) -> str:
    return f"the {state.preset} method"


class Campaign:
    def __init__(self, key: str, client: Client, store: Store, patience_seconds: float, cores: int) -> None:
        self.key = key
        self.ledger, self.state = store.load(key)
        self.hill: Standings | None = None
        self.panel = Panel()
        self.trouble: str | None = None
        """Why the last visit failed, if it did."""
        self.near_copies: dict[str, int] = {}
        """The families that the last screening held back, each with the warrior that it copies."""
        self.next_visit = 0.0
        self._cores = cores
        self._published: Published | None = None
        self._scorer: Scorer | None = None
        self._client, self._store, self._patience_seconds = client, store, patience_seconds
        self._run: Run | None = None
        self._screened: object = None

    @property
    def pending(self) -> Attempt | None:
        return next((attempt for attempt in self.ledger.attempts[-1:] if attempt.is_pending), None)

    @property
    def published(self) -> Published:
        if not self._published:  # an attempt from before a restart is followed up before the first visit
            self.read_hill()
        assert self._published
        return self._published

    def is_resting(self, now: float) -> bool:
        ledger = self.ledger
        spent_seconds = max(ledger.fruitless_seconds, ledger.unprovoked_seconds / MOST_PATIENCES)
        return 0 < self._patience_seconds <= spent_seconds and now < ledger.bred_at + REST_SECONDS

    def read_hill(self) -> Standings:
        """Fetch the standings. New rules end the run, and a new rival ends a rest."""
        hill = self.hill = Standings.model_validate(self._client.standings(self.key))
        self.trouble = None
        rules = hill.terms.rules
        if self.state and self.state.rules != rules:
            self.state, self._run, self._scorer, self.near_copies = None, None, None, {}
            for attempt in self.ledger.attempts:
                attempt.genome, attempt.results = None, {}
            self.ledger.originals = []
            self._wake()
        for attempt in self.ledger.attempts:
            if attempt.genome and not attempt.genome.fits(rules):
                attempt.genome = None
        if not self._published or self._published.rules != rules:
            self._published = Published(self._client, rules)
            self._name_families(rules)
        originals = set(self.ledger.originals)
        self.ledger.note_originals(hill)
        if not originals.issuperset(self.ledger.originals):
            self._store.save_ledger(self.key, self.ledger)
        self._published.keep_only({*self.ledger.originals, *(row.warrior_id for row in hill.standings)})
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
        self.panel.fetch(self.published, hill)
        opponents = self.panel.opponents(hill, [each.results for each in self.ledger.attempts])
        if not self.state:
            self.state = new_state(self.key, hill.terms.rules, opponents, seed_or_random())
        state = self.state
        if (state.opponents, state.formula) != (opponents, hill.terms.duel_formula):
            state.opponents, state.formula = opponents, hill.terms.duel_formula
            state.scores_are_stale, self._run = state.generation > 0, None
        state.fights_own_champions = self.panel.is_small
        if state.past_champions and not self.panel.is_small:
            state.past_champions, state.scores_are_stale, self._run = [], True, None
        self._run = self._run or Run(state, self._cores)
        return self._run

    def breed(self, run: Run, seconds: float, heartbeat: Callable[[], bool]) -> None:
        """Breed whole generations for about `seconds`. The heartbeat returns True to stop at once."""
        state, ledger = run.state, self.ledger
        began, turns_before = time.monotonic(), state.work.turns
        while True:
            # Gains against its own champions do not count: they can go round in circles for ever.
            before = None if state.scores_are_stale or state.fights_own_champions else state.champion
            run.until(heartbeat, state.generation + 1)
            if before and state.champion:
                ledger.gain += state.champion.individual.score - before.individual.score
            if heartbeat() or time.monotonic() - began >= seconds:
                break
        # Counted in turns, which are the same on any number of cores, however busy the machine is.
        spent = (state.work.turns - turns_before) / TURNS_A_SECOND
        ledger.fruitless_seconds += spent
        ledger.unprovoked_seconds += spent
        ledger.bred_at = time.time()
        if ledger.gain >= PROGRESS_POINTS:
            self._note_progress()
        self._store.save_run(self.key, state)
        self._store.save_ledger(self.key, ledger)

    def offer(
        self,
        run: Run,
        hill: Standings,
        others: Sequence[Candidate],
        now: float,
        heartbeat: Callable[[], bool],
    ) -> None:
        """Begin an attempt with the champion of a family or one of the others, if one is worth it."""
        state = run.state
        champions = [(each.individual.genome, each.ancestors) for each in family_champions(state).values()]
        situation = hill.number, [genome for genome, _ in champions], [each.genome for each in others]
        if situation == self._screened:
            return
        if not self._scorer or self._scorer.run is not run:
            self._scorer = Scorer(run)
        candidates = [*others, *candidates_of(breeder_of(state), champions, state.rules)]
        with suppress(_StoppedError):
            if chosen := self._choose(candidates, hill, self._scorer, now, heartbeat):
                self.ledger.attempts.append(screening.new_attempt(*chosen, self.key, state.rules, now))
                self.ledger.drop_old_attempts(hill)
                self._store.save_ledger(self.key, self.ledger)
            self._screened = situation

    def _choose(
        self,
        candidates: Sequence[Candidate],
        hill: Standings,
        scorer: Scorer,
        now: float,
        heartbeat: Callable[[], bool],
    ) -> tuple[Candidate, float] | None:
        """The first candidate that is worth a trial and copies nobody, and its expected score."""

        def beat() -> None:
            if heartbeat():
                raise _StoppedError

        reported, self.near_copies = self.near_copies, {}
        score = partial(scorer.score, heartbeat=beat)
        for candidate, expected in screening.worth_a_trial(candidates, hill, self.ledger, score, now):
            original = self.published.original_of(candidate.genome, self.ledger.originals, beat)
            if original is None:
                return candidate, expected
            self.near_copies[candidate.family] = original
            if reported.get(candidate.family) != original:
                message = "%s: the best %s is a near copy of warrior %d, and is not sent."
                logger.info(message, printable(self.key), candidate.family, original)
        return None

    def follow_up(self, attempt: Attempt) -> None:
        published = self.published
        before = attempt.outcome, attempt.challenge_id
        sending.advance(attempt, self.ledger, self.key, self._client, self._store.password, published)
        if (attempt.outcome, attempt.challenge_id) == before:
            return
        if attempt.outcome == "entered":
            self._note_progress()
        self._store.save_ledger(self.key, self.ledger)
        if not attempt.is_pending:
            logger.info("%s", printable(f"{attempt.name}: {attempt.outcome}. {attempt.note}".strip()))
            self.next_visit = 0
            self.hill = Standings.model_validate(self._client.standings(self.key))

    def _name_families(self, rules: Rules) -> None:
        """A ledger of an earlier version names no families, or names them otherwise."""
        for attempt in self.ledger.attempts:
            if attempt.genome:
                [attempt.family] = families_of([attempt.genome], rules)

    def _wake(self) -> None:
        self._note_progress()
        self.ledger.unprovoked_seconds = 0

    def _note_progress(self) -> None:
        self.ledger.fruitless_seconds = self.ledger.gain = 0
