"""Settle a close contest for the hall's first place on fresh rounds. Start at after_playoff().

Where rounds are long, the confirmation is so small that the luckiest of many equal challengers scores a few
points above a better champion.
"""

from random import Random

from evolver.search.population import MOST_CONFIRMATION_ROUNDS, Individual, SearchContext
from evolver.search.racing import deviation

CLEAR_LEAD = 3  # deviations of the confirmation, beyond which luck is no explanation
PLAYOFF_CONFIRMATIONS = 4  # its size


def after_playoff(challenger: Individual, champion: Individual, context: SearchContext) -> Individual:
    """A challenger that leads narrowly but loses the playoff is put as far behind as it lost by."""
    arena, rounds = context.arena, context.confirmation_rounds
    if (
        not 0 < challenger.score - champion.score <= CLEAR_LEAD * deviation(rounds)
        or context.fitness
        or rounds == MOST_CONFIRMATION_ROUNDS
        or arena.is_exact(context.fixed_sample(rounds))
    ):
        return challenger
    sample = arena.sample(PLAYOFF_CONFIRMATIONS * rounds, Random(f"{context.seed} playoff {challenger.id}"))
    challengers_score, champions_score = arena.score([challenger.genome, champion.genome], sample)
    lead = challengers_score - champions_score
    return challenger if lead > 0 else challenger._replace(score=max(0, champion.score + lead))
