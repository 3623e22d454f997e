"""A stage's matches as arrays, and the distinct programs that fight them. Start at Stage."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from hill.rules.fighting import Tallies
from hill.rules.seeds import draw, positions
from hill.tournaments.model import Entry, RuleSet
from mars import Rules, Warrior, varying_position

Indexes = NDArray[np.int64]
Results = Mapping[str, Tallies]
"""By Stage.key."""

ABSENT = -1


@dataclass(frozen=True, eq=False)
class Stage:
    """One part of a tournament under one rule set, such as the round robin or a knockout's level.

    Match i is mars.fight([warriors[w] for w in seats[i]], rules, rounds, positions[i], permute).
    """

    key: str
    rules: Rules
    rounds: int
    permute: bool
    warriors: tuple[Warrior, ...]
    seats: Indexes
    positions: Indexes

    def __len__(self) -> int:
        return len(self.seats)


@dataclass(frozen=True, eq=False)
class Field:
    """The distinct programs under one rule set, in an order drawn from the seed and their code.

    Entrants with identical code share a program, and so get the same results.
    """

    seed: str
    rule_set: RuleSet
    programs: tuple[Warrior, ...]
    digests: tuple[str, ...]
    program_of: Indexes
    """For each entry, or ABSENT."""

    @staticmethod
    def of(entries: Sequence[Entry], rule_set: RuleSet, seed: str) -> "Field":
        warriors = [entry.warriors.get(rule_set.name) for entry in entries]
        digest_of = [warrior.digest if warrior else "" for warrior in warriors]
        # Without their PINs, two students cannot agree to share P-space.
        by_digest = {d: replace(w, pin=None) for d, w in zip(digest_of, warriors, strict=True) if w}
        digests = sorted(by_digest, key=lambda digest: (draw(seed, "order", rule_set.name, digest), digest))
        index = {digest: number for number, digest in enumerate(digests)}
        program_of = np.array([index.get(digest, ABSENT) for digest in digest_of], np.int64)
        return Field(seed, rule_set, tuple(by_digest[d] for d in digests), tuple(digests), program_of)

    @property
    def copies(self) -> Indexes:
        """How many entrants sent each program."""
        return np.bincount(self.program_of[self.program_of != ABSENT], minlength=len(self.programs))

    def stage(self, name: str, seats: Indexes, *, melee: bool = False) -> Stage:
        """Make a stage. A duel's position depends only on its two programs, so a new entry changes none."""
        rule_set = self.rule_set
        key = f"{name}/{rule_set.name}"
        draws = np.array([draw(self.seed, key, digest) for digest in self.digests], np.uint64)[seats]
        if melee:  # a small field meets again in the same seats, and should not replay the same rounds
            draws = np.column_stack([draws, np.arange(len(seats), dtype=np.uint64)])
        permute = rule_set.permute and not melee
        starts = positions(draws, rule_set.rules)
        if rule_set.varies_placements:
            repeating = rule_set.rules.min_distance
            starts[starts == repeating] = varying_position(repeating, rule_set.rules)
        return Stage(key, rule_set.rules, rule_set.rounds, permute, self.programs, seats, starts)

    def is_sampled(self, seats: Indexes) -> NDArray[np.bool_]:
        """Which duels another seed could change. With P-space, the order of placements matters too."""
        if not self.rule_set.plays_all_placements:
            return np.ones(len(seats), np.bool_)
        remembers = np.array([program.uses_pspace for program in self.programs], np.bool_)
        return np.asarray(remembers[seats].any(axis=1))
