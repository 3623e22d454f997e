"""Breed an island's children, and the founders of a new island. Start at children_of() and founders_of()."""

from collections.abc import Sequence
from random import Random

from evolver.genome import Genome, operators
from evolver.genome.chance import below
from evolver.genome.idioms import mutation_for
from evolver.genome.templates import Values
from evolver.search.population import Child, Individual, SearchContext, Tuning

CROSSOVER_SHARE = 0.1
TUNING_SHARE = 0.7
NEAR_CELLS = 3


def favouring_the_first(ranked: Sequence[Individual], rng: Random) -> Individual:
    return ranked[int(len(ranked) * rng.random() ** 2)]


def children_of(
    members: Sequence[Individual], size: int, constants_only: bool, context: SearchContext
) -> list[Child]:
    rng = context.rng
    brood: list[Child | None] = []
    mutant: Child | None = None
    for _ in range(size):
        parent = favouring_the_first(members, rng)
        if constants_only or (parent.tuning and rng.random() < TUNING_SHARE):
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


def founders_of(origin: str, parents: Sequence[Individual], size: int, context: SearchContext) -> list[Child]:
    """They differ enough from their parents that the island may develop in another direction."""
    if origin == "redrawn":
        return [child for _ in range(size) if (child := _redrawn(parents[0], context))]
    if origin == "crossed":
        return [_reshaped(_crossed(parents[0], parents[-1], context), context) for _ in range(size)]
    return [Child(context.pool.genome(context.rng), "random") for _ in range(size)]


def _retuned(parent: Individual, context: SearchContext) -> Child | None:
    if not parent.tuning or not parent.tuning.values:
        return None
    values = context.templates[parent.tuning.template].other_values(parent.tuning.values, context.rng)
    return _with_values(parent, parent.tuning, values, context)


def _with_values(parent: Individual, tuning: Tuning, values: Values, context: SearchContext) -> Child | None:
    genome = context.templates[tuning.template].retune(parent.genome, tuning.values, values)
    return Child(genome, "tune", (parent.id,), Tuning(tuning.template, values)) if genome else None


def _mutated(parent: Individual, context: SearchContext) -> Child:
    mutation = mutation_for(context.pool, context.rng)
    tuning = None if mutation in operators.MOVES_LINES else parent.tuning
    return Child(mutation(parent.genome, context.pool, context.rng), mutation.__name__, (parent.id,), tuning)


def _mutated_again(sibling: Child, context: SearchContext) -> Child:
    """Mutating a sibling gives a child with several mutations for the cost of one."""
    genome = mutation_for(context.pool, context.rng)(sibling.genome, context.pool, context.rng)
    return Child(genome, sibling.operator, sibling.parents)


def _crossed(mother: Individual, father: Individual, context: SearchContext) -> Child:
    genome = operators.safe_crossover(mother.genome, father.genome, context.pool, context.rng)
    return Child(genome, "safe_crossover", (mother.id, father.id))


def _reshaped(child: Child, context: SearchContext) -> Child:
    genome, pool, rng = child.genome, context.pool, context.rng
    for mutation in (rng.choice((operators.new_line, operators.insert_line)), operators.new_operand):
        genome = mutation(genome, pool, rng)
    return child._replace(genome=genome)


def _redrawn(parent: Individual, context: SearchContext) -> Child | None:
    """The same instructions and near pointers with new distant constants, or half of a template's new."""
    size, rng = context.pool.core_size, context.rng
    if parent.tuning:
        pairs = zip(context.templates[parent.tuning.template].constants, parent.tuning.values, strict=True)
        values = tuple([rng.choice(each.choices) if rng.random() < 0.5 else old for each, old in pairs])
        return _with_values(parent, parent.tuning, values, context)

    def redrawn(field: int) -> int:
        return below(size, rng) if NEAR_CELLS < field < size - NEAR_CELLS else field

    code = tuple([(form, redrawn(a), redrawn(b)) for form, a, b in parent.genome.code])
    return Child(Genome(code, parent.genome.start), "redraw", (parent.id,))
