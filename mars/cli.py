"""The `mars` command, which takes pMARS's options and prints what pMARS prints. Start at main()."""

import os
import sys
from collections.abc import Iterator
from functools import lru_cache
from typing import TextIO

from mars.assembler import assemble_source
from mars.assembler.source import Source, read_source
from mars.command import report
from mars.command.inputs import STANDARD_INPUT, InputError, Inputs
from mars.command.options import USAGE, Options, UsageError, parse_options, split_words
from mars.command.progress import progress_bar
from mars.diagnostic import AssemblyError
from mars.match import fight
from mars.rules import Rules, RulesError
from mars.text import printable
from mars.warrior import Warrior

# pMARS's exit statuses, and a shell's for a closed pipe.
BAD_OPTIONS, BAD_WARRIOR, INTERRUPTED, PIPE_CLOSED = 2, 3, 4, 141
SYSTEM_ERROR = 1

BATCH = "--batch"
MAX_LINE_BYTES = 256 * 1024  # of a batch; room for 36 of the longest paths


def main(arguments: list[str] | None = None) -> int:
    if arguments is None:
        arguments = sys.argv[1:]
    try:
        if BATCH in arguments and not {"-h", "--help"} & set(arguments):
            return _run_batch([word for word in arguments if word != BATCH])
        if not arguments:
            _write(sys.stderr, USAGE)
            return BAD_OPTIONS
        return _run_command([word for word in arguments if word != BATCH], Inputs())
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # Python flushes standard output once more as it exits, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except OSError as error:  # such as a full disk, or a system that forbids loading the kernel
        _write(sys.stderr, f"mars: {error}\n")
        return SYSTEM_ERROR


def _run_batch(shared_arguments: list[str]) -> int:
    """Answer each line of standard input, and end each answer with the line `exit STATUS`."""
    for line in _input_lines():
        if line is None:
            _write(sys.stderr, f"mars: the line is longer than {MAX_LINE_BYTES // 1024} KB\n")
            status = BAD_OPTIONS
        else:
            status = _run_command(shared_arguments + split_words(line), Inputs(has_standard_input=False))
        _write(sys.stdout, f"exit {status}\n")
    return 0


def _input_lines() -> Iterator[str | None]:
    """Each line as soon as it is complete, or None for one that is too long."""
    while line := sys.stdin.buffer.readline(MAX_LINE_BYTES):
        is_too_long = False
        while len(line) == MAX_LINE_BYTES and not line.endswith(b"\n"):
            is_too_long, line = True, sys.stdin.buffer.readline(MAX_LINE_BYTES)
        yield None if is_too_long else os.fsdecode(line).removeprefix("\ufeff")


def _run_command(arguments: list[str], inputs: Inputs) -> int:
    try:
        options = parse_options(arguments, inputs)
        if options is None:
            _write(sys.stdout, USAGE)
            return 0
        return _run(options, inputs)
    except (UsageError, RulesError) as error:
        _write(sys.stderr, f"mars: {error}\nSee mars --help for the options.\n")
        return BAD_OPTIONS
    except InputError as error:
        _write(sys.stderr, f"mars: {error}\n")
        return BAD_WARRIOR


@lru_cache(maxsize=256)  # a batch meets the same opponents again. The key is the text, as files change
def _assemble(text: str, rules: Rules, rounds: int, warriors: int, first: bool) -> tuple[Source, Warrior]:
    source = read_source(text)
    return source, assemble_source(source, rules, rounds, warriors, first)


def _run(options: Options, inputs: Inputs) -> int:
    sources, warriors = [], []
    for index, file in enumerate(options.files):
        place = f"warrior {index + 1} (standard input)" if file == STANDARD_INPUT else file
        try:
            text = inputs.program(file)
            source, warrior = _assemble(text, options.rules, options.rounds, len(options.files), index == 0)
        except AssemblyError as error:
            _write(sys.stderr, report.warnings(place, error.warnings))
            _write(sys.stderr, report.errors(place, error.errors))
            return BAD_WARRIOR
        _write(sys.stderr, report.warnings(place, warrior.warnings))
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
    if text:
        stream.buffer.write(printable(text).encode())
        stream.flush()
