"""Run a world into a folder: census.csv, report.html, world.npz and the champions. Start at Output.run()."""

import csv
import time
from collections.abc import Callable
from pathlib import Path

from evolver.search.history import thinned
from evolver.search.state import write_whole
from evolver.world import census
from evolver.world.champions import PICKING_TICKS, pick_champions
from evolver.world.engine import World
from evolver.world.report import champion_source, report_html
from evolver.world.settings import WorldError
from evolver.world.storage import save_world

CENSUS, REPORT, SAVED = "census.csv", "report.html", "world.npz"
SAVE_SECONDS = 60
CURVE_POINTS = 400


class Output:
    def __init__(self, folder: Path, world: World) -> None:
        self.folder, self.world = folder, world
        self.champions = world.annals.champions
        with (folder / CENSUS).open("ab") as file:
            if file.tell() < world.annals.census_bytes:
                raise WorldError(f"{folder / CENSUS} has lost rows since the world was saved. Put it back")
            file.truncate(world.annals.census_bytes)  # later rows are about to be counted again
        if not world.annals.census_bytes:
            self._take_census()

    def run(self, last_tick: int, should_stop: Callable[[], bool] = lambda: False) -> None:
        """Until that tick, extinction or `should_stop`. Where a run stops has no effect on what follows."""
        world, annals, saved_at = self.world, self.world.annals, time.monotonic()
        save_world(world, self.folder / SAVED)
        while annals.tick < last_tick and world.population and not should_stop():
            world.step()
            if annals.tick % world.plan.census_ticks == 0:
                self._take_census()
            if annals.tick % PICKING_TICKS == 0:
                annals.champions = pick_champions(world)
            if time.monotonic() > saved_at + SAVE_SECONDS:
                self._publish()
                saved_at = time.monotonic()
        if annals.tick % world.plan.census_ticks:
            self._append_rows()
        self._publish()

    def _take_census(self) -> None:
        annals, began = self.world.annals, time.perf_counter()
        annals.census_bytes = self._append_rows()
        annals.history = thinned(annals.history, census.point(self.world), CURVE_POINTS)
        annals.seconds += time.perf_counter() - began

    def _append_rows(self) -> int:
        """Gives the file's new size."""
        with (self.folder / CENSUS).open("a", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, census.COLUMNS)
            if not file.tell():
                writer.writeheader()
            writer.writerows(census.rows(self.world))
            return file.tell()

    def _publish(self) -> None:
        world = self.world
        save_world(world, self.folder / SAVED)
        self.champions = pick_champions(world)
        for rank, champion in enumerate(self.champions, 1):
            write_whole(self.folder / f"champion-{rank}.red", champion_source(world, champion).encode())
        write_whole(self.folder / REPORT, report_html(world, self.champions).encode())
