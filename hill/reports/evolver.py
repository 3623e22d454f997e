"""The formats of the evolver's reports to the server, and of the operator's controls for its world."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, BaseModel, Field, FiniteFloat

Text = Annotated[str, Field(max_length=300)]
Levels = dict[Literal["food", "oxygen", "nutrients"], Annotated[float, Field(ge=0, le=1)]]


class CurvePoint(BaseModel):
    generation: int
    champion: FiniteFloat
    mean: FiniteFloat


class Ancestor(BaseModel):
    id: int
    parents: list[int] = Field(max_length=2)
    operator: Text
    generation: int
    score: FiniteFloat


class Sent(BaseModel):
    at: AwareDatetime
    name: Text
    outcome: Literal["on trial", "held back", "challenging", "entered", "turned away", "failed"]
    expected: FiniteFloat
    score: FiniteFloat | None = None
    rank: int | None = None
    warrior_id: int | None = Field(default=None, gt=0)
    """While it is resident."""
    note: Text = ""


class HillProgress(BaseModel):
    key: Text
    status: Literal["breeding", "resting", "waiting"]
    note: Text = ""
    opponents: int = 0
    generations: int = 0
    seconds: FiniteFloat = 0
    places: int = 0
    places_allowed: int = 0
    curve: list[CurvePoint] = Field(default=[], max_length=200)
    family: list[Ancestor] = Field(default=[], max_length=50)
    """The champion, then its ancestors, nearest first."""
    sent: list[Sent] = Field(default=[], max_length=50)
    """Newest first."""


class Progress(BaseModel):
    hills: list[HillProgress] = Field(max_length=200)
    world: Text | None = None
    """The preset of the world that it runs."""


class ShownProgress(Progress):
    reported_at: datetime
    is_live: bool = True


class Controls(BaseModel):
    paused: bool = False
    serial: int = 0
    """Rises with each setting of levels, which the world applies once."""
    levels: Levels = {}


class WorldReport(BaseModel):
    world: dict[str, Any]


class ShownWorld(WorldReport):
    reported_at: datetime
    is_live: bool = True
    controls: Controls = Controls()
