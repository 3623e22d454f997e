"""Decide which place on a hill a candidate may take, so that our warriors stay varied. Start at place_for().

Left to itself, a hill drops its weakest evolved warrior, and the strongest family soon holds every place.
So the daemon names the resident that is to go.
"""

from typing import NamedTuple

from evolver.daemon.ledger import Attempt, Kin, Ledger
from evolver.daemon.standings import Resident, Standings
from evolver.genome import Genome
from evolver.genome.near_copies import Fingerprint

WORTHWHILE_POINTS = 1.5  # about three times the sampling error of a confirmation


class Place(NamedTuple):
    bar: float
    """The score that the candidate needs on the hill."""
    replaces: list[int]
    """The id of our resident that goes when it is sent, if one does."""
    best_relative: Attempt | None = None
    """If it replaces a relative, the best of them, which it must beat on the daemon's own sample too."""


def place_for(genome: Genome, kin: Kin, hill: Standings, ledger: Ledger) -> Place:
    own = ledger.residents(hill)
    evolved = [row for row in hill.standings if row.is_evolved]
    is_capped = hill.max_per_submitter is not None and len(own) >= hill.max_per_submitter
    has_room = len(evolved) < hill.evolved_places and not is_capped
    # One changed field can put a warrior in another family, so a variant is a relative in any family.
    earlier_versions = [row for row, attempt in own if _is_variant(genome, attempt, hill)]
    relatives = [(row, attempt) for row, attempt in own if attempt.kin == kin or row in earlier_versions]
    # However welcome its family is, it must not be worse than everybody else's warriors.
    others = [row for row in hill.standings if row.warrior_id not in {each.warrior_id for each, _ in own}]
    floor = others[-1].score if others else 0

    if earlier_versions or (relatives and not has_room):
        replaced = earlier_versions[-1] if earlier_versions else relatives[-1][0]
        return Place(_clearly_above(replaced), [replaced.warrior_id], relatives[0][1])
    if has_room:
        # Without a margin, two families could push each other off the last place in turn.
        last = hill.standings[-1] if hill.is_full else None
        return Place(_clearly_above(last) if last and last.is_evolved else floor, [])
    if second_places := _second_places(own):
        return Place(floor, [second_places[-1].warrior_id])
    if is_capped and own:
        return Place(_clearly_above(own[-1][0]), [own[-1][0].warrior_id])
    return Place(_clearly_above(evolved[-1]) if evolved else floor, [])


def _clearly_above(row: Resident) -> float:
    return row.score + max(WORTHWHILE_POINTS, row.margin or 0)


def _is_variant(genome: Genome, attempt: Attempt, hill: Standings) -> bool:
    if not attempt.genome:
        return False
    ours, theirs = (Fingerprint.of(each.warrior(hill.terms.rules)) for each in (genome, attempt.genome))
    return ours.is_variant_of(theirs)


def _second_places(own: list[tuple[Resident, Attempt]]) -> list[Resident]:
    """Our residents that have a better one of their kin on the hill, best first."""
    seen: set[Kin] = set()
    rows = []
    for row, attempt in own:
        if attempt.kin in seen:
            rows.append(row)
        seen.add(attempt.kin)
    return rows
