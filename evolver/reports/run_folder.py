"""The files of a run: best.red, families/, checkpoint.json and report.html. Start at RunFolder."""

from pathlib import Path

from evolver.files import write_whole
from evolver.reports.families import FamilyMatches, family_champions
from evolver.reports.family_files import write_family_files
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
        self.skipped: list[Path] = []
        """Files in families/ that were not replaced, because somebody else wrote or changed them."""
        self._matches = FamilyMatches(state.rules, state.formula)
        self._written: object = None

    def save_if_due(self) -> None:
        """Write new champions at once, and the rest now and then."""
        if self._save_timer.is_due():
            self.save()
        elif self.state.champion and self._champions() != self._written:
            self._write_champions(self.state.champion)

    def save(self) -> None:
        save_checkpoint(self.state, self.folder / CHECKPOINT)
        if champion := self.state.champion:
            self._write_champions(champion)
            write_whole(self.folder / REPORT, report_html(self.state, champion, self._matches).encode())
        self._save_timer.restart()

    def _champions(self) -> object:
        return self.state.champion, dict(self.state.family_champions)

    def _write_champions(self, champion: Champion) -> None:
        state = self.state
        write_whole(self.folder / BEST, champion_source(state, champion).encode())
        sources = {name: champion_source(state, best, name) for name, best in family_champions(state).items()}
        self.skipped = write_family_files(self.folder, sources)
        self._written = self._champions()
