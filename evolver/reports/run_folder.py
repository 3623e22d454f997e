"""The files of a run: best.red, checkpoint.json and report.html. Start at Output."""

import time
from pathlib import Path

from evolver.reports.run_report import champion_source, report_html
from evolver.search.state import Champion, State, save_checkpoint, write_whole

BEST, CHECKPOINT, REPORT = "best.red", "checkpoint.json", "report.html"
SAVE_SECONDS = 30


class Output:
    def __init__(self, folder: Path, state: State) -> None:
        self.folder = folder
        self.state = state
        self._saved_at = float("-inf")
        self._written: Champion | None = None

    def keep_up(self) -> None:
        """Write a new champion at once, and the rest now and then."""
        if time.monotonic() > self._saved_at + SAVE_SECONDS:
            self.save()
        elif self.state.champion and self.state.champion is not self._written:
            self._write_champion(self.state.champion)

    def save(self) -> None:
        save_checkpoint(self.state, self.folder / CHECKPOINT)
        if champion := self.state.champion:
            self._write_champion(champion)
            write_whole(self.folder / REPORT, report_html(self.state, champion).encode())
        self._saved_at = time.monotonic()

    def _write_champion(self, champion: Champion) -> None:
        write_whole(self.folder / BEST, champion_source(self.state, champion).encode())
        self._written = champion
