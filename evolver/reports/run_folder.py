"""The files of a run: best.red, checkpoint.json and report.html. Start at RunFolder."""

from pathlib import Path

from evolver.files import write_whole
from evolver.reports.run_report import champion_source, report_html
from evolver.search.state import Champion, RunState, save_checkpoint
from evolver.timer import Timer

BEST, CHECKPOINT, REPORT = "best.red", "checkpoint.json", "report.html"
SAVE_SECONDS = 30


class RunFolder:
    def __init__(self, folder: Path, state: RunState) -> None:
        self.folder = folder
        self.state = state
        self._save_timer = Timer(SAVE_SECONDS)
        self._written: Champion | None = None

    def save_if_due(self) -> None:
        """Write a new champion at once, and the rest now and then."""
        if self._save_timer.is_due():
            self.save()
        elif self.state.champion and self.state.champion is not self._written:
            self._write_champion(self.state.champion)

    def save(self) -> None:
        save_checkpoint(self.state, self.folder / CHECKPOINT)
        if champion := self.state.champion:
            self._write_champion(champion)
            write_whole(self.folder / REPORT, report_html(self.state, champion).encode())
        self._save_timer.restart()

    def _write_champion(self, champion: Champion) -> None:
        write_whole(self.folder / BEST, champion_source(self.state, champion).encode())
        self._written = champion
