"""Decide which candidate to send to a hill, and when. Start at screen()."""

import hashlib
from collections.abc import Callable, Sequence
from itertools import takewhile
from textwrap import wrap
from typing import NamedTuple

from evolver.daemon.ledger import Attempt, Ledger
from evolver.daemon.standings import Resident, Standings
from evolver.genome import Genome
from evolver.genome.lineage import Birth
from mars import Rules

WORTHWHILE_POINTS = 1.5  # about three times the sampling error of a confirmation
PAUSE_SECONDS = 300  # between two attempts on a hill; it doubles with each that wins no place
LONGEST_PAUSE_SECONDS = 6 * 3600
NAMED_ANCESTORS = 12


class Candidate(NamedTuple):
    genome: Genome
    breeder: str
    """The method or the world that it comes from."""
    ancestors: Sequence[Birth]


def is_time_to_try(ledger: Ledger, now: float) -> bool:
    if not ledger.attempts:
        return True
    misses = len(list(takewhile(lambda attempt: attempt.outcome != "entered", reversed(ledger.attempts))))
    last = ledger.attempts[-1]
    return not last.is_pending and now - last.at >= min(PAUSE_SECONDS * 2**misses, LONGEST_PAUSE_SECONDS)


def replaced_under_cap(hill: Standings, ledger: Ledger) -> list[Resident]:
    """Our weakest resident, if the hill allows one submitter no more."""
    own = [row for row, _ in ledger.residents(hill)]
    return own[-1:] if hill.max_per_submitter is not None and len(own) >= hill.max_per_submitter else []


def score_to_beat(hill: Standings, ledger: Ledger, breeder: str) -> float:
    """A candidate must beat the last place, and clearly beat its breeder's weakest and any it replaces.

    Another breeder's residents set no bar, or a world's champion would hardly ever get a free place.
    """
    evolved = [row for row in hill.standings if row.is_evolved]
    replaceable = evolved if len(evolved) >= hill.evolved_places else []
    same_breeder = [row for row, attempt in ledger.residents(hill) if attempt.breeder == breeder]
    weakest = [*replaceable[-1:], *same_breeder[-1:], *replaced_under_cap(hill, ledger)]
    bars = [row.score + max(WORTHWHILE_POINTS, row.margin or 0) for row in weakest]
    return max([*bars, *(row.score for row in hill.standings[-1:])], default=0)


def screen(
    candidates: Sequence[Candidate],
    hill: Standings,
    ledger: Ledger,
    score: Callable[[list[Genome]], list[float]],
    now: float,
) -> tuple[Candidate, float] | None:
    """The best new candidate that can expect a place, and its expected score. `score` fights the panel."""
    tried = {attempt.genome for attempt in ledger.attempts}
    fresh = [candidate for candidate in candidates if candidate.genome not in tried]
    if not fresh:
        return None
    latest = next((each for each in reversed(ledger.attempts) if each.genome and each.score), None)
    best_residents = {own.breeder: own.genome for _, own in reversed(ledger.residents(hill)) if own.genome}
    wanted = [*(each.genome for each in fresh), *best_residents.values(), latest.genome if latest else None]
    genomes = [genome for genome in dict.fromkeys(wanted) if genome]
    local = dict(zip(genomes, score(genomes), strict=True))

    # The panel lacks private warriors and melees, so the last real result sets the scale.
    scale = 1.0
    if latest and latest.genome and latest.score and local[latest.genome]:
        scale = latest.score / local[latest.genome]
    # Without a recent one, only a trial can tell how the panel compares with the hill.
    is_scaled = latest is not None and now - latest.at <= LONGEST_PAUSE_SECONDS
    for candidate in sorted(fresh, key=lambda each: -local[each.genome]):
        resident = best_residents.get(candidate.breeder)
        bar = score_to_beat(hill, ledger, candidate.breeder) if is_scaled else 0
        is_marginal = resident is not None and local[candidate.genome] < local[resident] + WORTHWHILE_POINTS
        if not is_marginal and scale * local[candidate.genome] >= bar:
            return candidate, scale * local[candidate.genome]
    return None


def new_attempt(candidate: Candidate, expected: float, key: str, rules: Rules, now: float) -> Attempt:
    """Its source carries its lineage, so that the hill publishes both."""
    name = f"Bred {key} {hashlib.sha256(repr(candidate.genome).encode()).hexdigest()[:6]}"
    strategy = [f"Evolved for this hill by {candidate.breeder}."]
    if births := [_describe_birth(birth) for birth in candidate.ancestors[:NAMED_ANCESTORS]]:
        strategy += wrap(f"Lineage, newest first: {'; '.join(births)}.", 70)
    source = candidate.genome.source(rules, name, strategy, key)
    return Attempt(now, name, candidate.breeder, candidate.genome, source, expected)


def _describe_birth(birth: Birth) -> str:
    parents = " and ".join(f"#{parent}" for parent in dict.fromkeys(birth.parents))
    return f"#{birth.id} by {birth.operator}" + (f" of {parents}" if parents else "")
