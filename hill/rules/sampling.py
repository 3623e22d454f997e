"""Play a trial against private warriors on a sample of the placements. Start at sample_rounds()."""

from hill.rules.kinds import MatchResult
from hill.rules.terms import Terms

PLACEMENTS_PER_ROUND = 15  # about what the classic hills in a core of 8,000 play anyway
ENOUGH_ROUNDS = 100  # for a score within about 6 points against 25 opponents


def sample_rounds(terms: Terms) -> int:
    """Few enough rounds that a warrior which reads one fixed address mostly misses its opponent."""
    if not terms.kind.has_duels:  # a melee has far more placements than any match plays
        return terms.rounds
    placements = terms.rules.placements
    return min(terms.rounds, placements // 2, max(placements // PLACEMENTS_PER_ROUND, ENOUGH_ROUNDS))


def scaled(duel: MatchResult, played_rounds: int, rounds: int) -> MatchResult:
    """A sampled duel as if it had the hill's number of rounds, so that it can be ranked with the others."""
    wins = round(duel.wins * rounds / played_rounds)
    survived = round((duel.wins + duel.ties) * rounds / played_rounds)
    return duel._replace(wins=wins, ties=survived - wins)
