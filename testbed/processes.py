"""Run any long-lived command as a real process, with its output in a file."""

import os
import re
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from testbed.servers import PATIENCE_SECONDS, wait_until


@dataclass
class Process:
    process: subprocess.Popen
    log: Path

    def says(self, pattern):
        """Wait until the output matches a pattern, and return the match."""

        def match():
            has_ended = self.process.poll() is not None
            found = re.search(pattern, self.log.read_text())
            assert found or not has_ended, self.log.read_text()
            return found

        return wait_until(match)

    def stop(self):
        """Stop it with SIGTERM, as a supervisor would. Returns the exit status."""
        self.process.terminate()
        return self.process.wait(PATIENCE_SECONDS)


@contextmanager
def started(folder, command, **options):
    with tempfile.NamedTemporaryFile(dir=folder, suffix=".log", delete=False) as output:
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, **options)
    try:
        yield Process(process, Path(output.name))
    finally:
        process.kill()
        process.wait()


def running(folder, *arguments, prelude="", **settings):
    """`corehill ARGUMENTS`. The prelude is Python that the process runs first, to plant a fault."""
    environment = os.environ | {f"COREHILL_{name.upper()}": str(value) for name, value in settings.items()}
    program = f"{prelude}\nfrom corehill.cli import main; main()"
    return started(folder, [sys.executable, "-c", program, *map(str, arguments)], env=environment)
