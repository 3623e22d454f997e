"""The default method: small populations, each of one family, that improve until they stall. Start at Islands.

A stalled island moves on to larger samples if it ranks well in its own family. Otherwise a new island takes
its place, for the family that has gained most for the time that it has had.
"""

import math
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal

from evolver.search.methods.islands.brood import Brood, Order, raise_brood
from evolver.search.methods.islands.children import favouring_the_first
from evolver.search.methods.islands.hall import PLACES_FOR_A_FAMILY, by_family, with_entries
from evolver.search.methods.islands.island import ANY_FAMILY, Island, proven_score
from evolver.search.methods.islands.newcomers import as_unscored, confirmed, screened, starting_warriors
from evolver.search.methods.islands.playoff import after_playoff
from evolver.search.methods.islands.promise import promises
from evolver.search.methods.islands.scale import OWN_FITNESS, Scale, scale_for
from evolver.search.population import Individual, SearchContext, StepResult
from evolver.search.workers import run_tasks

PROMOTED_SHARE = 0.3
REMEMBERED_STALLS = 50
CONTENDER_POINTS = 3  # the top level is costly, so only islands this near their family's best reach it
ORIGINS = {"resumed": 3, "random": 27, "redrawn": 35, "crossed": 35}  # in percent
ORIGINS_FROM_TEMPLATES = {"resumed": 75, "redrawn": 25}


@dataclass
class Islands:
    name: Literal["islands"] = "islands"
    constants_only: bool = False
    keeps_families: bool = True
    """Without this, all warriors compete as one family. That gains faster at first, but explores less."""
    size: int | None = None
    """The number of islands, if not the usual one for the rules."""
    islands: list[Island] = field(default_factory=list)
    hall: list[Individual] = field(default_factory=list)
    waiting: list[Individual] | None = None
    """The starting warriors that have yet to enter the hall. None before they are chosen."""
    stalls: dict[str, list[float]] = field(default_factory=dict)
    """The scores at which islands stalled, by family, origin and level."""
    generations: dict[str, int] = field(default_factory=dict)
    """The time that each family has had: the generations of all its islands."""

    def living(self) -> list[Individual]:
        islanders = [each for island in self.islands for each in (*island.members, *island.parents)]
        return [*self.hall, *islanders, *(self.waiting or [])]

    def rescore(self, context: SearchContext) -> None:
        self.hall = with_entries([], confirmed(as_unscored(self.hall, context), context))
        self.stalls.clear()
        for island in self.islands:
            island.members, island.record, island.idle = as_unscored(island.members, context), None, 0
            island.family = self._family_of(island.members[0]) if island.members else island.family

    def step(self, context: SearchContext) -> StepResult:
        scale = OWN_FITNESS if context.fitness else scale_for(context.arena.rules.max_cycles)
        newcomers = self._admit_newcomers(scale, context)
        while len(self.islands) < (scale.islands if self.size is None else self.size):
            self.islands.append(self._new_island(scale, context))

        children = sum(scale.broods * scale.levels[island.level].brood for island in self.islands)
        islands, hopefuls = self._next_generation(scale, context)
        entries = {each.id: each for each in self._judged(hopefuls, context)}
        self.hall = with_entries(self.hall, entries.values())
        self.islands = []
        for island in islands:
            self.generations[island.family] = self.generations.get(island.family, 0) + 1
            island.members = [entries.get(member.id, member) for member in island.members]
            if island.members and not _has_stalled(island, scale):
                self.islands.append(island)
            elif island.members and self._earns_promotion(island, scale, context):
                self.islands.append(replace(island, level=island.level + 1, record=None, idle=0))
        leaders = [members[0] for members in by_family(self.hall).values()]
        score_map = [[member.score for member in island.members] for island in islands if island.members]
        score_map = score_map or [[each.score for each in leaders]]
        return StepResult([], newcomers + children, score_map, confirmed=leaders)

    def _admit_newcomers(self, scale: Scale, context: SearchContext) -> int:
        """Returns how many. The starting warriors enter a few at a time, as each costs a confirmation."""
        if self.waiting is None:
            self.waiting = starting_warriors(scale, context)
        newcomers = [*self.waiting[: scale.arrivals], *screened(context.newcomers(), context)]
        self.hall = with_entries(self.hall, self._judged(newcomers, context))
        del self.waiting[: scale.arrivals]
        return len(newcomers)

    def _judged(self, entries: list[Individual], context: SearchContext) -> list[Individual]:
        """With the scores that they have in the hall."""
        scored = confirmed(entries, context)
        return [after_playoff(each, self.hall[0], context) for each in scored] if self.hall else scored

    def _family_of(self, member: Individual) -> str:
        """The one that it competes in."""
        return member.family if self.keeps_families else ANY_FAMILY

    def _records(self) -> dict[str, float]:
        return {self._family_of(member): member.score for member in reversed(self.hall)}

    def _next_generation(self, scale: Scale, context: SearchContext) -> tuple[list[Island], list[Individual]]:
        """The islands with their new members, and the individuals that may deserve a place in the hall."""
        records = self._records()
        broods = iter(self._raise_broods(scale, context))
        islands: list[Island] = []
        hopefuls: list[Individual] = []
        for old in self.islands:
            candidates = [each for _ in range(scale.broods) for each in _admitted(next(broods), context)]
            own = [each for each in candidates if old.accepts(each.family)]
            islands.append(island := old.with_members(own, scale.members))
            strays = [each for each in candidates if not old.accepts(each.family)]
            ranked = sorted([*island.members, *strays], key=proven_score)
            best = {self._family_of(each): each for each in ranked}
            hopefuls += [
                each
                for family, each in best.items()
                if proven_score(each) > records.get(family, -math.inf)
                or (each in island.members and _has_stalled(island, scale))
            ]
        return islands, hopefuls

    def _raise_broods(self, scale: Scale, context: SearchContext) -> list[Brood]:
        tasks = []
        for island in self.islands:
            level, seed = scale.levels[island.level], context.rng.getrandbits(64)
            for index in range(scale.broods):
                to_replay = island.members[index :: scale.broods]
                tasks.append(partial(raise_brood, Order(island, level, to_replay, seed, self.constants_only)))
        # The first generation cannot be stopped, so it does not wait for processes to start.
        return run_tasks(tasks, context, in_processes=scale.broods > 1 and context.generation > 0)

    def _earns_promotion(self, island: Island, scale: Scale, context: SearchContext) -> bool:
        best, levels_left = max(island.members, key=proven_score), len(scale.levels) - 1 - island.level
        claims = self._promises(context)
        if not levels_left or claims.get(island.family, -math.inf) + 1 < max(claims.values()):
            return False
        if levels_left == 1:
            return best.score + CONTENDER_POINTS > self._records().get(island.family, 0)
        # Only islands of the same origin compete, or those bred from the hall would shut out random code.
        earlier = self.stalls.setdefault(f"{island.family} {island.origin} {island.level}", [])
        is_promoted = sum(score > best.score for score in earlier) <= PROMOTED_SHARE * len(earlier)
        earlier[:] = [*earlier, best.score][-REMEMBERED_STALLS:]
        return is_promoted

    def _promises(self, context: SearchContext) -> dict[str, float]:
        return promises(self._records(), self.generations, self.islands, bool(context.templates))

    def _new_island(self, scale: Scale, context: SearchContext) -> Island:
        rng, claims = context.rng, self._promises(context)
        family = max(claims, key=claims.__getitem__)
        members = [each for each in self.hall if self._family_of(each) == family][:PLACES_FOR_A_FAMILY]
        mother = favouring_the_first(members, rng)
        origins = ORIGINS_FROM_TEMPLATES if context.templates else ORIGINS
        [origin] = rng.choices(list(origins), list(origins.values()))
        if origin == "resumed" or (context.templates and not (mother.tuning and family in self.generations)):
            return Island("resumed", [mother], min(1, len(scale.levels) - 1), family=family)
        return Island(origin, family=family, parents=[mother, rng.choice(members)])


def _has_stalled(island: Island, scale: Scale) -> bool:
    return island.idle >= scale.levels[island.level].patience


def _admitted(brood: Brood, context: SearchContext) -> list[Individual]:
    newborn = [
        context.admit(child, score, rounds)._replace(family=family)
        for child, family, score, rounds in brood.finalists
    ]
    return [*newborn, *brood.replayed]
