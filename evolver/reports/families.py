"""A run's families as its reports show them: their names, and who beats whom. Start at family_champions()."""

import re
from collections.abc import Sequence
from itertools import combinations
from random import Random

from evolver.genome import Genome
from evolver.search.arena import LOSSES, TIES, WINS, Arena
from evolver.search.state import Champion, RunState
from mars import Rules

LONGEST_NAME = 60
MATCH_CYCLES = 4_000_000  # 50 rounds in a core of 8000
FEWEST_ROUNDS, MOST_ROUNDS = 20, 200  # the most covers all placements on nano


def family_champions(state: RunState) -> dict[str, Champion]:
    """The best of each family, best first, under names that are safe in paths, sources and terminals."""
    named: dict[str, Champion] = {}
    for number, (family, champion) in enumerate(state.family_champions.items(), start=1):
        name = "-".join(re.findall("[a-z0-9]+", family.lower()))[:LONGEST_NAME] or "unnamed"
        while name in named:
            name += f"-{number}"
        named[name] = champion
    return named


class FamilyMatches:
    """Matches among a run's family champions. They use neither the run's random numbers nor its work."""

    def __init__(self, rules: Rules, formula: str) -> None:
        self._rules, self._formula = rules, formula
        rounds = min(max(MATCH_CYCLES // rules.max_cycles, FEWEST_ROUNDS), MOST_ROUNDS)
        # A sample depends only on how many opponents there are, so this one serves every match.
        self._sample = Arena(rules, [Genome(((0, 0, 0),))]).sample(rounds, Random(0))
        self.rounds = self._sample.rounds
        self._scores: dict[tuple[Genome, Genome], float] = {}

    def table(self, genomes: Sequence[Genome]) -> list[list[float | None]]:
        """Each one's score against each other one. Only the pairs that the last table lacked are fought."""
        present = set(genomes)
        self._scores = {pair: score for pair, score in self._scores.items() if present.issuperset(pair)}
        for pair in combinations(sorted(present), 2):
            if pair not in self._scores:
                self._fight(*pair)
        return [[self._scores.get((row, column)) for column in genomes] for row in genomes]

    def _fight(self, first: Genome, second: Genome) -> None:
        arena = Arena(self._rules, [second], threads=1, formula=self._formula)
        result = arena.fight([first], self._sample)[0, 0]
        self._scores[first, second] = float(arena.scores(result))
        self._scores[second, first] = float(arena.scores(result[[LOSSES, TIES, WINS]]))
