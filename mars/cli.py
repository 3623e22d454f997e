"""The `mars` command, which takes pMARS's options and prints what pMARS prints. Start at main()."""

import os
import sys
from typing import TextIO

from mars.assembler import assemble_source
from mars.assembler.source import read_source
from mars.command import report
from mars.command.inputs import STANDARD_INPUT, InputError, Inputs
from mars.command.options import USAGE, Options, UsageError, parse_options
from mars.command.progress import progress_bar
from mars.diagnostic import AssemblyError
from mars.match import fight
from mars.rules import RulesError
from mars.text import printable

# pMARS's exit statuses, and a shell's for a closed pipe.
BAD_OPTIONS, BAD_WARRIOR, INTERRUPTED, PIPE_CLOSED = 2, 3, 4, 141


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    inputs = Inputs()
    try:
        options = parse_options(arguments, inputs)
        if options is None:
            _write(sys.stdout, USAGE)
            return 0
        return _run(options, inputs)
    except (UsageError, RulesError) as error:
        _write(sys.stderr, f"mars: {error}\nSee mars --help for the options.\n" if arguments else USAGE)
        return BAD_OPTIONS
    except InputError as error:
        _write(sys.stderr, f"mars: {error}\n")
        return BAD_WARRIOR
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # Python flushes standard output once more as it exits, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED


def _run(options: Options, inputs: Inputs) -> int:
    sources, warriors = [], []
    for index, file in enumerate(options.files):
        place = f"warrior {index + 1} (standard input)" if file == STANDARD_INPUT else file
        try:
            source = read_source(inputs.program(file))
            warrior = assemble_source(source, options.rules, options.rounds, len(options.files), index == 0)
        except AssemblyError as error:
            _write(sys.stderr, report.diagnostics(place, "warning", error.warnings))
            _write(sys.stderr, report.diagnostics(place, "error", error.errors))
            return BAD_WARRIOR
        _write(sys.stderr, report.diagnostics(place, "warning", warrior.warnings))
        if not options.brief:
            _write(sys.stdout, report.listing(warrior, source, options))
        sources.append(source)
        warriors.append(warrior)
    if options.rounds and not options.assemble_only:
        with progress_bar(options.rounds) as progress:
            result = fight(
                warriors,
                options.rules,
                options.rounds,
                options.position,
                options.permute,
                fixed_series=options.fixed_series,
                progress=progress,
            )
        _write(sys.stdout, report.results(result.tallies, sources, options))
    return 0


def _write(stream: TextIO, text: str) -> None:
    """Write text with its control characters replaced, since even a pipe may lead to a terminal."""
    stream.buffer.write(printable(text).encode())
    stream.flush()
