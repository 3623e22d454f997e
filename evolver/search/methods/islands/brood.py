"""Breed and judge one brood of an island. Start at raise_brood(), which may run in another process."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from evolver.genome.families import families_of
from evolver.search.methods.islands.children import children_of, founders_of
from evolver.search.methods.islands.island import EXACT_ROUNDS, Island
from evolver.search.methods.islands.scale import Level
from evolver.search.population import Child, Individual, SearchContext
from evolver.search.racing import Race, deviation

MOST_SAMPLES = 6  # after which a member plays no more at its level
STAGES_BEFORE_SORTING = 2  # finding a child's family costs as much as these, so most are dropped first


class Order(NamedTuple):
    """What raise_brood() is to do."""

    island: Island
    level: Level
    to_replay: list[Individual]
    """This brood's share of the members, which play the final sample too."""
    final_seed: int
    """Of that sample. All broods of an island share it, so that their scores compare fairly."""
    constants_only: bool


class Finalist(NamedTuple):
    child: Child
    family: str
    score: float = 0.0
    rounds: int = 0


class Brood(NamedTuple):
    finalists: list[Finalist]
    replayed: list[Individual]


def raise_brood(order: Order, context: SearchContext) -> Brood:
    island, size = order.island, order.level.brood
    if island.members:
        bred = children_of(island.members, size, order.constants_only, context)
    else:
        founders = with_families(founders_of(island.origin, island.parents, size, context), context)
        bred = [each.child for each in founders if island.accepts(each.family)]
    known = {member.genome for member in island.members}
    children = list({child.genome: child for child in bred if child.genome not in known}.values())
    if fitness := context.fitness:
        scored = []
        for each in with_families(children, context):
            context.arena.heartbeat()
            scored.append(each._replace(score=fitness(each.child.genome), rounds=EXACT_ROUNDS))
        return Brood(scored, order.to_replay)
    return _play_final(_race(children, order, context), order, context)


def with_families(children: Sequence[Child], context: SearchContext) -> list[Finalist]:
    families = families_of([child.genome for child in children], context.arena.rules)
    return list(map(Finalist, children, families))


def _race(children: list[Child], order: Order, context: SearchContext) -> list[Finalist]:
    """The children that may deserve a place, and at most one that is as good but of another family."""
    members, stages = order.island.members, order.level.stages
    genomes = [child.genome for child in children]
    race = Race(context.arena, genomes, [member.genome for member in members], context.rng)
    score_to_beat = members[len(members) // 2].score if members else 0.0
    race.play(stages[:STAGES_BEFORE_SORTING], score_to_beat)

    running = race.running.tolist()
    sorted_out = dict(
        zip(running, with_families([children[index] for index in running], context), strict=True)
    )
    is_own = [order.island.accepts(each.family) for each in sorted_out.values()]
    strays = [
        each
        for each, score, own in zip(sorted_out.values(), race.scores.tolist(), is_own, strict=True)
        if not own and score - deviation(race.rounds) > score_to_beat
    ]
    race.running = race.running[is_own]
    race.play(stages[STAGES_BEFORE_SORTING:], score_to_beat)
    return [*(sorted_out[index] for index in race.running.tolist()), *strays[:1]]


def _play_final(finalists: list[Finalist], order: Order, context: SearchContext) -> Brood:
    # A fresh sample, because warriors overfit a small fixed one by about 20 points.
    sample = context.arena.sample(order.level.rounds, Random(order.final_seed))
    rounds = EXACT_ROUNDS if context.arena.is_exact(sample) else sample.rounds
    enough = min(MOST_SAMPLES * rounds, EXACT_ROUNDS)
    unsure = [member for member in order.to_replay if member.rounds < enough]
    genomes = [*(each.child.genome for each in finalists), *(member.genome for member in unsure)]
    scores = context.arena.score(genomes, sample)
    scored = [
        each._replace(score=score, rounds=rounds) for each, score in zip(finalists, scores, strict=False)
    ]
    pooled = [
        _pooled(old, score, rounds) for old, score in zip(unsure, scores[len(finalists) :], strict=True)
    ]
    return Brood(scored, [*pooled, *(member for member in order.to_replay if member.rounds >= enough)])


def _pooled(member: Individual, score: float, rounds: int) -> Individual:
    if rounds == EXACT_ROUNDS:
        return member._replace(score=score, rounds=rounds)
    total = member.rounds + rounds
    return member._replace(score=(member.score * member.rounds + score * rounds) / total, rounds=total)
