"""How strong the evolver's champions are, scored afresh by mars.fight()."""

import time
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, median
from typing import NamedTuple

from rich.console import Console
from rich.table import Table

import mars
from benchmarks.archive import options_parser
from evolver.genome import Genome
from evolver.reports.run_folder import RunFolder
from evolver.reports.run_report import champion_source
from evolver.search.methods import METHODS
from evolver.search.run import Run
from evolver.search.setup import new_state

SAMPLED_ROUNDS = {"nano": None, "tiny": None}  # all placements
USUAL_ROUNDS = 250
UNSEEN_THIRD = 3  # the designs were tuned against the other two
PERRY_WINS = (0.2, 1.83, 4.86, 6.92, 11.2, 12.3, 17.6, 8.5, 20.96, 18.66, 21.1)  # his Table 1, in percent


class Scenario(NamedTuple):
    key: str
    use_templates: bool
    trains_on_top: bool = False
    """Whether it trains on today's top warriors alone."""


SCENARIOS = {
    "nano-top": Scenario("nano", False, trains_on_top=True),
    "nano": Scenario("nano", False),
    "tiny-random": Scenario("tiny", False),
    "tiny": Scenario("tiny", True),
    "94nop": Scenario("94nop", True),
    "94": Scenario("94", True),
    "88": Scenario("88", True),
    "lp": Scenario("lp", True),
}


class Archive:
    """A hill's archive: every third file in name order is held out, and the rest is for training."""

    def __init__(self, folder: Path, key: str, third: int = UNSEEN_THIRD) -> None:
        self.key, self.rules = key, mars.Rules.named(key)
        warriors = self._read(folder / key)
        self.held_out = warriors[third - 1 :: 3]
        self.top = self._read(folder / f"{key}-top") if key in ("nano", "tiny") else []
        self.training = [warrior for index, warrior in enumerate(warriors) if index % 3 != third - 1]
        if key == "nano":
            self.training = [*self.top, *self.training]

    def _read(self, folder: Path) -> list[mars.Warrior]:
        if not folder.is_dir():
            raise SystemExit(f"{folder} is not a folder. Set COREWAR_ARCHIVE to the warrior archive.")
        return [mars.assemble(path.read_bytes(), self.rules) for path in sorted(folder.glob("*.red"))]

    def new_run(self, row: Scenario, seed: int, method: str, threads: int | None) -> Run:
        opponents = [Genome.of(warrior) for warrior in (self.top if row.trains_on_top else self.training)]
        return Run(new_state(self.key, self.rules, opponents, seed, method, row.use_templates), threads)

    def score(self, source: str, opponents: Sequence[mars.Warrior], threads: int | None) -> float:
        warrior, rounds = mars.assemble(source, self.rules), SAMPLED_ROUNDS.get(self.key, USUAL_ROUNDS)
        scores = []
        for index, opponent in enumerate(opponents):
            position = self.rules.min_distance + 7919 * index
            result = mars.fight([warrior, opponent], self.rules, rounds, position, rounds is None, threads)
            wins, ties, losses = result.tallies[0]
            scores.append(100 * (3 * wins + ties) / (wins + ties + losses))
        return fmean(scores)


def breed(run: Run, minutes: float, turns: float | None) -> str:
    """The champion's source after `turns` battle turns, or without that limit, after `minutes`."""
    state, deadline = run.state, time.monotonic() + 60 * minutes
    run.until(lambda: state.work.turns >= turns if turns else time.monotonic() > deadline)
    assert state.champion
    return champion_source(state, state.champion)


def paedocypris(paper: Path) -> str:
    """The warrior in Figure 3 of the MicroGP paper, to compare our nano champions with."""
    text = paper.read_text(encoding="utf-8")
    return text[text.index(";name Paedocypris horridus") : text.index("Figure 3: Paedocypris")]


def _spread(values: list[float]) -> str:
    return f"{median(values):.1f} ({', '.join(f'{value:.1f}' for value in values)})" if values else ""


def perry_table(folder: Path, seed: int, threads: int | None) -> Table:
    run = Archive(folder, "88").new_run(Scenario("88", False), seed, "perry1", threads)
    run.until(generation=len(PERRY_WINS))
    table = Table("Generation", "Wins", "Ties", "Perry's wins")
    for each, his in zip(run.state.history, PERRY_WINS, strict=True):
        table.add_row(str(each.generation), f"{each.win_share:.1%}", f"{each.tie_share:.1%}", f"{his:.1f}%")
    return table


def main() -> None:
    parser = options_parser(__doc__)
    parser.add_argument("--paper", type=Path, help="the MicroGP paper as text, to score its best warrior too")
    parser.add_argument("--row", action="append", choices=list(SCENARIOS), help="default: all")
    parser.add_argument("--seed", action="append", type=int, help="default: 1, 2 and 3")
    parser.add_argument("--minutes", type=float, default=10, help="for each run; default: 10")
    parser.add_argument("--turns", type=float, help="battle turns for each run, in place of minutes")
    parser.add_argument("--method", choices=list(METHODS), default="islands")
    parser.add_argument("--third", type=int, choices=(1, 2, 3), default=UNSEEN_THIRD, help="to hold out")
    parser.add_argument("--presets", action="store_true", help="compare all methods, from random code")
    parser.add_argument("--perry", action="store_true", help="only put Perry's phase 1 beside his Table 1")
    parser.add_argument("--threads", type=int)
    parser.add_argument("--out", type=Path, help="a folder for the runs' files")
    options = parser.parse_args()
    seeds, presets, threads, out = options.seed or [1, 2, 3], options.presets, options.threads, options.out
    mars.warm_up()
    console = Console(width=130)
    if options.perry:
        console.print(perry_table(options.archive, seeds[0], threads))
        return
    table = Table("Row", "Method", "Today's top", "Held out", "Billion turns", "Minutes")
    for name in options.row or (["nano"] if presets else SCENARIOS):
        row = SCENARIOS[name]
        archive = Archive(options.archive, row.key, options.third)
        for method in METHODS if presets else [options.method]:
            start = row._replace(use_templates=False) if presets else row
            runs = [archive.new_run(start, seed, method, threads) for seed in seeds]
            sources = [breed(run, options.minutes, options.turns) for run in runs]
            work = [
                f"{median(run.state.work.turns for run in runs) / 1e9:.0f}",
                f"{median(run.state.seconds for run in runs) / 60:.1f}",
            ]
            top = [archive.score(source, archive.top, threads) for source in sources if archive.top]
            held_out = [archive.score(source, archive.held_out, threads) for source in sources]
            table.add_row(name, method, _spread(top), _spread(held_out), *work)
            if out:
                for run in runs:
                    (folder := out / f"{name}-{method}-{run.state.seed}").mkdir(parents=True, exist_ok=True)
                    RunFolder(folder, run.state).save()
        if row.key == "nano" and options.paper:
            source = paedocypris(options.paper)
            scores = (archive.score(source, group, threads) for group in (archive.top, archive.held_out))
            table.add_row(name, "Paedocypris horridus", *(f"{score:.1f}" for score in scores))
    console.print(table)


if __name__ == "__main__":
    main()
