"""Find entries that look copied, for a teacher to judge. Start at find_copies().

Only assembled code is compared, so labels, comments and layout hide nothing. A shared line counts for
as many bits as it is rare among the warriors compared, and the starter's lines count for none.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from hill.tournaments.model import Entry
from hill.tournaments.plagiarism import alignment
from hill.tournaments.plagiarism.alignment import ComparedLine, LinePair, align
from mars import Warrior
from mars.analysis.working_lines import shape, working_lines
from mars.instruction import signed

MIN_SIMILARITY = 0.8
MIN_BITS = 24.0  # about four uncommon lines; fewer are what anyone would write
PRIOR_WARRIORS = 100  # in a small class, a line that two students share is still a rare line
NEAR_FIELD = 10  # smaller constants mostly point at neighbouring lines, and are no coincidence
CANDIDATES_EACH = 5  # bounds the alignments in a class where everyone is alike
SUSPECTS_EACH = 2


@dataclass(frozen=True)
class Suspect:
    entrant: str
    other: str
    other_is_known: bool
    """Whether `other` labels a known warrior rather than a classmate."""
    identical: bool
    similarity: float
    """The share of the smaller warrior's working lines, by weight, that the other has too: 0 to 1."""
    left: Warrior
    right: Warrior
    rows: list[ComparedLine]


@dataclass(frozen=True)
class Specimen:
    """A warrior prepared for comparison."""

    label: str
    is_known: bool
    warrior: Warrior
    lines: list[int]
    shapes: list[int]
    from_starter: set[int]
    """Indexes into `lines`."""

    @staticmethod
    def of(label: str, is_known: bool, warrior: Warrior, starters: Sequence["Specimen"] = ()) -> "Specimen":
        lines = working_lines(warrior)
        shapes = [shape(warrior.code[line]) for line in lines]
        given = {at for starter in starters for at, _ in align(shapes, starter.shapes)}
        return Specimen(label, is_known, warrior, lines, shapes, given)

    @property
    def own_shapes(self) -> list[int]:
        return [each for at, each in enumerate(self.shapes) if at not in self.from_starter]


def find_copies(
    entries: Mapping[str, Warrior],
    known: Mapping[str, Warrior] | None = None,
    starters: Sequence[Warrior] = (),
) -> list[Suspect]:
    """The suspect pairs, most similar first. All warriors must be assembled under the same rules.

    Of several with identical code, each is paired with one of them, not with all.
    """
    given = [Specimen.of("", True, starter) for starter in starters]
    handed_out = {starter.digest for starter in starters}
    groups: dict[str, list[Specimen]] = {}
    for is_known, warriors in ((True, known or {}), (False, entries)):
        for label, warrior in sorted(warriors.items()):
            if (digest := warrior.digest) not in handed_out:
                groups.setdefault(digest, []).append(Specimen.of(label, is_known, warrior, given))

    suspects = []
    for first, *rest in groups.values():
        whole = [(at, at) for at in range(len(first.lines))]
        suspects += [_suspect(twin, first, whole, 1.0) for twin in rest if not twin.is_known]
    specimens = [group[0] for group in groups.values()]
    suspects += _alike(specimens)
    return sorted(suspects, key=_most_similar_first)


def find_copies_among(
    entries: Sequence[Entry], known: Sequence[Entry] = (), starters: Sequence[Entry] = ()
) -> list[Suspect]:
    """find_copies() under each rule set. A pair is given once, where it is most alike."""

    def under(name: str, group: Sequence[Entry]) -> dict[str, Warrior]:
        return {entry.entrant: entry.warriors[name] for entry in group if name in entry.warriors}

    suspects = []
    for name in sorted({name for entry in entries for name in entry.warriors}):
        given = [starter.warriors[name] for starter in starters if name in starter.warriors]
        suspects += find_copies(under(name, entries), under(name, known), given)
    pairs: dict[tuple[frozenset[str], bool], Suspect] = {}
    for each in sorted(suspects, key=_most_similar_first):
        pairs.setdefault((frozenset((each.entrant, each.other)), each.other_is_known), each)
    return list(pairs.values())


def _most_similar_first(suspect: Suspect) -> tuple[bool, float, str, str]:
    return not suspect.identical, -suspect.similarity, suspect.entrant, suspect.other


def _alike(specimens: list[Specimen]) -> list[Suspect]:
    holders = Counter(each for specimen in specimens for each in set(specimen.shapes))
    bits = {each: math.log2((len(specimens) + PRIOR_WARRIORS) / count) for each, count in holders.items()}
    totals = [sum(bits[each] for each in specimen.own_shapes) for specimen in specimens]
    suspects: dict[frozenset[int], Suspect] = {}
    for ours, candidates in _candidates(specimens, bits, totals):
        found = []
        for theirs in candidates:
            left, right = specimens[ours], specimens[theirs]
            matches = align(left.shapes, right.shapes)
            own = [(i, j) for i, j in matches if i not in left.from_starter and j not in right.from_starter]
            shared = sum(bits[left.shapes[i]] for i, _ in own)
            similarity = min(shared / min(totals[ours], totals[theirs]), 1.0)
            # A few lines can be picked out of any long warrior, so each break in a run counts against it.
            evidence = shared + _constant_bits(left, right, own) - _break_bits(left, right, matches)
            if similarity >= MIN_SIMILARITY and evidence >= MIN_BITS:
                found.append((evidence, theirs, matches, similarity))
        for _, theirs, matches, similarity in sorted(found, reverse=True)[:SUSPECTS_EACH]:
            suspect = _suspect(specimens[ours], specimens[theirs], matches, similarity)
            suspects.setdefault(frozenset((ours, theirs)), suspect)
    return list(suspects.values())


def _candidates(
    specimens: list[Specimen], bits: dict[int, float], totals: list[float]
) -> Iterator[tuple[int, list[int]]]:
    """For each entry, those that share enough shapes in any order. No alignment can find more."""
    holders: dict[tuple[int, int], list[int]] = {}
    bags = [
        [(each, n) for each, count in Counter(s.own_shapes).items() for n in range(count)] for s in specimens
    ]
    for index, bag in enumerate(bags):
        for token in bag:
            holders.setdefault(token, []).append(index)
    index_of = {token: np.array(indexes) for token, indexes in holders.items()}
    sizes = np.array(totals)
    for index, bag in enumerate(bags):
        if specimens[index].is_known or not bag:
            continue
        shared = np.zeros(len(specimens))
        for token in bag:
            shared[index_of[token]] += bits[token[0]]
        shared[index] = 0
        enough = np.flatnonzero((shared > 0) & (shared >= MIN_SIMILARITY * np.minimum(sizes, sizes[index])))
        likeness = shared[enough] / np.maximum(sizes[enough], sizes[index])
        yield index, enough[np.argsort(-likeness, kind="stable")[:CANDIDATES_EACH]].tolist()


def _constant_bits(left: Specimen, right: Specimen, matches: list[LinePair]) -> float:
    """Equal step sizes and decoy addresses are unlikely by chance."""
    core_size = left.warrior.core_size
    equal = set()
    for i, j in matches:
        ours, theirs = left.warrior.code[left.lines[i]], right.warrior.code[right.lines[j]]
        equal |= {field for field, other in ((ours.a, theirs.a), (ours.b, theirs.b)) if field == other}
    return math.log2(core_size) / 2 * sum(abs(signed(field, core_size)) > NEAR_FIELD for field in equal)


def _break_bits(left: Specimen, right: Specimen, matches: list[LinePair]) -> float:
    matched = set(matches)
    runs = sum((i - 1, j - 1) not in matched for i, j in matches)
    return (runs - 1) * math.log2(max(len(left.lines), len(right.lines)))


def _suspect(left: Specimen, right: Specimen, matches: list[LinePair], similarity: float) -> Suspect:
    lines = {(left.lines[i], right.lines[j]): i in left.from_starter for i, j in matches}
    identical = (left.warrior.code, left.warrior.start) == (right.warrior.code, right.warrior.start)
    paired = [(line, line) for line in range(len(left.warrior.code))] if identical else list(lines)
    from_starter = {pair for pair, given in lines.items() if given}
    rows = alignment.side_by_side(left.warrior, right.warrior, paired, from_starter)
    return Suspect(
        left.label, right.label, right.is_known, identical, similarity, left.warrior, right.warrior, rows
    )
