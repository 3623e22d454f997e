"""Everything that a run knows, and its checkpoint file. Start at RunState."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from evolver.files import write_whole
from evolver.genome import Genome
from evolver.genome.lineage import Birth, Lineage
from evolver.saved import DamageError, SavedFormat
from evolver.search.arena import Work
from evolver.search.checks import check_run
from evolver.search.history import GenerationRecord, ScoreMap
from evolver.search.methods import Method
from evolver.search.population import Individual
from evolver.search.upgrade import upgrade_first_format
from mars import Rules
from mars.score import DEFAULT_FORMULA


class CheckpointError(ValueError):
    """A file that no run can resume from."""


class Champion(NamedTuple):
    individual: Individual
    """Its score is the confirmed one."""
    generation: int
    held_out: float | None
    ancestors: list[Birth]


@dataclass
class RunState:
    """The names of its fields, and of the dataclasses within it, are the checkpoint's format."""

    rules: Rules
    method: Annotated[Method, Field(discriminator="name")]
    seed: int
    opponents: list[Genome]
    key: str = ""
    """The hill that bred warriors name in their ;redcode line. Empty if the rules are no hill's."""
    preset: str = "islands"
    """The method's name in METHODS."""
    held_out: list[Genome] = field(default_factory=list)
    assimilated: list[Genome] = field(default_factory=list)
    templates: dict[str, str] = field(default_factory=dict)
    fights_own_champions: bool = False
    formula: str = DEFAULT_FORMULA

    version: Literal[1, 2] = 2
    generation: int = 0
    children: int = 0
    seconds: float = 0.0
    work: Work = field(default_factory=Work)
    champion: Champion | None = None
    family_champions: dict[str, Champion] = field(default_factory=dict)
    """The best of each family, by the family's name, best first. The champion is the first."""
    past_champions: list[Genome] = field(default_factory=list)
    confirmed_ids: list[int] = field(default_factory=list)
    scores_are_stale: bool = False
    history: list[GenerationRecord] = field(default_factory=list)
    maps: list[ScoreMap] = field(default_factory=list)
    lineage: Lineage = field(default_factory=Lineage)
    random_words: tuple[int, ...] = ()


_FORMAT = SavedFormat(RunState)


def save_checkpoint(state: RunState, path: Path) -> None:
    write_whole(path, _FORMAT.dump(state))


def load_checkpoint(path: Path) -> RunState:
    try:
        state = _FORMAT.read(path)
        if state.version == 1:
            upgrade_first_format(state)
        check_run(state)
    except DamageError as error:
        raise CheckpointError(
            f"{path} is damaged, or is not a checkpoint of this version ({error})"
        ) from None
    return state
