"""Settle a close contest for a title on fresh rounds. Start at wins_playoff().

Where rounds are long, the confirmation is so small that the luckiest of many equal challengers scores a few
points above a better champion.
"""

from random import Random

from evolver.search.population import MOST_CONFIRMATION_ROUNDS, Individual, SearchContext
from evolver.search.racing import deviation

CLEAR_LEAD = 3  # deviations of the confirmation, beyond which luck is no explanation
PLAYOFF_CONFIRMATIONS = 4  # its size


def wins_playoff(challenger: Individual, holder: Individual, context: SearchContext) -> bool:
    """Whether a challenger that leads on the confirmation deserves the title."""
    arena, rounds = context.arena, context.confirmation_rounds
    if (
        context.fitness
        or rounds == MOST_CONFIRMATION_ROUNDS
        or challenger.score - holder.score > CLEAR_LEAD * deviation(rounds)
        or arena.is_exact(context.fixed_sample(rounds))
    ):
        return True
    sample = arena.sample(PLAYOFF_CONFIRMATIONS * rounds, Random(f"{context.seed} playoff {challenger.id}"))
    challengers_score, holders_score = arena.score([challenger.genome, holder.genome], sample)
    return challengers_score > holders_score
