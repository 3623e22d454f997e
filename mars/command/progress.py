"""A progress bar for long matches. Start at progress_bar()."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

QUIET_SECONDS = 1.0  # a shorter match shows no bar, and saves the time to import rich


@contextmanager
def progress_bar(rounds: int) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with the rounds played. It draws on standard error, if that is a terminal."""
    first_call: float | None = None  # timed from the first report, so that compiling does not count
    draw: Callable[[int], None] | None = None

    def report(played: int) -> None:
        nonlocal first_call, draw
        first_call = first_call or time.monotonic()
        if draw is None and time.monotonic() - first_call >= QUIET_SECONDS and sys.stderr.isatty():
            draw = _open_bar(rounds, stack)
        if draw:
            draw(played)

    with ExitStack() as stack:
        yield report


def _open_bar(rounds: int, stack: ExitStack) -> Callable[[int], None]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = stack.enter_context(bar).add_task("Rounds", total=rounds)
    return lambda played: bar.update(task, completed=played)
