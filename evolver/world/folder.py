"""Run a world, and write its census, report, champions and save file. Start at WorldFolder.run()."""

import csv
import time
from collections.abc import Callable
from pathlib import Path

from evolver.files import write_whole
from evolver.search.history import thinned
from evolver.timer import Timer
from evolver.world import census
from evolver.world.champions import PICKING_TICKS, pick_champions
from evolver.world.engine import World
from evolver.world.report import champion_source, report_html
from evolver.world.settings import WorldError
from evolver.world.storage import save_world

CENSUS, REPORT, SAVED = "census.csv", "report.html", "world.npz"
SAVE_SECONDS = 60
CURVE_POINTS = 400


class WorldFolder:
    def __init__(self, folder: Path, world: World) -> None:
        self.folder, self.world = folder, world
        with (folder / CENSUS).open("ab") as file:
            if file.tell() < world.state.census_bytes:
                raise WorldError(f"{folder / CENSUS} has lost rows since the world was saved. Put it back")
            file.truncate(world.state.census_bytes)  # later rows are about to be counted again
        if not world.state.census_bytes:
            self._take_census()

    def run(self, last_tick: int, should_stop: Callable[[], bool] = lambda: False) -> None:
        """Until that tick, extinction or `should_stop`. Where a run stops has no effect on what follows."""
        world, state, save_timer = self.world, self.world.state, Timer(SAVE_SECONDS)
        save_world(world, self.folder / SAVED)
        save_timer.restart()
        while state.tick < last_tick and world.population and not should_stop():
            world.step()
            if state.tick % world.plan.census_ticks == 0:
                self._take_census()
            if state.tick % PICKING_TICKS == 0:
                state.champions = pick_champions(world)
            if save_timer.is_due():
                self._write_files()
                save_timer.restart()  # a large world may take longer to save than the interval
        if state.tick % world.plan.census_ticks:
            self._append_rows()
        self._write_files()

    def _take_census(self) -> None:
        state, began = self.world.state, time.perf_counter()
        state.census_bytes = self._append_rows()
        state.history = thinned(state.history, census.point(self.world), CURVE_POINTS)
        state.seconds += time.perf_counter() - began

    def _append_rows(self) -> int:
        """Gives the file's new size."""
        with (self.folder / CENSUS).open("a", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, census.COLUMNS)
            if not file.tell():
                writer.writeheader()
            writer.writerows(census.rows(self.world))
            return file.tell()

    def _write_files(self) -> None:
        world = self.world
        save_world(world, self.folder / SAVED)
        champions = pick_champions(world)
        for rank, champion in enumerate(champions, 1):
            write_whole(self.folder / f"champion-{rank}.red", champion_source(world, champion).encode())
        write_whole(self.folder / REPORT, report_html(world, champions).encode())
