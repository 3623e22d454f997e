"""Keep the best unrelated warriors of each family, for new islands to start from. Start at with_entries()."""

from collections.abc import Iterable, Sequence
from operator import eq

from evolver.search.population import Individual, best_first

PLACES_FOR_A_FAMILY = 10
RELATED_SHARE = 0.5  # two warriors with more than this share of equal fields are relatives


def by_family(hall: Iterable[Individual]) -> dict[str, list[Individual]]:
    families: dict[str, list[Individual]] = {}
    for member in hall:
        families.setdefault(member.family, []).append(member)
    return families


def with_entries(hall: Sequence[Individual], entries: Iterable[Individual]) -> list[Individual]:
    """The hall, best first, after each entry has replaced its weaker relatives or lost to a stronger one."""
    families = by_family(hall)
    for entry in entries:
        members = families.setdefault(entry.family, [])
        if len(members) == PLACES_FOR_A_FAMILY and entry.score <= members[-1].score:
            continue
        relatives = [member for member in members if _are_related(member, entry)]
        if not relatives or entry.score > relatives[0].score:
            others = [member for member in members if member not in relatives]
            members[:] = best_first([*others, entry])[:PLACES_FOR_A_FAMILY]
    return best_first([member for members in families.values() for member in members])


def _are_related(one: Individual, other: Individual) -> bool:
    if one.tuning and other.tuning:  # two templates may share most of their lines, such as a quickscan's
        is_same_template = one.tuning.template == other.tuning.template
        return is_same_template and _mostly_equal(one.tuning.values, other.tuning.values)
    return one.genome.forms == other.genome.forms or _mostly_equal(_fields(one), _fields(other))


def _fields(member: Individual) -> list[int]:
    return [field for line in member.genome.code for field in line[1:]]


def _mostly_equal(ours: Sequence[int], theirs: Sequence[int]) -> bool:
    return sum(map(eq, ours, theirs)) > RELATED_SHARE * len(ours)
