"""The parts of a hill's standings, from the API, that the daemon reads."""

from pydantic import BaseModel

from evolver.search.arena import MELEE_FORMULA
from mars import Rules
from mars.score import DEFAULT_FORMULA


class Resident(BaseModel):
    warrior_id: int
    name: str
    origin: str
    is_open: bool
    score: float
    margin: float | None = None

    @property
    def is_evolved(self) -> bool:
        return self.origin == "evolved"

    @property
    def is_starter(self) -> bool:
        return self.origin == "starter"


class Terms(BaseModel):
    rules: Rules
    size: int | None = None
    """None on an infinite hill."""
    melee: bool = False
    sole_survivor: bool = False

    @property
    def duel_formula(self) -> str:
        """The one that the daemon scores its duels by."""
        return MELEE_FORMULA if self.melee and not self.sole_survivor else DEFAULT_FORMULA


class Standings(BaseModel):
    terms: Terms
    is_paused: bool
    takes_evolved: bool
    max_per_submitter: int | None
    evolved_places: int
    number: int
    standings: list[Resident]
    """Best first."""

    @property
    def is_full(self) -> bool:
        return 0 < (self.terms.size or 0) <= len(self.standings)

    @property
    def why_closed(self) -> str | None:
        if not self.takes_evolved:
            return "This hill takes no evolved warriors."
        if self.is_paused:
            return "The hill is paused."
        if not self.evolved_places:
            return "This hill's share for evolved warriors is less than one place."
        return None
