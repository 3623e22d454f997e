"""The default method: small islands that climb, are judged more exactly as they earn it, and restart.

An island is scored on a cheap sample until it stalls. If it then ranks well among all that stalled at that
level, it moves to a larger sample. Otherwise it starts again from a template, random code or old champions.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from statistics import fmean
from typing import Literal, NamedTuple

from evolver.genome import operators, pack
from evolver.genome.gene_pool import below
from evolver.search.arena import Trial, scores, totals
from evolver.search.population import Brood, Child, Individual, Nursery, Outcome, Tuning, best_first
from evolver.search.racing import ROUND_DEVIATION, race

PROMOTED_SHARE = 0.25
CAUTION = 1.0  # deviations taken off a sampled score
SURE = 6  # samples after which a member plays no more at its level
SETTLED = 10**9  # in place of rounds, for a score on the run's confirmation
PROGRESS_POINTS = 0.5  # a smaller gain does not put off a stall
CROSSOVER_SHARE = 0.1
TUNING_SHARE = 0.7
CONTENDER_POINTS = 0.5  # the top level is dear, and only for those this near the champion
REVIVAL_SHARE = 0.6
HALL_SIZE = 20
KIN_SHARE = 0.5  # of their fields that two warriors on one peak have in common
RETRY_PENALTY = 8  # points that a template's claim to an island loses with each try


class Scale(NamedTuple):
    islands: int
    members: int
    brood: int
    patience: int
    screens: tuple[int, ...]
    levels: tuple[int, ...]
    """Rounds in each level's yardstick. The run's confirmation is the level above these."""


def scale_for(max_cycles: int) -> Scale:
    """The dearer a round, the fewer islands and children."""
    if max_cycles <= 2000:
        return Scale(2, 8, 384, 8, (24, 64, 200, 600, 1500), (240, 800, 2400))
    if max_cycles <= 20_000:
        return Scale(3, 6, 64, 6, (24, 96, 400, 1500), (400, 1600))
    return Scale(3, 4, 27, 6, (24, 80, 400), (240, 1000))


@dataclass
class Island:
    origin: str = ""
    members: list[Individual] = field(default_factory=list)
    level: int = 0
    record: float = 0.0
    idle: int = 0
    tried: set[int] = field(default_factory=set)
    """Hashes of the genomes raced at this level."""


@dataclass
class Islands:
    name: Literal["islands"] = "islands"
    constants_only: bool = False
    islands: list[Island] = field(default_factory=list)
    hall: list[Individual] = field(default_factory=list)
    stalls: dict[str, list[float]] = field(default_factory=dict)
    template_claims: dict[str, float] = field(default_factory=dict)

    def living(self) -> list[Individual]:
        return [*self.hall, *(member for island in self.islands for member in island.members)]

    def rescore(self, nursery: Nursery) -> None:
        self.stalls.clear()
        self.hall = nursery.rescored(self.hall, nursery.confirmation_rounds // 4)
        for island in self.islands:
            island.members = [member._replace(rounds=1) for member in island.members]
            _move_to_level(island, island.level, nursery)

    def step(self, nursery: Nursery) -> Outcome:
        scale = scale_for(nursery.arena.rules.max_cycles)
        self.islands = self.islands or [Island() for _ in range(scale.islands)]
        if nursery.templates and not self.template_claims:
            self._screen_templates(scale, nursery)
        for index, island in enumerate(self.islands):
            if _has_stalled(island, scale) and not self._promote(island, nursery):
                self.islands[index] = Island()
        # The lowest level has the fewest screens, so its island ends first and has time to breed again.
        first, *others = sorted(range(len(self.islands)), key=lambda index: self.islands[index].level)
        trials = [self._generation(index, index == first, scale, nursery) for index in (first, *others)]
        children = sum(nursery.arena.hold(trials))
        leaders = [best for island in self.islands for best in island.members[:2]]
        nominees = [best for best in leaders if _assured_score(best) > nursery.champion_score]
        score_map = [[member.score for member in island.members] for island in self.islands]
        return Outcome(best_first(nominees), children, score_map)

    def _generation(self, index: int, breeds_ahead: bool, scale: Scale, nursery: Nursery) -> Trial[int]:
        """Returns how many children the island had."""
        island, turn = self.islands[index], nursery.generation * len(self.islands) + index
        if island.members:
            brood = nursery.brood(self._breed, island.members, island.tried, turn)
        else:
            brood = Brood.of(self._founders(island, scale, nursery), island.tried, nursery.arena.rules)
        yield from _select(island, brood, scale, nursery)
        if breeds_ahead and island.members and not _has_stalled(island, scale):
            nursery.brood(self._breed, island.members, island.tried, turn + len(self.islands))
        return brood.bred

    def _promote(self, island: Island, nursery: Nursery) -> bool:
        if not island.members:
            return False
        proven_score = partial(_assured_score, caution=2.5 * CAUTION)
        best = max(island.members, key=proven_score)
        self.hall = _unrelated(sorted([*self.hall, best], key=proven_score, reverse=True))[:HALL_SIZE]
        if _is_on_top_level(island, nursery):
            return False
        # Each origin has its own league, or revived champions would shut out every new family.
        league = self.stalls.setdefault(f"{island.origin} {island.level}", [])
        ahead = sum(score > best.score for score in league)
        is_promoted = ahead <= PROMOTED_SHARE * len(league)
        if island.level == len(scale_for(nursery.arena.rules.max_cycles).levels) - 1:
            is_promoted = best.score + CONTENDER_POINTS > nursery.champion_score
        if is_promoted:
            _move_to_level(island, island.level + 1, nursery)
        league[:] = [*league[-99:], best.score]
        return is_promoted

    def _founders(self, island: Island, scale: Scale, nursery: Nursery) -> list[Child]:
        rng = nursery.rng
        revival_chance = (
            0 if self.constants_only else REVIVAL_SHARE * min(1, len(self.hall) / (HALL_SIZE / 2))
        )
        if rng.random() < revival_chance:
            island.origin = "hall"
            mother = self.hall[int(len(self.hall) * rng.random() ** 2)]
            return [_shaken(mother, rng.choice(self.hall), nursery) for _ in range(scale.brood)]
        if nursery.assimilated and (island is self.islands[0] or rng.random() < 0.5):
            island.origin = "assimilated"
            return [Child(genome, "assimilated") for genome in nursery.assimilated]
        if nursery.templates:
            island.origin = "template"
            template = nursery.templates[self._next_template()]
            return [Child(template.genome, template.name, (), Tuning(template.name, template.written))]
        island.origin = "random"
        return [Child(nursery.pool.genome(rng), "random") for _ in range(scale.brood)]

    def _screen_templates(self, scale: Scale, nursery: Nursery) -> None:
        genomes = [template.genome for template in nursery.templates.values()]
        points = nursery.arena.score(genomes, nursery.yardstick(scale.levels[0]))
        self.template_claims = dict(zip(nursery.templates, points, strict=True))

    def _next_template(self) -> str:
        name = max(self.template_claims, key=self.template_claims.__getitem__)
        self.template_claims[name] -= RETRY_PENALTY
        return name

    def _breed(self, members: Sequence[Individual], nursery: Nursery) -> list[Child]:
        rng = nursery.rng
        brood: list[Child | None] = []
        mutant: Child | None = None
        for _ in range(scale_for(nursery.arena.rules.max_cycles).brood):
            parent = members[math.floor(len(members) * rng.random() ** 2)]
            if self.constants_only or (parent.tuning and rng.random() < TUNING_SHARE):
                brood.append(_retuned(parent, nursery))
            elif rng.random() < CROSSOVER_SHARE:
                brood.append(_crossed(parent, members[below(len(members), rng)], nursery))
            elif parent.tuning:
                brood.append(_mutated(parent, nursery))
            elif mutant and rng.random() < operators.AGAIN_CHANCE:
                brood.append(mutant := _mutated_again(mutant, nursery))
            else:
                brood.append(mutant := _mutated(parent, nursery))
        return [child for child in brood if child]


def _retuned(parent: Individual, nursery: Nursery) -> Child | None:
    if not parent.tuning or not parent.tuning.values:
        return None
    template = nursery.templates[parent.tuning.template]
    values = template.other_values(parent.tuning.values, nursery.rng)
    genome = template.retune(parent.genome, parent.tuning.values, values)
    return Child(genome, "tune", (parent.id,), Tuning(template.name, values)) if genome else None


def _mutated(parent: Individual, nursery: Nursery) -> Child:
    mutation = operators.any_mutation(nursery.rng)
    tuning = None if mutation in operators.MOVES_LINES else parent.tuning
    return Child(mutation(parent.genome, nursery.pool, nursery.rng), mutation.__name__, (parent.id,), tuning)


def _mutated_again(sibling: Child, nursery: Nursery) -> Child:
    """A child with several mutations costs only one when it goes on from a sibling."""
    genome = operators.any_mutation(nursery.rng)(sibling.genome, nursery.pool, nursery.rng)
    return Child(genome, sibling.operator, sibling.parents)


def _crossed(mother: Individual, father: Individual, nursery: Nursery) -> Child:
    genome = operators.safe_crossover(mother.genome, father.genome, nursery.pool, nursery.rng)
    return Child(genome, "safe_crossover", (mother.id, father.id))


def _shaken(mother: Individual, father: Individual, nursery: Nursery) -> Child:
    """Far enough from an old champion to climb another peak."""
    child, pool, rng = _crossed(mother, father, nursery), nursery.pool, nursery.rng
    genome = child.genome
    for mutation in (rng.choice((operators.new_line, operators.insert_line)), operators.new_operand):
        genome = mutation(genome, pool, rng)
    return child._replace(genome=genome)


def _unrelated(ranked: list[Individual]) -> list[Individual]:
    """The best from each peak."""

    def are_kin(one: Individual, other: Individual) -> bool:
        lines = zip(one.genome.code, other.genome.code, strict=False)
        shared = sum((ours[1] == theirs[1]) + (ours[2] == theirs[2]) for ours, theirs in lines)
        return shared > KIN_SHARE * 2 * len(one.genome.code)

    kept: list[Individual] = []
    for member in ranked:
        if not any(are_kin(member, better) for better in kept):
            kept.append(member)
    return kept


def _has_stalled(island: Island, scale: Scale) -> bool:
    return island.idle >= scale.patience * (1 + island.level / 2)


def _is_on_top_level(island: Island, nursery: Nursery) -> bool:
    return island.level == len(scale_for(nursery.arena.rules.max_cycles).levels)


def _move_to_level(island: Island, level: int, nursery: Nursery) -> None:
    if level == len(scale_for(nursery.arena.rules.max_cycles).levels):
        confirmed = nursery.rescored(island.members, nursery.confirmation_rounds)
        island.members = [member._replace(rounds=SETTLED) for member in confirmed]
    island.level, island.idle, island.tried = level, 0, set()
    island.record = _standing(island)


def _select(island: Island, brood: Brood, scale: Scale, nursery: Nursery) -> Trial[None]:
    """Race the brood, let the finalists and the members play one more sample, and keep the best."""
    arena, members = nursery.arena, island.members
    is_settled = _is_on_top_level(island, nursery)
    if is_settled:
        final = nursery.yardstick(nursery.confirmation_rounds)
    else:
        # A small sample that stayed the same would be learnt: its best scores 20 points too high.
        final = arena.sample(scale.levels[island.level], nursery.rng)
    screens = [rounds for rounds in scale.screens if 2 * rounds <= final.rounds]
    bar = members[len(members) // 2].score if members else 0.0
    elders = pack([member.genome for member in members], arena.rules)
    finishers = yield from race(arena, brood.packed, elders, screens, bar, nursery.rng)
    finalists = [brood.children[index] for index in finishers]
    unsure = [member for member in members if not is_settled and member.rounds < SURE * final.rounds]
    players = pack([child.genome for child in finalists] + [old.genome for old in unsure], arena.rules)
    points = scores(totals((yield from arena.fighting(players, final)))).tolist()

    weight = SETTLED if is_settled else final.rounds
    ranked = [nursery.admit(child, score, weight) for child, score in zip(finalists, points, strict=False)]
    ranked += [
        _pooled(old, score, weight) for old, score in zip(unsure, points[len(finalists) :], strict=True)
    ]
    ranked += [member for member in members if member not in unsure]
    island.members = _varied(sorted(ranked, key=_assured_score, reverse=True), scale.members)
    island.tried.update(brood.hashes)
    island.idle += 1
    if _standing(island) > island.record + PROGRESS_POINTS:
        island.record, island.idle = _standing(island), 0


def _pooled(member: Individual, score: float, rounds: int) -> Individual:
    total = member.rounds + rounds
    return member._replace(score=(member.score * member.rounds + score * rounds) / total, rounds=total)


def _assured_score(member: Individual, caution: float = CAUTION) -> float:
    """A newcomer is the luckiest of many, so a score counts for less the fewer rounds it rests on."""
    return member.score - caution * ROUND_DEVIATION / math.sqrt(member.rounds)


def _standing(island: Island) -> float:
    return fmean(map(_assured_score, island.members[:2])) if island.members else 0.0


def _varied(ranked: list[Individual], size: int) -> list[Individual]:
    """The best, without clones, and with at most half of the places for any one family."""
    kept: dict[float, Individual] = {}
    families: Counter[tuple[int, ...]] = Counter()
    for member in ranked:
        family = member.genome.forms
        if len(kept) < size and member.score not in kept and families[family] < size / 2:
            kept[member.score] = member
            families[family] += 1
    return list(kept.values())
