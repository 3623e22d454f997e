"""Choose the opponents to breed against for a hill. Start at Panel.opponents()."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from statistics import fmean

import mars
from evolver.daemon.published import Published
from evolver.daemon.standings import Standings
from evolver.designs import designs_for
from evolver.genome import Genome

PANEL_SIZE = 60  # a classic hill whole, and the top of a larger one
FEW_OPPONENTS = 4
FEWEST_TRIALS_TO_COMPARE = 2
SPARRING_PARTNERS = ("mov 0, 1", "add #4, 3\nmov 2, @2\njmp -2\ndat #0, #0")


class Panel:
    def __init__(self) -> None:
        self.published: dict[int, Genome] = {}

    def fetch(self, published: Published, hill: Standings) -> None:
        wanted = [row.warrior_id for row in hill.standings if row.is_open][:PANEL_SIZE]
        self.published = dict(published.genomes(wanted))

    @property
    def is_small(self) -> bool:
        return len(self.published) < FEW_OPPONENTS

    def opponents(self, hill: Standings, trials: Sequence[Mapping[int, float]]) -> list[Genome]:
        """The published warriors, a stand-in for each private one, and sparring partners if those are few."""
        private = [row.warrior_id for row in hill.standings[:PANEL_SIZE] if not row.is_open]
        stand_ins = (most_similar(each, sorted(self.published), trials) for each in private)
        chosen = sorted([*self.published, *(each for each in stand_ins if each is not None)])
        sparring = sparring_partners(hill.terms.rules) if self.is_small else []
        return [*(self.published[each] for each in chosen), *sparring]


def most_similar(hidden: int, published: Sequence[int], trials: Sequence[Mapping[int, float]]) -> int | None:
    """The published warrior against which our trials scored most as they did against the hidden one."""
    distances = {}
    for each in published:
        gaps = [scores[hidden] - scores[each] for scores in trials if hidden in scores and each in scores]
        if len(gaps) >= FEWEST_TRIALS_TO_COMPARE:
            distances[each] = fmean(gap**2 for gap in gaps)
    return min(distances, key=distances.__getitem__, default=None)


def sparring_partners(rules: mars.Rules) -> list[Genome]:
    partners = []
    for source in (*SPARRING_PARTNERS, *designs_for(rules).values()):
        with suppress(mars.AssemblyError):
            partners.append(Genome.of(mars.assemble(source, rules)))
    return partners
