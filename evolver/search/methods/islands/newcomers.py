"""Score the warriors that enter the hall from outside an island. Start at starting_warriors()."""

from collections.abc import Sequence

from evolver.genome.families import families_of
from evolver.search.methods.islands.brood import with_families
from evolver.search.methods.islands.children import founders_of
from evolver.search.methods.islands.island import EXACT_ROUNDS
from evolver.search.methods.islands.scale import Scale
from evolver.search.population import Child, Individual, SearchContext, Tuning

SCREENING_SHARE = 1 / 8  # of the confirmation's rounds


def starting_warriors(scale: Scale, context: SearchContext) -> list[Individual]:
    """The templates and the warriors to assimilate, best first. Without any, random code of each family."""
    templates = context.templates.values()
    children = [
        *(Child(each.genome, each.name, (), Tuning(each.name, each.written)) for each in templates),
        *(Child(genome, "assimilated") for genome in context.assimilated),
    ]
    if not children:
        drawn = founders_of("random", [], scale.broods * scale.levels[0].brood, context)
        children = list({each.family: each.child for each in with_families(drawn, context)}.values())
    return screened(children, context)


def screened(children: Sequence[Child], context: SearchContext) -> list[Individual]:
    """With their families and rough scores, best first."""
    unscored = [Individual(index, child.genome, 0) for index, child in enumerate(children)]
    rounds = round(SCREENING_SHARE * context.confirmation_rounds)
    return [
        context.admit(children[each.id], each.score, EXACT_ROUNDS if context.fitness else 1)._replace(
            family=each.family
        )
        for each in context.rescored(as_unscored(unscored, context), rounds)
    ]


def as_unscored(members: Sequence[Individual], context: SearchContext) -> list[Individual]:
    """With their families, and with scores that the next sample outweighs."""
    families = families_of([member.genome for member in members], context.arena.rules)
    return [
        member._replace(rounds=1, family=family) for member, family in zip(members, families, strict=True)
    ]


def confirmed(members: Sequence[Individual], context: SearchContext) -> list[Individual]:
    """The same individuals with their scores on the run's confirmation."""
    unsure = [member for member in members if member.rounds < EXACT_ROUNDS]
    if not unsure:
        return list(members)
    sample = context.fixed_sample(context.confirmation_rounds)
    rounds = EXACT_ROUNDS if context.arena.is_exact(sample) else sample.rounds
    scored = {
        each.id: each._replace(rounds=rounds)
        for each in context.rescored(unsure, context.confirmation_rounds)
    }
    return [scored.get(member.id, member) for member in members]
