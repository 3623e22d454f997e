"""Watch a run in a terminal, and stop it on time or on Ctrl-C. Start at watch()."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from evolver.reports.families import family_champions
from evolver.reports.run_report import figures
from evolver.search.history import evenly_spaced
from evolver.search.run import Run
from evolver.search.state import RunState
from evolver.timer import Timer

REDRAW_SECONDS = 0.5
SHOWN_LINES = 10
SHOWN_FAMILIES = 3
CURVE_COLUMNS = 50
BARS = "▁▂▃▄▅▆▇█"


@contextmanager
def stop_requests(event: threading.Event | None = None) -> Iterator[threading.Event]:
    """Ctrl-C and SIGTERM set the event. A second Ctrl-C interrupts as usual."""
    requested = event or threading.Event()

    def request(number: int, frame: object) -> None:
        requested.set()
        signal.signal(signal.SIGINT, signal.default_int_handler)

    earlier = {number: signal.signal(number, request) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield requested
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)


@contextmanager
def live_display(console: Console, draw: Callable[[], RenderableType]) -> Iterator[Callable[[], bool]]:
    """Gives a function to call often. It redraws the terminal when due, and says whether to stop."""
    redraw_timer = Timer(REDRAW_SECONDS)

    def is_interrupted() -> bool:
        if console.is_terminal and redraw_timer.is_due():
            live.update(draw(), refresh=True)
        return requested.is_set()

    live = Live(Text("Starting..."), console=console, auto_refresh=False, transient=True)
    with stop_requests() as requested, live:
        yield is_interrupted


def progress_table(label: str, share_done: float, figures: dict[str, str]) -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_row(label, ProgressBar(1, share_done, width=CURVE_COLUMNS))
    for name, value in figures.items():
        table.add_row(name, Text(value, style="bold"))
    return table


def watch(
    run: Run,
    minutes: float | None,
    generations: int | None,
    after_generation: Callable[[], None] = lambda: None,
) -> str:
    """Breed within a budget that starts now, and say why it ended. A log gets a line for each champion."""
    state, console = run.state, Console(stderr=True)
    began, first_generation, announced = time.monotonic(), state.generation, state.champion
    last_generation = None if generations is None else first_generation + generations

    def share_done() -> float:
        of_time = (time.monotonic() - began) / (60 * minutes) if minutes else 0
        return max(of_time, (state.generation - first_generation) / generations if generations else 0)

    def finish_generation() -> None:
        nonlocal announced
        if not console.is_terminal and state.champion and state.champion is not announced:
            announced = state.champion
            console.print(f"generation {announced.generation}: {announced.individual.score:.1f} points")
        after_generation()

    with live_display(console, lambda: _draw(state, share_done(), began)) as is_interrupted:
        run.until(lambda: is_interrupted() or share_done() >= 1, last_generation, finish_generation)
        if is_interrupted():
            return "Interrupted"
    return "Reached a steady state" if run.is_steady else "Finished"


def _draw(state: RunState, share_done: float, began: float) -> RenderableType:
    minutes, seconds = divmod(int(time.monotonic() - began), 60)
    table = progress_table(f"{minutes}:{seconds:02}", share_done, figures(state))
    table.add_row("Champion over time", sparkline([point.champion for point in state.history]))
    table.add_row("Best families", Text("\n".join(family_lines(state, SHOWN_FAMILIES))))
    code = state.champion.individual.genome.warrior(state.rules).listing() if state.champion else ""
    listing = Text("\n".join(code.splitlines()[: SHOWN_LINES + 1]), style="cyan")
    return Group(table, listing, Text("Ctrl-C stops and keeps the best.", style="dim"))


def family_lines(state: RunState, limit: int) -> list[str]:
    """The score and name of the best `limit` families, and how many others there are."""
    lines = [f"{best.individual.score:5.1f}  {name}" for name, best in family_champions(state).items()]
    return [*lines[:limit], f"and {len(lines) - limit} more"] if len(lines) > limit else lines


def sparkline(values: list[float]) -> str:
    shown = evenly_spaced(values, CURVE_COLUMNS)
    low, high = min(shown, default=0), max(shown, default=0)
    return "".join(BARS[round((len(BARS) - 1) * (value - low) / (high - low or 1))] for value in shown)
