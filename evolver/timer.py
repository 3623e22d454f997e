"""Let a loop do something at intervals, such as saving or redrawing."""

import time


class Timer:
    """It is due at once, and then `interval_seconds` after each restart."""

    def __init__(self, interval_seconds: float) -> None:
        self._interval_seconds, self._due_at = interval_seconds, 0.0

    def restart(self) -> None:
        self._due_at = time.monotonic() + self._interval_seconds

    def is_due(self) -> bool:
        """Answering True restarts it."""
        if is_due := time.monotonic() >= self._due_at:
            self.restart()
        return is_due
