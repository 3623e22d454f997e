"""A hill's terms: the settings that its matches and ranking depend on. Start at Terms.named()."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, NamedTuple, Self

from pydantic import WithJsonSchema

import mars
from hill.errors import InvalidError
from hill.rules.kinds import KINDS, HillKind
from hill.rules.rankings import RANKINGS

MAX_SIZE = 3000  # also where an infinite hill begins to push off; ranking holds size² results
MAX_ROUNDS = 150_000  # every placement in the largest core
MAX_MATCH_TURNS = 5 * 10**9  # every placement under the 94nop rules takes half of this at most
MAX_AGE = 10**6
EVOLVED_SHARE = 5  # evolved warriors hold at most one place in this many
SENDER_SHARE = 5  # a sender with one place in this many pushes nobody else off


class Classic(NamedTuple):
    title: str
    size: int
    rounds: int | None  # None is every placement


CLASSICS = {
    "nano": Classic("Nano", 50, None),
    "tiny": Classic("Tiny", 25, None),
    "94nop": Classic("'94 No P-space", 20, 1000),
    "94": Classic("'94 Draft", 20, 1000),
    "94b": Classic("Beginners", 25, 1000),
    "88": Classic("'88 Standard", 20, 1000),
    "icws": Classic("ICWS Tournament", 20, 1000),
    "lp": Classic("Limited Process", 25, 1000),
    "tinylp": Classic("Tiny Limited Process", 15, None),
    "94x": Classic("'94 Experimental", 20, 250),
    "94m": Classic("Melee", 10, 1000),
    "94xm": Classic("Experimental Melee", 10, 100),
}
BEGINNERS, MELEES = "94b", ("94m", "94xm")
BEGINNERS_RETIRE_AT = 50


@dataclass(frozen=True)
class Terms:
    rules: mars.Rules
    size: int | None
    """None makes an infinite hill."""
    rounds: int
    permute: bool = False
    melee: bool = False
    sole_survivor: bool = False
    """Pay nothing for a round with several survivors."""
    self_fights: bool = False
    ranking: Annotated[str, WithJsonSchema({"type": "string", "enum": list(RANKINGS)})] = "plain"
    retire_age: int | None = None
    fair_share: bool = False
    """On a full hill, a sender who holds a fifth of the places can displace only their own warriors.

    With a retirement age, it also keeps one sender from ageing the others off.
    named() turns it on. It is off here, because standings that were stored without it must replay so.
    """

    def __post_init__(self) -> None:
        check_range("size", self.size, 1, MAX_SIZE)
        check_range("rounds", self.rounds, 1, MAX_ROUNDS)
        check_range("retire_age", self.retire_age, 2, MAX_AGE)
        if self.ranking not in RANKINGS:
            raise InvalidError(f"ranking must be {' or '.join(RANKINGS)}, not {self.ranking!r}.")
        try:
            self.rules.check_room(self.entrants)
        except mars.RulesError as error:
            raise InvalidError(f"These rules leave no room for a challenge: {error}.") from None
        if self.rounds * self.rules.max_cycles * self.entrants > MAX_MATCH_TURNS:
            raise InvalidError(
                f"rounds * cycles * warriors may be {MAX_MATCH_TURNS:,} at most. Play fewer rounds."
            )

    @classmethod
    def named(cls, name: str, **changes: Any) -> Self:
        """A classic hill's terms, with changes as for changed()."""
        try:
            rules = mars.Rules.named(name)
        except mars.RulesError as error:
            raise InvalidError(f"{error}.") from None
        name = name.lower()
        _, size, rounds = CLASSICS[name]
        retire_age = BEGINNERS_RETIRE_AT if name == BEGINNERS else None
        classic = cls(
            rules, size, rounds or rules.placements, not rounds, name in MELEES, retire_age=retire_age
        )
        return classic.changed(**{"fair_share": True} | changes)

    def changed(self, **changes: Any) -> Self:
        """A copy with changes. Giving `rounds` turns `permute` off, and `permute` plays every placement."""
        changes.setdefault("permute", self.permute and "rounds" not in changes)
        if changes["permute"]:
            changes["rounds"] = changes.get("rules", self.rules).placements
        return replace(self, **changes)

    @property
    def places(self) -> int:
        return self.size or MAX_SIZE

    @property
    def rations_ageing(self) -> bool:
        """Whether a sender's entries in a row age the others only once. Elsewhere, age costs no place."""
        return self.fair_share and self.retire_age is not None

    @property
    def kind(self) -> HillKind:
        return KINDS[next((name for name in KINDS if getattr(self, name, False)), "duels")](self)

    @property
    def entrants(self) -> int:
        """The warriors in one core when the hill is full."""
        return self.kind.warriors_in_core

    def evolved_places(self, population: int) -> int:
        """How many places evolved warriors may hold. On an infinite hill it grows with the population."""
        return (self.size or population) // EVOLVED_SHARE

    def fights_like(self, other: "Terms") -> bool:
        """Whether matches fought under the other terms are still valid under these."""
        names = ("rules", "rounds", "permute", "melee", "entrants", "self_fights")
        return all(getattr(self, name) == getattr(other, name) for name in names)


def check_range(name: str, value: int | None, lowest: int, highest: int) -> None:
    if value is not None and not lowest <= value <= highest:
        raise InvalidError(f"{name} must be from {lowest:,} to {highest:,}, not {value}.")
