"""Run a step again and again, in a thread of its own."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

log = logging.getLogger(__name__)


@contextmanager
def repeating(
    name: str,
    step: Callable[[], object],
    seconds: float,
    *,
    wake: threading.Event | None = None,
    stop_seconds: float | None = None,
) -> Iterator[None]:
    """Run the step now, and again `seconds` after each run, or at once when `wake` is set.

    A step that fails is logged and tried again. Leaving waits for a running step, `stop_seconds` at most.
    """
    stopping, alarm = threading.Event(), wake or threading.Event()

    def repeat() -> None:
        while not stopping.is_set():
            try:
                step()
            except Exception:
                log.exception("A step of the %s thread failed, and will be tried again", name)
            alarm.wait(seconds)
            alarm.clear()

    thread = threading.Thread(target=repeat, name=name, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        alarm.set()
        thread.join(stop_seconds)
