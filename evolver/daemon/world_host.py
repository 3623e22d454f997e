"""Give a world its share of the daemon's time, and carry its view and controls. Start at Host."""

import time
from pathlib import Path
from typing import Any, Protocol

from evolver.daemon.screening import Candidate
from evolver.genome import Genome
from evolver.genome.lineage import Birth
from evolver.search.state import write_whole
from hillclient import Client
from mars import Rules

SLICE_SECONDS = 0.5
SAVE_SECONDS = 60


class World(Protocol):
    key: str
    rules: Rules

    def advance(self, seconds: float) -> None: ...
    def steer(self, levels: dict[str, float]) -> None: ...
    def view(self) -> dict[str, Any]: ...
    def champions(self) -> list[tuple[Genome, list[Birth]]]: ...
    def save(self) -> None: ...


class Host:
    def __init__(self, preset: str, world: World, folder: Path) -> None:
        self.preset, self.world = preset, world
        self.is_paused = False
        self._applied = folder / "applied-controls"
        self._next_slice, self._saved_at = 0.0, time.monotonic()

    def take_turn(self) -> None:
        """Run a slice if one is due. It then stands back for as long as that took."""
        began = time.monotonic()
        if self.is_paused or began < self._next_slice:
            return
        self.world.advance(SLICE_SECONDS)
        self._next_slice = 2 * time.monotonic() - began
        if began > self._saved_at + SAVE_SECONDS:
            self.world.save()
            self._saved_at = began

    def report(self, client: Client) -> None:
        controls = client.request("PUT", "/api/evolver/world", json={"world": self.world.view()}).json()
        self.is_paused = controls["paused"]
        # Kept on disk, or each restart would set the levels again.
        serial = str(controls["serial"]).encode()
        if controls["levels"] and not (self._applied.exists() and self._applied.read_bytes() == serial):
            self.world.steer(controls["levels"])
            self.world.save()
            write_whole(self._applied, serial)

    def candidates(self, key: str, rules: Rules) -> list[Candidate]:
        if (key, rules) != (self.world.key, self.world.rules):
            return []
        breeder = f"the {self.preset} world"
        return [Candidate(genome, breeder, family) for genome, family in self.world.champions()]


def open_host(preset: str, folder: Path) -> Host:
    from evolver.world.hosted import HostedWorld  # it loads numba, which nothing else here needs

    folder.mkdir(exist_ok=True)
    return Host(preset, HostedWorld(preset, folder), folder)
