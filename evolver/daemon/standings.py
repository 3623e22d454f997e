"""The parts of a hill's standings, from the API, that the daemon reads."""

from pydantic import BaseModel

from mars import Rules

EVOLVED_SHARE = 5  # a hill gives evolved warriors one place in this many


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


class Terms(BaseModel):
    rules: Rules
    size: int | None


class Standings(BaseModel):
    terms: Terms
    is_paused: bool
    takes_evolved: bool
    max_per_submitter: int | None
    number: int
    standings: list[Resident]
    """Best first."""

    @property
    def evolved_places(self) -> int:
        return (self.terms.size or len(self.standings) + 1) // EVOLVED_SHARE

    @property
    def why_closed(self) -> str | None:
        if not self.takes_evolved:
            return "This hill takes no evolved warriors."
        if self.is_paused:
            return "The hill is paused."
        if not self.evolved_places:
            return "A fifth of this hill is less than one place."
        return None
