"""Run a world in the daemon's time, send its view and apply its controls. Start at WorldHost."""

import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from evolver.daemon.screening import Candidate, candidates_of
from evolver.files import write_whole
from evolver.saved import read_at_most
from evolver.timer import Timer
from hillclient import Client, Json
from mars import Rules

if TYPE_CHECKING:
    from evolver.world.hosted import HostedWorld

SLICE_SECONDS = 0.5
SAVE_SECONDS = 60
MAX_SERIAL_DIGITS = 15


class WorldHost:
    def __init__(self, preset: str, world: "HostedWorld", folder: Path) -> None:
        self.preset, self.world = preset, world
        self.is_paused = False
        self._applied = folder / "applied-controls"  # without it, each restart would set the levels again
        self._applied_serial = 0
        with suppress(FileNotFoundError, ValueError):
            self._applied_serial = int(read_at_most(self._applied, MAX_SERIAL_DIGITS))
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
        if self._obey(self._send_view(client)):
            self._send_view(client)  # so that the page shows the effect at once

    def _send_view(self, client: Client) -> Json:
        view = self.world.view() | {"applied_serial": self._applied_serial}
        controls: Json = client.request("PUT", "/api/evolver/world", json={"world": view}).json()
        return controls

    def _obey(self, controls: Json) -> bool:
        """Carry out each of the operator's orders once. Returns whether there was a new one."""
        self.is_paused = controls["paused"]
        if controls["serial"] == self._applied_serial:
            return False
        # The serial is lower than ours if the server has gone back to a backup.
        done = self._applied_serial if self._applied_serial < controls["serial"] else 0
        if controls["seed_to_replace"] is not None:
            self.world.replace(controls["seed_to_replace"])
        serials, levels = controls["level_serials"], controls["levels"]
        if due := {name: levels[name] for name in levels if serials.get(name, controls["serial"]) > done}:
            self.world.steer(due)
        self.world.save()
        self._applied_serial = controls["serial"]
        write_whole(self._applied, str(self._applied_serial).encode())
        return True

    def candidates(self, key: str, rules: Rules) -> list[Candidate]:
        if (key, rules) != (self.world.key, self.world.rules):
            return []
        return candidates_of(f"the {self.preset} world", self.world.champions(), rules)


def open_host(preset: str, folder: Path) -> WorldHost:
    from evolver.world.hosted import HostedWorld  # it loads numba, which nothing else here needs

    folder.mkdir(exist_ok=True)
    return WorldHost(preset, HostedWorld(preset, folder), folder)
