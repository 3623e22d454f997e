"""Watch a world in a terminal, and stop it on Ctrl-C. Start at watch()."""

from rich.console import Console, Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from evolver.reports.terminal import live_display, progress_table, sparkline
from evolver.world.engine import World
from evolver.world.folder import WorldFolder
from evolver.world.report import figures, island_counts

LOGGED_LINES = 10


def watch(output: WorldFolder, ticks: int) -> str:
    """Run for `ticks` more, and say why it ended. A log gets a line for each tenth of them."""
    world, console = output.world, Console(stderr=True)
    first = world.state.tick

    def should_stop() -> bool:
        if not console.is_terminal and (world.state.tick - first) % max(1, ticks // LOGGED_LINES) == 0:
            console.print(f"tick {world.state.tick:,}: {world.population:,} creatures")
        return is_interrupted()

    with live_display(console, lambda: _draw(world, (world.state.tick - first) / ticks)) as is_interrupted:
        output.run(first + ticks, should_stop)
        return "Interrupted" if is_interrupted() else "Finished" if world.population else "All life has ended"


def island_table(world: World) -> Table:
    columns = (Column(Text(name), justify="right") for name in world.state.species)
    table = Table("", *columns, box=None, pad_edge=False)
    for island in island_counts(world):
        table.add_row(island.label, *(f"{count:,}" for count in island.populations))
    return table


def _draw(world: World, share_done: float) -> RenderableType:
    table = progress_table(f"{share_done:.0%}", share_done, figures(world))
    for index, name in enumerate(world.state.species):
        counts = [point.plots["population by species"][index] for point in world.state.history]
        table.add_row(Text(name), f"{sparkline(counts)} {counts[-1]:,.0f}")
    return Group(table, Text("Ctrl-C stops and saves.", style="dim"))
