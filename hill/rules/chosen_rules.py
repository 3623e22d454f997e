"""The rules that someone asked for: a classic name, a pMARS option file or a hill's. Start at ChosenRules."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import mars
from hill.errors import InvalidError
from hill.rules.hill_settings import apply_changes
from hill.rules.terms import Terms, check_range
from mars.command.option_file import OptionFile, read_option_text
from mars.score import DEFAULT_FORMULA

DEFAULT_RULES = "94nop"
SOLE_SURVIVOR_FORMULA = "(S==1)*(W*W-1)"
MAX_ROUNDS = 1_000_000
USUAL_ROUNDS = 1000  # as on the classic hills with large cores
MOST_PLACEMENTS_BY_DEFAULT = 2000  # takes in nano, tiny and tinylp
USUAL_SIZE = 20


@dataclass(frozen=True)
class ChosenRules:
    """Every way to make or adjust one raises InvalidError, with a message for whoever asked."""

    name: str
    """Short, for a heading: the classic name, the file's name or the hill's key."""
    rules: mars.Rules
    rounds: int
    permute: bool = False
    """pMARS's -P."""
    formula: str = DEFAULT_FORMULA
    """pMARS's -=."""
    rounds_are_stated: bool = True
    """False if `rounds` is only a default, which a tournament or a search may replace with its own."""
    hill_terms: Terms | None = None
    """The terms of the classic or real hill that these came from, before any adjustment."""
    is_adjusted: bool = False

    def __post_init__(self) -> None:
        check_range("rounds", self.rounds, 1, MAX_ROUNDS)
        if not any(self.points()):  # as in pMARS, any letter but W and S is 0
            raise InvalidError(
                f"The score formula {self.formula!r} gives no points. "
                f"Write it with W and S, as in {DEFAULT_FORMULA}."
            )

    @classmethod
    def named(cls, name: str) -> Self:
        return replace(cls.of_terms(Terms.named(name), name.lower()), rounds_are_stated=False)

    @classmethod
    def of_terms(cls, terms: Terms, name: str) -> Self:
        formula = SOLE_SURVIVOR_FORMULA if terms.sole_survivor else DEFAULT_FORMULA
        return cls(name, terms.rules, terms.rounds, terms.permute, formula, hill_terms=terms)

    @classmethod
    def of_option_text(cls, text: str | bytes, name: str = "custom") -> Self:
        """From pasted or uploaded options. It never opens a file."""
        with _refusing():
            return cls.of_option_file(read_option_text(text), name)

    @classmethod
    def of_option_file(cls, options: OptionFile, name: str) -> Self:
        rules, rounds, permute, formula = options
        if rounds is not None:
            return cls(name, rules, rounds, permute, formula)
        permute = rules.placements <= MOST_PLACEMENTS_BY_DEFAULT
        rounds = rules.placements if permute else USUAL_ROUNDS
        return cls(name, rules, rounds, permute, formula, rounds_are_stated=False)

    def adjusted(
        self, rounds: int | Literal["all"] | None = None, formula: str | None = None, **settings: Any
    ) -> Self:
        """A copy with changes. `settings` are fields of mars.Rules, as on a hill. None changes nothing."""
        given = {name: value for name, value in settings.items() if value is not None}
        rules = apply_changes(Terms(self.rules, size=1, rounds=1), given)[0].rules
        formula = self.formula if formula is None else formula
        changed = self.is_adjusted or (rules, formula) != (self.rules, self.formula)
        chosen = replace(self, rules=rules, formula=formula, is_adjusted=changed)
        if rounds == "all":
            return replace(chosen, rounds=rules.placements, permute=True, rounds_are_stated=True)
        if rounds is not None:
            return replace(chosen, rounds=rounds, permute=False, rounds_are_stated=True)
        return replace(chosen, rounds=rules.placements) if self.plays_all_placements else chosen

    @property
    def plays_all_placements(self) -> bool:
        return self.permute and self.rounds == self.rules.placements

    @property
    def classic(self) -> str | None:
        """The classic hill with these battle settings, if there is one. Its starters suit them."""
        names = [name for name, rules in mars.rules.NAMED_RULES.items() if rules == self.rules]
        return self.name if self.name in names else next(iter(names), None)

    def points(self, warriors: int = 2) -> list[int]:
        """A survivor's points for a round with 1, 2, ... survivors."""
        with _refusing():
            return mars.survivor_points(warriors, self.formula)

    def require_usual_formula(self, user: str, warriors: int = 2) -> None:
        """For a `user`, such as "The playground", that cannot honour a score formula."""
        if self.points(warriors) != mars.survivor_points(warriors):
            raise InvalidError(
                f"{user} scores by {DEFAULT_FORMULA} only, and the rules {self.name} score by {self.formula}."
            )

    def applied_to(self, terms: Terms) -> Terms:
        """A hill's terms with these battle settings and rounds. A hill can pay in only two ways."""
        if self.permute and not self.plays_all_placements:
            raise InvalidError("A hill plays every placement or random ones. Give -P or -r, but not both.")
        terms = replace(terms, rules=self.rules, rounds=self.rounds, permute=self.permute)
        cores = range(2, max(terms.entrants, 2) + 1)
        for formula in (DEFAULT_FORMULA, SOLE_SURVIVOR_FORMULA):
            if all(self.points(warriors) == mars.survivor_points(warriors, formula) for warriors in cores):
                return terms if formula == DEFAULT_FORMULA else replace(terms, sole_survivor=True)
        raise InvalidError(
            f"A hill scores by {DEFAULT_FORMULA}, or by {SOLE_SURVIVOR_FORMULA} to pay only a sole survivor. "
            f"The rules {self.name} score by {self.formula}."
        )

    def new_terms(self) -> Terms:
        """The terms that a new hill under these rules starts from."""
        return self.applied_to(self.hill_terms or Terms.named(DEFAULT_RULES, size=USUAL_SIZE))

    def summary(self, *, with_rounds: bool = True) -> str:
        """One line that says which rules these are."""
        rules = self.rules
        parts = [" ".join(rules.pmars_options())]
        if rules.dialect == "94nop":
            parts.append("no P-space")
        if with_rounds:
            rounds = f"{self.rounds:,} round{'s' * (self.rounds != 1)}"
            parts.append(f"every placement ({rounds})" if self.plays_all_placements else rounds)
        if self.formula != DEFAULT_FORMULA:
            parts.append(f"scored by {self.formula}")
        name = self.name + ", adjusted" * self.is_adjusted
        return mars.printable(" ".join(f"Rules: {name} ({', '.join(parts)}).".split()))


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except (mars.RulesError, mars.FormulaError) as error:
        raise InvalidError(f"{str(error).removesuffix('.')}.") from None
