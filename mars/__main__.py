"""Run the `mars` command as a process of its own. Start at run().

Most of a short match's time goes to Python's start and end. This spares what it can of both.
"""

import gc
import os


def run() -> None:
    gc.disable()  # importing makes many objects, and no garbage
    from mars.cli import main

    gc.freeze()
    gc.enable()
    # The command flushes all that it writes, so Python need not take its modules apart.
    os._exit(main())


if __name__ == "__main__":
    run()
