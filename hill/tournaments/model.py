"""What a tournament is made of. Start at Tournament."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from hill.rules.chosen_rules import MAX_ROUNDS, MOST_PLACEMENTS_BY_DEFAULT, ChosenRules
from mars import FormulaError, Rules, Warrior, survivor_points
from mars.score import DEFAULT_FORMULA

Format = Literal["round-robin", "melee", "knockout"]

MAX_ENTRANTS = 3000  # tables of all pairings grow with the square of this
MAX_HEATS = 1000
MAX_CYCLES = 10_000_000  # twenty times the most of any classic rules
MAX_RULE_SETS = 20
DEFAULT_ROUNDS = 250
MAX_POINTS_PER_PAIRING = 150  # times W², so 600 in a duel: the report keeps a score in 16 bits


class TournamentError(ValueError):
    """A tournament that cannot be run as asked. The message is for the teacher."""


@dataclass(frozen=True)
class RuleSet:
    name: str
    rules: Rules
    rounds: int
    permute: bool = False
    """pMARS's -P. Melees ignore it."""
    formula: str = DEFAULT_FORMULA
    """pMARS's -=."""
    varies_placements: bool = field(default=False, compare=False)
    """Replace the one drawn position from which pMARS repeats a placement in every round.

    named() and of() turn it on. It is off here, because what was stored without it must reproduce.
    """

    def __post_init__(self) -> None:
        if not 1 <= self.rounds <= MAX_ROUNDS:
            raise TournamentError(f"rounds must be from 1 to {MAX_ROUNDS:,}, not {self.rounds}")
        if (cycles := self.rules.max_cycles) > MAX_CYCLES:
            raise TournamentError(f"a tournament's max_cycles is at most {MAX_CYCLES:,}, not {cycles:,}")

    @staticmethod
    def named(name: str, rounds: int | Literal["all"] | None = None) -> "RuleSet":
        """Without `rounds`, small cores play all placements."""
        rules = Rules.named(name)
        return RuleSet(name.lower(), rules, *_rounds_and_permute(rules, rounds), varies_placements=True)

    @staticmethod
    def of(chosen: ChosenRules) -> "RuleSet":
        """Rules that state no rounds get those of named()."""
        stated = chosen.rounds, chosen.permute
        rounds, permute = stated if chosen.rounds_are_stated else _rounds_and_permute(chosen.rules, None)
        return RuleSet(chosen.name, chosen.rules, rounds, permute, chosen.formula, varies_placements=True)

    def outcome_scores(self, warriors: int = 2) -> NDArray[np.int64]:
        """The score for always surviving as one of 1, 2, ... warriors, and then for always dying."""
        return 100 * np.array([*survivor_points(warriors, self.formula), 0], np.int64)

    def check_formula(self, warriors: int) -> None:
        """No points may be negative, or an entry that does not assemble would beat one that fights."""
        try:
            points = survivor_points(warriors, self.formula)
        except FormulaError as error:
            raise TournamentError(str(error)) from None
        most = MAX_POINTS_PER_PAIRING * warriors**2
        if min(points) < 0 or not 0 < max(points) <= most:
            raise TournamentError(
                f"with {warriors} warriors in the core, a tournament's formula must give a survivor 0 to "
                f"{most:,} points, and not always 0. {self.formula} gives {', '.join(map(str, points))}"
            )

    @property
    def plays_all_placements(self) -> bool:
        return self.permute and self.rounds % self.rules.placements == 0


def _rounds_and_permute(rules: Rules, rounds: int | Literal["all"] | None) -> tuple[int, bool]:
    if rounds == "all" or (rounds is None and rules.placements <= MOST_PLACEMENTS_BY_DEFAULT):
        return rules.placements, True
    return DEFAULT_ROUNDS if rounds is None else rounds, False


@dataclass(frozen=True)
class Threshold:
    """`marks` for scoring at least `score` against the opponent with this `entrant` label."""

    opponent: str
    score: float
    marks: float

    def __post_init__(self) -> None:
        if not (self.score >= 0 and math.isfinite(self.marks)):
            raise TournamentError(
                f"the threshold against {self.opponent} needs a score of 0 or more and a number of marks"
            )


@dataclass(frozen=True)
class Marking:
    """A mark is the part for rank, linear from first to last place, plus each threshold reached."""

    first_place: float = 100
    last_place: float = 50
    thresholds: tuple[Threshold, ...] = ()

    def __post_init__(self) -> None:
        if not (math.isfinite(self.first_place) and 0 <= self.last_place <= self.first_place):
            raise TournamentError("the marks for last place must lie between 0 and those for first place")


@dataclass(frozen=True)
class Setup:
    rule_sets: tuple[RuleSet, ...]
    format: Format = "round-robin"
    heat_size: int = 6
    heats_each: int = 20
    marking: Marking = field(default_factory=Marking)

    def __post_init__(self) -> None:
        names = [rule_set.name for rule_set in self.rule_sets]
        if not 1 <= len(names) <= MAX_RULE_SETS or len(set(names)) < len(names):
            raise TournamentError(
                f"a tournament needs at least one rule set, at most {MAX_RULE_SETS}, and each only once"
            )
        if self.format not in get_args(Format):
            raise TournamentError(
                f"unknown format {self.format!r}. Choose from {', '.join(get_args(Format))}"
            )
        if self.heat_size < 2 or not 1 <= self.heats_each <= MAX_HEATS:
            raise TournamentError(f"a heat takes 2 warriors or more, and each plays 1 to {MAX_HEATS} heats")
        for rule_set in self.rule_sets:
            rule_set.rules.check_room(self.warriors_in_core)
            for warriors in range(2, self.warriors_in_core + 1):  # a small field has smaller heats
                rule_set.check_formula(warriors)
        for threshold in self.marking.thresholds:
            if threshold.score > self.top_duel_score:
                raise TournamentError(
                    f"the threshold against {threshold.opponent} needs a score "
                    f"from 0 to {self.top_duel_score}"
                )

    @property
    def top_duel_score(self) -> int:
        """300, unless a formula says otherwise."""
        return max(int(each.outcome_scores().max()) for each in self.rule_sets)

    @property
    def warriors_in_core(self) -> int:
        """The value of WARRIORS to assemble entries with."""
        return self.heat_size if self.format == "melee" else 2


@dataclass(frozen=True)
class Entry:
    entrant: str
    """Unique in a tournament, and never taken from the warrior."""
    warriors: Mapping[str, Warrior]
    """By the name of the rule set. An entry scores 0 under a rule set for which it has no warrior."""

    @property
    def name(self) -> str:
        return " / ".join(dict.fromkeys(warrior.name for warrior in self.warriors.values()))

    @property
    def author(self) -> str:
        return " / ".join(dict.fromkeys(warrior.author for warrior in self.warriors.values()))


@dataclass(frozen=True)
class Tournament:
    """Everything that the result depends on. Entries are kept sorted by entrant."""

    setup: Setup
    seed: str
    entries: tuple[Entry, ...]
    opponents: tuple[Entry, ...] = ()
    """The teacher's warriors, which thresholds refer to. They are not ranked."""

    def __post_init__(self) -> None:
        for group in ("entries", "opponents"):
            entries = sorted(getattr(self, group), key=lambda entry: entry.entrant)
            object.__setattr__(self, group, tuple(entries))
            if len({entry.entrant for entry in entries}) < len(entries):
                raise TournamentError(f"two {group} have the same label")
        if not 2 <= len(self.entries) <= MAX_ENTRANTS:
            raise TournamentError(
                f"a tournament takes 2 to {MAX_ENTRANTS:,} entrants whose warriors assemble, "
                f"and this one has {len(self.entries):,}"
            )
        known = {opponent.entrant for opponent in self.opponents if opponent.warriors}
        for threshold in self.setup.marking.thresholds:
            if threshold.opponent not in known:
                raise TournamentError(f"a threshold names {threshold.opponent!r}, which is no opponent")
