"""Pick a world's best warriors, without any effect on the world. Start at pick_champions()."""

from random import Random

import numpy as np

from evolver.search.arena import Arena
from evolver.world.engine import World, WorldChampion

PICKING_TICKS = 1000
CHAMPIONS = 5
CANDIDATES = 24
KEPT_ANCESTORS = 40
PICKING_CYCLES = 1_200_000  # for each candidate, if all its rounds were ties: 1,500 rounds of nano
FEWEST_ROUNDS = 200


def pick_champions(world: World) -> list[WorldChampion]:
    """The best of the earlier champions and today's candidates, on a fresh sample of rounds.

    They play the world's opponents or, where it has none, each other.
    """
    state = world.state
    entrants = {entrant.genome: entrant for entrant in (*_candidates(world), *state.champions)}
    if not entrants:
        return []
    genomes = list(entrants)
    arena = Arena(
        world.rules,
        state.opponents or genomes,
        world.arena.threads,
        state.picking_work,
        formula=world.plan.formula,
    )
    rounds = max(FEWEST_ROUNDS, PICKING_CYCLES // world.rules.max_cycles)
    scores = arena.score(genomes, arena.sample(rounds, Random(f"{world.plan.seed} {state.tick}")))
    scored = [entrant._replace(score=score) for entrant, score in zip(entrants.values(), scores, strict=True)]
    return sorted(scored, key=lambda champion: -champion.score)[:CHAMPIONS]


def _candidates(world: World) -> list[WorldChampion]:
    """The genotypes with the most living members and battles won by them."""
    members, genotypes = world.grid.creatures[world.living], world.genotypes
    slots, examples, groups = np.unique(members["genotype"], return_index=True, return_inverse=True)
    numbers = genotypes.traits["id"][slots]
    best = np.lexsort((numbers, -np.bincount(groups, 1 + members["wins"])))[:CANDIDATES]
    return [
        WorldChampion(
            genotypes.genomes[slots[index]],
            0.0,
            int(members["species"][examples[index]]),
            int(style),
            genotypes.lineage.ancestors([int(numbers[index])], KEPT_ANCESTORS),
        )
        for index, style in zip(best, genotypes.styles(slots[best]), strict=True)
    ]
