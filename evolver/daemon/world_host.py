"""Run a world in the daemon's time, send its view and apply its controls. Start at WorldHost."""

import time
from pathlib import Path
from typing import TYPE_CHECKING

from evolver.daemon.screening import Candidate
from evolver.files import write_whole
from evolver.timer import Timer
from hillclient import Client
from mars import Rules

if TYPE_CHECKING:
    from evolver.world.hosted import HostedWorld

SLICE_SECONDS = 0.5
SAVE_SECONDS = 60


class WorldHost:
    def __init__(self, preset: str, world: "HostedWorld", folder: Path) -> None:
        self.preset, self.world = preset, world
        self.is_paused = False
        self._applied = folder / "applied-controls"
        self._next_slice, self._save_timer = 0.0, Timer(SAVE_SECONDS)

    def take_turn(self) -> None:
        """Run the world for a slice of time if one is due. The hills then get as long as that took."""
        began = time.monotonic()
        if self.is_paused or began < self._next_slice:
            return
        self.world.advance(SLICE_SECONDS)
        self._next_slice = 2 * time.monotonic() - began
        if self._save_timer.is_due():
            self.world.save()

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


def open_host(preset: str, folder: Path) -> WorldHost:
    from evolver.world.hosted import HostedWorld  # it loads numba, which nothing else here needs

    folder.mkdir(exist_ok=True)
    return WorldHost(preset, HostedWorld(preset, folder), folder)
