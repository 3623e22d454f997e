"""The progress bar of a command that waits."""

from rich.console import Console
from rich.progress import Progress


def progress_bar() -> Progress:
    """A bar that shows only on a terminal, and disappears when it is done."""
    console = Console(stderr=True)
    return Progress(console=console, transient=True, disable=not console.is_terminal)
