"""Watch a world in a terminal, and stop it on Ctrl-C. Start at watch()."""

import time

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Column, Table
from rich.text import Text

from evolver.reports.terminal import CURVE_COLUMNS, REDRAW_SECONDS, sparkline, stop_requests
from evolver.world.engine import World
from evolver.world.folder import Output
from evolver.world.report import facts, holdings

LOGGED_LINES = 10


def watch(output: Output, ticks: int) -> str:
    """Run for `ticks` more, and say why it ended. A log gets a line for each tenth of them."""
    world, console = output.world, Console(stderr=True)
    first, drawn = world.annals.tick, 0.0

    def should_stop() -> bool:
        nonlocal drawn
        done = world.annals.tick - first
        if console.is_terminal and time.monotonic() > drawn + REDRAW_SECONDS:
            drawn = time.monotonic()
            live.update(_panel(world, done / ticks), refresh=True)
        elif not console.is_terminal and done % max(1, ticks // LOGGED_LINES) == 0:
            console.print(f"tick {world.annals.tick:,}: {world.population:,} creatures")
        return interrupted.is_set()

    with stop_requests() as interrupted, Live(console=console, auto_refresh=False, transient=True) as live:
        output.run(first + ticks, should_stop)
    return "Interrupted" if interrupted.is_set() else "Finished" if world.population else "All life has ended"


def island_table(world: World) -> Table:
    columns = (Column(Text(name), justify="right") for name in world.annals.species)
    table = Table("", *columns, box=None, pad_edge=False)
    for holding in holdings(world):
        table.add_row(holding.label, *(f"{count:,}" for count in holding.populations))
    return table


def _panel(world: World, done: float) -> RenderableType:
    table = Table.grid(padding=(0, 2))
    table.add_row(f"{done:.0%}", ProgressBar(1, done, width=CURVE_COLUMNS))
    for label, value in facts(world).items():
        table.add_row(label, Text(value, style="bold"))
    for index, name in enumerate(world.annals.species):
        counts = [point.plots["population by species"][index] for point in world.annals.history]
        table.add_row(Text(name), f"{sparkline(counts)} {counts[-1]:,.0f}")
    return Group(table, Text("Ctrl-C stops and saves.", style="dim"))
