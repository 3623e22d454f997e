"""The formats of the evolver's reports to the server, and of the operator's controls for its world."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, BaseModel, Field, FiniteFloat

from mars import MAX_SOURCE_BYTES

Text = Annotated[str, Field(max_length=300)]
Control = Literal["food", "oxygen", "nutrients"]
Levels = dict[Control, Annotated[float, Field(ge=0, le=1)]]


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
    breeder: Text = ""
    """The method or the world that it comes from."""
    family: Text = ""
    """What it does when it runs alone, such as "swarming-clear"."""
    outcome: Literal["on trial", "held back", "challenging", "entered", "turned away", "failed"]
    expected: FiniteFloat
    score: FiniteFloat | None = None
    rank: int | None = None
    warrior_id: int | None = Field(default=None, gt=0)
    """The server fills this in, for as long as it keeps the warrior."""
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
    is_melee: bool = False
    """The server fills this in. `curve`, `family` and `expected` rest on duels, even on a melee hill."""
    breeder: Text = ""
    champion_source: str = Field(default="", max_length=MAX_SOURCE_BYTES)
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
    """Rises with each order: a setting of levels, or a new world."""
    levels: Levels = {}
    """The latest value that each level was given in this world."""
    level_serials: dict[Control, int] = {}
    """The order that gave each level its value. The world applies it once."""
    seed_to_replace: int | None = None
    """The world with this seed is to give way to a new one."""


class WorldReport(BaseModel):
    world: dict[str, Any]


class ShownWorld(WorldReport):
    reported_at: datetime
    is_live: bool = True
    controls: Controls = Controls()
