"""Run the command line as `python -m corehill`."""

from corehill.cli import main

main(prog_name="corehill")
