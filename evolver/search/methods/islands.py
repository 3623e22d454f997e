"""The default method: a few small populations that improve, and restart when they stall. Start at Islands.

An island is scored on a small sample until it stalls. If it then ranks well among all that stalled at that
level, it moves to a larger sample. Otherwise it starts again from a template, random code or the hall, which
keeps the best warriors of earlier islands.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from statistics import fmean
from typing import Literal, NamedTuple

from evolver.genome import operators
from evolver.genome.chance import below
from evolver.search.arena import Evaluation, totals
from evolver.search.packing import pack
from evolver.search.population import Brood, Child, Individual, SearchContext, StepResult, Tuning, best_first
from evolver.search.racing import ROUND_DEVIATION, race

PROMOTED_SHARE = 0.25
CAUTION = 1.0  # standard deviations taken off a sampled score
MOST_SAMPLES = 6  # samples after which a member plays no more at its level
CONFIRMED_ROUNDS = 10**9  # in place of rounds, for a score on the run's confirmation
PROGRESS_POINTS = 0.5  # a smaller gain does not put off a stall
CROSSOVER_SHARE = 0.1
TUNING_SHARE = 0.7
CONTENDER_POINTS = 0.5  # the top level is costly, so only islands this near the champion reach it
REVIVAL_CHANCE = 0.6
HALL_SIZE = 20
RELATED_SHARE = 0.5  # two warriors with more than this share of equal fields are relatives
RETRY_PENALTY = 8  # points taken off a template's score each time it starts an island, so others get a turn


class Scale(NamedTuple):
    islands: int
    members: int
    brood: int
    patience: int
    stages: tuple[int, ...]
    levels: tuple[int, ...]
    """Rounds in each level's sample. The run's confirmation is the level above these."""


def scale_for(max_cycles: int) -> Scale:
    """The longer a round can last, the fewer islands and children."""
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

    def rescore(self, context: SearchContext) -> None:
        self.stalls.clear()
        self.hall = context.rescored(self.hall, context.confirmation_rounds // 4)
        for island in self.islands:
            island.members = [member._replace(rounds=1) for member in island.members]
            _move_to_level(island, island.level, context)

    def step(self, context: SearchContext) -> StepResult:
        scale = scale_for(context.arena.rules.max_cycles)
        self.islands = self.islands or [Island() for _ in range(scale.islands)]
        if context.templates and not self.template_claims:
            self._score_templates(scale, context)
        for index, island in enumerate(self.islands):
            if _has_stalled(island, scale) and not self._promote(island, context):
                self.islands[index] = Island()
        # The lowest level has the fewest stages, so its island ends first and has time to breed again.
        first, *others = sorted(range(len(self.islands)), key=lambda index: self.islands[index].level)
        evaluations = [self._advance(index, index == first, scale, context) for index in (first, *others)]
        children = sum(context.arena.run_evaluations(evaluations))
        leaders = [best for island in self.islands for best in island.members[:2]]
        nominees = [best for best in leaders if _cautious_score(best) > context.champion_score]
        score_map = [[member.score for member in island.members] for island in self.islands]
        return StepResult(best_first(nominees), children, score_map)

    def _advance(
        self, index: int, breeds_ahead: bool, scale: Scale, context: SearchContext
    ) -> Evaluation[int]:
        """Returns how many children the island had."""
        island, turn = self.islands[index], context.generation * len(self.islands) + index
        if island.members:
            brood = context.brood(self._breed, island.members, island.tried, turn)
        else:
            brood = Brood.of(self._founders(island, scale, context), island.tried, context.arena.rules)
        yield from _select(island, brood, scale, context)
        if breeds_ahead and island.members and not _has_stalled(island, scale):
            context.brood(self._breed, island.members, island.tried, turn + len(self.islands))
        return brood.bred

    def _promote(self, island: Island, context: SearchContext) -> bool:
        """Offer a stalled island's best to the hall, and move the island up a level if it has earned that."""
        if not island.members:
            return False
        proven_score = partial(_cautious_score, caution=2.5 * CAUTION)
        best = max(island.members, key=proven_score)
        self.hall = _unrelated(sorted([*self.hall, best], key=proven_score, reverse=True))[:HALL_SIZE]
        if _is_on_top_level(island, context):
            return False
        # Islands compete only with those of the same origin, or the hall would shut out every new family.
        earlier = self.stalls.setdefault(f"{island.origin} {island.level}", [])
        ahead = sum(score > best.score for score in earlier)
        is_promoted = ahead <= PROMOTED_SHARE * len(earlier)
        if island.level == len(scale_for(context.arena.rules.max_cycles).levels) - 1:
            is_promoted = best.score + CONTENDER_POINTS > context.champion_score
        if is_promoted:
            _move_to_level(island, island.level + 1, context)
        earlier[:] = [*earlier[-99:], best.score]
        return is_promoted

    def _founders(self, island: Island, scale: Scale, context: SearchContext) -> list[Child]:
        rng = context.rng
        hall_fullness = min(1, len(self.hall) / (HALL_SIZE / 2))
        if rng.random() < (0 if self.constants_only else REVIVAL_CHANCE * hall_fullness):
            island.origin = "hall"
            mother = self.hall[int(len(self.hall) * rng.random() ** 2)]
            return [_revived(mother, rng.choice(self.hall), context) for _ in range(scale.brood)]
        if context.assimilated and (island is self.islands[0] or rng.random() < 0.5):
            island.origin = "assimilated"
            return [Child(genome, "assimilated") for genome in context.assimilated]
        if context.templates:
            island.origin = "template"
            template = context.templates[max(self.template_claims, key=self.template_claims.__getitem__)]
            self.template_claims[template.name] -= RETRY_PENALTY
            return [Child(template.genome, template.name, (), Tuning(template.name, template.written))]
        island.origin = "random"
        return [Child(context.pool.genome(rng), "random") for _ in range(scale.brood)]

    def _score_templates(self, scale: Scale, context: SearchContext) -> None:
        genomes = [template.genome for template in context.templates.values()]
        points = context.arena.score(genomes, context.fixed_sample(scale.levels[0]))
        self.template_claims = dict(zip(context.templates, points, strict=True))

    def _breed(self, members: Sequence[Individual], context: SearchContext) -> list[Child]:
        rng = context.rng
        brood: list[Child | None] = []
        mutant: Child | None = None
        for _ in range(scale_for(context.arena.rules.max_cycles).brood):
            parent = members[math.floor(len(members) * rng.random() ** 2)]
            if self.constants_only or (parent.tuning and rng.random() < TUNING_SHARE):
                brood.append(_retuned(parent, context))
            elif rng.random() < CROSSOVER_SHARE:
                brood.append(_crossed(parent, members[below(len(members), rng)], context))
            elif parent.tuning:
                brood.append(_mutated(parent, context))
            elif mutant and rng.random() < operators.AGAIN_CHANCE:
                brood.append(mutant := _mutated_again(mutant, context))
            else:
                brood.append(mutant := _mutated(parent, context))
        return [child for child in brood if child]


def _retuned(parent: Individual, context: SearchContext) -> Child | None:
    if not parent.tuning or not parent.tuning.values:
        return None
    template = context.templates[parent.tuning.template]
    values = template.other_values(parent.tuning.values, context.rng)
    genome = template.retune(parent.genome, parent.tuning.values, values)
    return Child(genome, "tune", (parent.id,), Tuning(template.name, values)) if genome else None


def _mutated(parent: Individual, context: SearchContext) -> Child:
    mutation = operators.any_mutation(context.rng)
    tuning = None if mutation in operators.MOVES_LINES else parent.tuning
    return Child(mutation(parent.genome, context.pool, context.rng), mutation.__name__, (parent.id,), tuning)


def _mutated_again(sibling: Child, context: SearchContext) -> Child:
    """Mutating a sibling gives a child with several mutations for the cost of one."""
    genome = operators.any_mutation(context.rng)(sibling.genome, context.pool, context.rng)
    return Child(genome, sibling.operator, sibling.parents)


def _crossed(mother: Individual, father: Individual, context: SearchContext) -> Child:
    genome = operators.safe_crossover(mother.genome, father.genome, context.pool, context.rng)
    return Child(genome, "safe_crossover", (mother.id, father.id))


def _revived(mother: Individual, father: Individual, context: SearchContext) -> Child:
    """A cross of two from the hall, mutated enough that it may develop in another direction."""
    child, pool, rng = _crossed(mother, father, context), context.pool, context.rng
    genome = child.genome
    for mutation in (rng.choice((operators.new_line, operators.insert_line)), operators.new_operand):
        genome = mutation(genome, pool, rng)
    return child._replace(genome=genome)


def _unrelated(ranked: list[Individual]) -> list[Individual]:
    """The best of each group of relatives."""

    def are_related(one: Individual, other: Individual) -> bool:
        lines = zip(one.genome.code, other.genome.code, strict=False)
        shared = sum((ours[1] == theirs[1]) + (ours[2] == theirs[2]) for ours, theirs in lines)
        return shared > RELATED_SHARE * 2 * len(one.genome.code)

    kept: list[Individual] = []
    for member in ranked:
        if not any(are_related(member, better) for better in kept):
            kept.append(member)
    return kept


def _has_stalled(island: Island, scale: Scale) -> bool:
    return island.idle >= scale.patience * (1 + island.level / 2)


def _is_on_top_level(island: Island, context: SearchContext) -> bool:
    return island.level == len(scale_for(context.arena.rules.max_cycles).levels)


def _move_to_level(island: Island, level: int, context: SearchContext) -> None:
    if level == len(scale_for(context.arena.rules.max_cycles).levels):
        confirmed = context.rescored(island.members, context.confirmation_rounds)
        island.members = [member._replace(rounds=CONFIRMED_ROUNDS) for member in confirmed]
    island.level, island.idle, island.tried = level, 0, set()
    island.record = _island_score(island)


def _select(island: Island, brood: Brood, scale: Scale, context: SearchContext) -> Evaluation[None]:
    """Race the brood, let the finalists and the members play one more sample, and keep the best."""
    arena, members = context.arena, island.members
    is_top_level = _is_on_top_level(island, context)
    if is_top_level:
        final = context.fixed_sample(context.confirmation_rounds)
    else:
        # A fresh sample, because warriors overfit a small fixed one by about 20 points.
        final = arena.sample(scale.levels[island.level], context.rng)
    stages = [rounds for rounds in scale.stages if 2 * rounds <= final.rounds]
    score_to_beat = members[len(members) // 2].score if members else 0.0
    packed_members = pack([member.genome for member in members], arena.rules)
    finishers = yield from race(arena, brood.packed, packed_members, stages, score_to_beat, context.rng)
    finalists = [brood.children[index] for index in finishers]
    unsure = [] if is_top_level else [old for old in members if old.rounds < MOST_SAMPLES * final.rounds]
    players = pack([child.genome for child in finalists] + [old.genome for old in unsure], arena.rules)
    points = arena.scores(totals((yield from arena.fight_step(players, final)))).tolist()

    weight = CONFIRMED_ROUNDS if is_top_level else final.rounds
    ranked = [context.admit(child, score, weight) for child, score in zip(finalists, points, strict=False)]
    members_points = zip(unsure, points[len(finalists) :], strict=True)
    ranked += [_pooled(old, score, weight) for old, score in members_points]
    ranked += [member for member in members if member not in unsure]
    island.members = _varied(sorted(ranked, key=_cautious_score, reverse=True), scale.members)
    island.tried.update(brood.hashes)
    island.idle += 1
    if _island_score(island) > island.record + PROGRESS_POINTS:
        island.record, island.idle = _island_score(island), 0


def _pooled(member: Individual, score: float, rounds: int) -> Individual:
    total = member.rounds + rounds
    return member._replace(score=(member.score * member.rounds + score * rounds) / total, rounds=total)


def _cautious_score(member: Individual, caution: float = CAUTION) -> float:
    """A newcomer is the luckiest of many, so a score counts for less the fewer rounds it rests on."""
    return member.score - caution * ROUND_DEVIATION / math.sqrt(member.rounds)


def _island_score(island: Island) -> float:
    return fmean(map(_cautious_score, island.members[:2])) if island.members else 0.0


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
