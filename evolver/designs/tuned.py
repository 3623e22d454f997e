"""Constants that were tuned beforehand, in CATALOGUE/tuned/CORESIZE.json. Start at nearest_tuning()."""

import json
from dataclasses import asdict, dataclass, field
from math import log
from pathlib import Path


@dataclass
class Tuning:
    core_size: int
    scores: dict[str, float] = field(default_factory=dict)
    """By design, against the warriors that it was tuned on."""
    constants: dict[str, dict[str, int]] = field(default_factory=dict)
    """By design, and then by the name of the constant."""

    def save(self, catalogue_folder: Path) -> None:
        path = catalogue_folder / "tuned" / f"{self.core_size}.json"
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps(asdict(self), indent=1) + "\n", encoding="utf-8")


def nearest_tuning(catalogue_folder: Path, core_size: int) -> Tuning:
    """The catalogue's tuning for the core that is nearest in size, by ratio."""
    paths = sorted(catalogue_folder.glob("tuned/*.json"))
    if not paths:
        return Tuning(core_size)
    nearest = min(paths, key=lambda path: abs(log(int(path.stem) / core_size)))
    return Tuning(**json.loads(nearest.read_text(encoding="utf-8")))
