"""What can be set in a world, and within which bounds. plan.py reads these from users' text."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from mars import Rules
from mars.score import DEFAULT_FORMULA

Chance = Annotated[float, Field(ge=0, le=1)]
Amount = Annotated[int, Field(ge=0, le=1_000_000)]
Positive = Annotated[int, Field(ge=1, le=1_000_000)]
Side = Annotated[int, Field(ge=3, le=1000)]

MAX_ISLANDS = 64
MAX_SPECIES = 12  # as many as a map can show in colours that people tell apart


class WorldError(ValueError):
    """Settings or files that no world can run from."""


class IslandSettings(BaseModel):
    """docs/worlds.md explains each setting. A preset gives values to those that its rules read."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    width: Side = 64
    height: Side = 64
    density: Chance = 0
    max_energy: Positive = 500
    stay_cost: Amount = 1
    move_cost: Amount = 0
    split_cost: Amount = 0
    digestion: Chance = 0.5
    meet_chance: Chance = 1
    kin_lines: Amount = 0
    mutation_chance: Chance = 0.1
    death_chance: Chance = 0

    sunlight: Amount = 0
    nutrients: Amount = 0
    turns_per_tick: Positive = 1

    food_chance: Chance = 0
    doubling_chance: Chance = 0
    food_energy: Positive = 1
    max_food: Positive = 1
    threshold_step: Chance = 0
    learning_step: Chance = 0
    signal_chance: Chance = 0

    oxygen: Amount = 0
    breath: Amount = 0
    choking_cost: Amount = 0
    appetite: Chance = 0
    ambush_chance: Chance = 0
    prey_each: Amount = 0
    grazer_share: Chance = 0
    hunter_share: Chance = 0
    algae_birth: Chance = 0
    grazer_birth: Chance = 0
    hunter_birth: Chance = 0


class Plan(BaseModel):
    """A world's settings. With the founders, they decide its whole history."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    preset: str
    key: str
    """The hill whose rules battles are fought under. Empty if the rules are no hill's."""
    custom_rules: Rules | None = None
    """None if `key` is their classic name."""
    formula: str = DEFAULT_FORMULA
    """For picking champions. Under any formula, a battle goes to whoever wins more rounds."""
    seed: int
    islands: Annotated[list[IslandSettings], Field(min_length=1, max_length=MAX_ISLANDS)]
    rounds: Annotated[int, Field(ge=1, le=1000)]
    migration_chance: Chance = 0.01
    census_ticks: Positive = 100

    @property
    def rules(self) -> Rules:
        return self.custom_rules or Rules.named(self.key)

    @property
    def cells(self) -> int:
        return sum(island.width * island.height for island in self.islands)
