"""Run a method generation by generation, and keep the best warrior so far. Start at Run.until()."""

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from random import Random
from statistics import fmean

from evolver.genome.families import families_of
from evolver.genome.gene_pool import GenePool
from evolver.genome.idioms import pool_for
from evolver.genome.templates import Template
from evolver.search.arena import Arena
from evolver.search.history import GenerationRecord, ScoreMap, thinned
from evolver.search.methods import Islands
from evolver.search.population import Fitness, Individual, Newcomers, SearchContext, StepResult
from evolver.search.state import Champion, RunState
from evolver.search.workers import no_garbage_collection

CURVE_POINTS = 400
KEPT_MAPS = 12
KEPT_ANCESTORS = 120
PRECHECK_MARGIN = 4  # points that a nominee may trail by on a quarter of the confirmation's rounds
NEW_OPPONENT_GENERATIONS = 25  # between two champions joining the opponents
PAST_CHAMPIONS = 12


class _AbandonedError(Exception):
    """The run was told to stop in the middle of a generation."""


class Run:
    def __init__(
        self,
        state: RunState,
        threads: int | None = None,
        fitness: Fitness | None = None,
        newcomers: Newcomers = list,
    ) -> None:
        """`fitness` and `newcomers` are for the default method: see SearchContext."""
        self.state = state
        self.is_steady = False
        self._threads, self._fitness, self._newcomers = threads, fitness, newcomers
        self._should_stop: Callable[[], bool] = lambda: False
        self._rng = Random(state.seed)
        if state.random_words:
            self._rng.setstate((Random.VERSION, state.random_words, None))
        self.templates = {name: Template(name, text, state.rules) for name, text in state.templates.items()}
        self._held_out = Arena(state.rules, state.held_out, threads, state.work, formula=state.formula)
        self.context = self._new_context()

    def until(
        self,
        should_stop: Callable[[], bool] = lambda: False,
        generation: int | None = None,
        after_generation: Callable[[], None] = lambda: None,
    ) -> None:
        """Breed until that generation, a steady state or `should_stop`, which is also asked during fights."""
        self._should_stop = should_stop
        state = self.state
        began = time.perf_counter() - state.seconds
        while not self.is_steady and (generation is None or state.generation < generation):
            try:
                with nullcontext() if self._fitness else no_garbage_collection():
                    self._step()
            except _AbandonedError:
                return
            finally:
                state.seconds = time.perf_counter() - began
                state.random_words = self._rng.getstate()[1]
            after_generation()

    def _heartbeat(self) -> None:
        # The first generation always ends, so that there is a champion to keep.
        if self.state.champion and self._should_stop():
            raise _AbandonedError

    def _new_context(self) -> SearchContext:
        state = self.state
        opponents = [*state.opponents, *state.past_champions]
        arena = Arena(state.rules, opponents, self._threads, state.work, self._heartbeat, state.formula)
        has_idioms = isinstance(state.method, Islands) and state.method.keeps_families
        pool = pool_for(state.rules) if has_idioms else GenePool(state.rules)
        return SearchContext(
            arena,
            pool,
            self._rng,
            state.lineage,
            self.templates,
            state.assimilated,
            state.seed,
            fitness=self._fitness,
            newcomers=self._newcomers,
        )

    def _step(self) -> None:
        self._heartbeat()
        state, context = self.state, self.context
        if state.scores_are_stale:
            self._rescore()
        context.generation = state.generation
        context.champion_score = state.champion.individual.score if state.champion else -1.0
        rounds, turns = state.work.rounds, state.work.turns
        result = state.method.step(context)
        turns_per_round = (state.work.turns - turns) / max(1, state.work.rounds - rounds)
        self._crown(result.confirmed)
        for nominee in result.nominees:
            if nominee.id not in state.confirmed_ids:
                self._confirm(nominee)
                break
        self._record(result, turns_per_round)
        state.lineage.drop_distant_ancestors([member.id for member in state.method.living()])
        self.is_steady = result.is_steady
        if state.fights_own_champions and state.generation % NEW_OPPONENT_GENERATIONS == 0:
            self._add_champion_to_opponents()

    def _confirm(self, nominee: Individual) -> None:
        """Make the nominee the champion if it scores more on the run's largest sample."""
        state, context = self.state, self.context
        rounds = context.confirmation_rounds
        if context.rescored([nominee], rounds // 4)[0].score + PRECHECK_MARGIN > context.champion_score:
            [nominee] = context.rescored([nominee], rounds)
            if nominee.score > context.champion_score:
                [family] = families_of([nominee.genome], state.rules)
                self._crown([nominee._replace(family=family)])
        state.confirmed_ids = [*state.confirmed_ids[-50:], nominee.id]

    def _crown(self, confirmed: Sequence[Individual]) -> None:
        """Make each the champion of its family if it beats the present one. The best of all is the run's."""
        state, champions = self.state, dict(self.state.family_champions)
        for best in confirmed:
            if best.family not in champions or best.score > champions[best.family].individual.score:
                ancestors = state.lineage.ancestors([best.id], KEPT_ANCESTORS)
                champions[best.family] = Champion(
                    best, state.generation, self._held_out_score(best), ancestors
                )
        self._rank(champions.values())

    def _rank(self, champions: Iterable[Champion]) -> None:
        ranked = sorted(champions, key=lambda champion: -champion.individual.score)
        self.state.family_champions = {champion.individual.family: champion for champion in ranked}
        self.state.champion = next(iter(ranked), None)

    def _held_out_score(self, individual: Individual) -> float | None:
        if not self.state.held_out:
            return None
        sample = self._held_out.sample(self.context.confirmation_rounds // 2, Random(self.state.seed))
        return self._held_out.score([individual.genome], sample)[0]

    def _record(self, result: StepResult, turns_per_round: float) -> None:
        state = self.state
        scores = [score for row in result.score_map for score in row]
        if state.champion and scores:
            point = GenerationRecord(
                state.generation,
                state.champion.individual.score,
                state.champion.held_out,
                max(scores),
                fmean(scores),
                turns_per_round,
                result.win_share,
                result.tie_share,
            )
            state.history = thinned(state.history, point, CURVE_POINTS)
            state.maps = thinned(state.maps, ScoreMap(state.generation, result.score_map), KEPT_MAPS)
        state.generation += 1
        state.children += result.children

    def _add_champion_to_opponents(self) -> None:
        state = self.state
        if state.champion and state.champion.individual.genome not in state.past_champions:
            state.past_champions = [*state.past_champions, state.champion.individual.genome][-PAST_CHAMPIONS:]
            state.scores_are_stale = True
            self.context = self._new_context()

    def _rescore(self) -> None:
        state, context = self.state, self.context
        state.method.rescore(context)
        champions = {champion.individual.id: champion for champion in state.family_champions.values()}
        rescored = context.rescored(
            [each.individual for each in champions.values()], context.confirmation_rounds
        )
        self._rank(champions[each.id]._replace(individual=each) for each in rescored)
        state.confirmed_ids, state.scores_are_stale = [], False
