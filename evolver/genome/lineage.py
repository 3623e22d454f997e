"""Record the parents of each genome, in bounded memory. Start at Lineage.record()."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

REMEMBERED_BIRTHS = 5000


class Birth(NamedTuple):
    id: int
    parents: tuple[int, ...]
    operator: str
    generation: int
    score: float


@dataclass
class Lineage:
    births: dict[int, Birth] = field(default_factory=dict)
    last_id: int = 0

    @property
    def is_consistent(self) -> bool:
        return 0 <= self.last_id < 2**62 and all(
            0 < number == birth.id <= self.last_id and birth.generation >= 0
            for number, birth in self.births.items()
        )

    def record(self, parents: tuple[int, ...], operator: str, generation: int, score: float) -> int:
        self.last_id += 1
        self.births[self.last_id] = Birth(self.last_id, parents, operator, generation, score)
        return self.last_id

    def ancestors(self, ids: Iterable[int], limit: int) -> list[Birth]:
        """These and their ancestors, nearest first, up to `limit` in all."""
        found: dict[int, Birth] = {}
        waiting = deque(ids)
        while waiting and len(found) < limit:
            birth = self.births.get(waiting.popleft())
            if birth and birth.id not in found:
                found[birth.id] = birth
                waiting.extend(birth.parents)
        return list(found.values())

    def drop_distant_ancestors(self, living: list[int]) -> None:
        """Once there are many records, keep only the living and their nearest ancestors."""
        limit = REMEMBERED_BIRTHS + len(living)
        if len(self.births) > 2 * limit:
            self.births = {birth.id: birth for birth in self.ancestors(living, limit)}
