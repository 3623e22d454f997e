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

from evolver.reports.run_report import facts
from evolver.search.run import Run
from evolver.search.state import State

REDRAW_SECONDS = 0.5
SHOWN_LINES = 10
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


def watch(
    run: Run,
    minutes: float | None,
    generations: int | None,
    after_generation: Callable[[], None] = lambda: None,
) -> str:
    """Breed within a budget that starts now, and say why it ended. A log gets a line for each champion."""
    state, console = run.state, Console(stderr=True)
    began, first_generation = time.monotonic(), state.generation
    last_generation = None if generations is None else first_generation + generations
    drawn, announced = 0.0, state.champion

    def spent() -> float:
        of_time = (time.monotonic() - began) / (60 * minutes) if minutes else 0
        return max(of_time, (state.generation - first_generation) / generations if generations else 0)

    def should_stop() -> bool:
        nonlocal drawn
        if console.is_terminal and time.monotonic() > drawn + REDRAW_SECONDS:
            drawn = time.monotonic()
            live.update(_panel(state, spent(), drawn - began), refresh=True)
        return interrupted.is_set() or spent() >= 1

    def finish_generation() -> None:
        nonlocal announced
        if not console.is_terminal and state.champion and state.champion is not announced:
            announced = state.champion
            console.print(f"generation {announced.generation}: {announced.individual.score:.1f} points")
        after_generation()

    starting = Text("Fighting the first generation...")
    with (
        stop_requests() as interrupted,
        Live(starting, console=console, auto_refresh=False, transient=True) as live,
    ):
        run.until(should_stop, last_generation, finish_generation)
    if interrupted.is_set():
        return "Interrupted"
    return "Reached a steady state" if run.is_steady else "Finished"


def _panel(state: State, spent: float, seconds: float) -> RenderableType:
    table = Table.grid(padding=(0, 2))
    table.add_row(f"{int(seconds) // 60}:{int(seconds) % 60:02}", ProgressBar(1, spent, width=CURVE_COLUMNS))
    for label, value in facts(state).items():
        table.add_row(label, Text(value, style="bold"))
    table.add_row("Champion over time", sparkline([point.champion for point in state.history]))
    code = state.champion.individual.genome.warrior(state.rules).listing() if state.champion else ""
    listing = Text("\n".join(code.splitlines()[: SHOWN_LINES + 1]), style="cyan")
    return Group(table, listing, Text("Ctrl-C stops and keeps the best.", style="dim"))


def sparkline(values: list[float]) -> str:
    shown = values[:: -(len(values) // CURVE_COLUMNS + 1)][::-1]
    low, high = min(shown, default=0), max(shown, default=0)
    return "".join(BARS[round((len(BARS) - 1) * (value - low) / (high - low or 1))] for value in shown)
