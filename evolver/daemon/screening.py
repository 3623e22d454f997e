"""Decide which candidate to send to a hill, and when. Start at worth_a_trial()."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from textwrap import wrap
from typing import NamedTuple

from evolver.daemon.ledger import Attempt, Kin, Ledger
from evolver.daemon.places import WORTHWHILE_POINTS, place_for
from evolver.daemon.standings import Standings
from evolver.genome import Genome
from evolver.genome.families import families_of
from evolver.genome.lineage import Birth
from mars import Rules

PAUSE_SECONDS = 300  # between two attempts on a hill; it doubles with each that wins no place
LONGEST_PAUSE_SECONDS = 6 * 3600
NAMED_ANCESTORS = 12


class Candidate(NamedTuple):
    genome: Genome
    breeder: str
    """The method or the world that it comes from."""
    family: str
    ancestors: Sequence[Birth]

    @property
    def kin(self) -> Kin:
        return Kin(self.breeder, self.family)


def candidates_of(
    breeder: str, champions: Sequence[tuple[Genome, Sequence[Birth]]], rules: Rules
) -> list[Candidate]:
    """Each champion is given with its ancestors."""
    families = families_of([genome for genome, _ in champions], rules)
    return [
        Candidate(genome, breeder, family, ancestors)
        for (genome, ancestors), family in zip(champions, families, strict=True)
    ]


def is_time_to_try(ledger: Ledger, now: float) -> bool:
    if not ledger.attempts:
        return True
    misses = len(list(takewhile(lambda attempt: attempt.outcome != "entered", reversed(ledger.attempts))))
    last = ledger.attempts[-1]
    return not last.is_pending and now - last.at >= min(PAUSE_SECONDS * 2**misses, LONGEST_PAUSE_SECONDS)


def worth_a_trial(
    candidates: Sequence[Candidate],
    hill: Standings,
    ledger: Ledger,
    score: Callable[[Genome], float],
    now: float,
) -> Iterator[tuple[Candidate, float]]:
    """The new candidates that can expect a place, each with its expected score. `score` fights the panel.

    Families that have no resident come first, and among equals the best.
    """
    tried = {attempt.genome for attempt in ledger.attempts}
    fresh = [candidate for candidate in candidates if candidate.genome not in tried]
    if not fresh:
        return
    # The panel lacks private warriors and melees, so the last real result sets the scale.
    latest = next((each for each in reversed(ledger.attempts) if each.genome and each.score), None)
    latest_local = score(latest.genome) if latest and latest.genome else 0
    scale = latest.score / latest_local if latest and latest.score and latest_local else 1
    is_scaled = latest is not None and now - latest.at <= LONGEST_PAUSE_SECONDS
    on_hill = {attempt.kin for _, attempt in ledger.residents(hill)}

    doubtful = []
    for candidate in sorted(fresh, key=lambda each: (each.kin in on_hill, -score(each.genome))):
        local, place = score(candidate.genome), place_for(candidate.genome, candidate.kin, hill, ledger)
        to_beat = place.best_relative.genome if place.best_relative else None
        if to_beat and local < score(to_beat) + WORTHWHILE_POINTS:
            continue
        if scale * local >= place.bar:
            yield candidate, scale * local
        elif not is_scaled and local >= latest_local:
            doubtful.append((candidate, scale * local))
    # Without a recent result, only a trial can tell how the panel compares with the hill.
    yield from doubtful


def new_attempt(candidate: Candidate, expected: float, key: str, rules: Rules, now: float) -> Attempt:
    """Its source names its family and its lineage, so that the hill publishes them."""
    name = f"Bred {key} {hashlib.sha256(repr(candidate.genome).encode()).hexdigest()[:6]}"
    strategy = [f"Evolved for this hill by {candidate.breeder}.", f"Family: {candidate.family}."]
    if births := [_describe_birth(birth) for birth in candidate.ancestors[:NAMED_ANCESTORS]]:
        strategy += wrap(f"Lineage, newest first: {'; '.join(births)}.", 70)
    source = candidate.genome.source(rules, name, strategy, key)
    return Attempt(now, name, candidate.breeder, candidate.genome, source, expected, family=candidate.family)


def _describe_birth(birth: Birth) -> str:
    parents = " and ".join(f"#{parent}" for parent in dict.fromkeys(birth.parents))
    return f"#{birth.id} by {birth.operator}" + (f" of {parents}" if parents else "")
