"""The kinds of hill: which matches a challenge needs, and how they become a table. Start at HillKind.

Each module here is one kind, and exports its class as KIND. The term with the module's name switches it on.
"""

import importlib
import pkgutil
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from hill.rules.scoring import TableRow

if TYPE_CHECKING:
    from hill.rules.terms import Terms

Entrants = tuple[int, ...]
"""The ids of a match's warriors, in the order of pMARS's command line."""
Ranker = Callable[[Sequence[int]], list[TableRow]]
"""Gives the table of some of the warriors that fought."""


class MatchResult(NamedTuple):
    """The columns of a stored match that ranking needs."""

    id: int
    first_id: int
    second_id: int
    wins: int
    ties: int
    melee_entrants: list[int] | None
    melee_tallies: list[list[int]] | None

    @property
    def entrants(self) -> Entrants:
        return tuple(self.melee_entrants or (self.first_id, self.second_id))


class HillKind(ABC):
    has_duels: ClassVar[bool]
    """Whether warriors meet in pairs. Such a result stays true while other warriors come and go."""
    warriors_in_core: int
    """In a match on a full hill. It is WARRIORS to the assembler."""

    def __init__(self, terms: "Terms") -> None:
        """Raises InvalidError if the terms do not suit this kind."""
        self.terms = terms

    @abstractmethod
    def matches(self, challenger: int | None, opponents: Sequence[int]) -> list[Entrants]:
        """The matches that a step needs. A kill or a change of terms has no challenger."""

    @abstractmethod
    def position(self, seed: str, entrants: Entrants) -> int:
        """pMARS's -F for one of those matches."""

    @abstractmethod
    def scorecard(self, matches: Sequence[MatchResult]) -> bytes:
        """What later steps need of a challenger's matches, packed."""

    @abstractmethod
    def ranker(
        self, ids: Sequence[int], scorecards: Iterable[bytes], matches: Sequence[MatchResult]
    ) -> Ranker:
        """Rank these warriors from their scorecards and from the matches of the present step."""


KINDS: dict[str, type[HillKind]] = {
    module.name: importlib.import_module(f"{__name__}.{module.name}").KIND
    for module in pkgutil.iter_modules(__path__)
}
