"""Read pMARS's command line. Start at parse_options().

argparse cannot do it: a repeated flag cancels itself, `2-` counts warriors, and `-@` files end at a `$`.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mars.command.inputs import STANDARD_INPUT, InputError, Inputs
from mars.engine.jobs import MAX_ROUNDS
from mars.engine.seeds import check_position
from mars.rules import MAX_WARRIORS, Rules, RulesError
from mars.score import DEFAULT_FORMULA, FormulaError, survivor_points

USAGE = f"""\
Usage: mars [OPTION]... FILE...

Assemble Redcode warriors and fight them, with the options and the output of pMARS.
The FILE - reads a warrior from standard input, and 3- reads three.

  -r N  rounds [1]                      -F N  position of warrior 2, and the seed
  -s N  core size [8000]                -f    a fixed series of positions
  -c N  cycles until a tie [80000]      -P    every position, with each starting
  -p N  processes [8000]                -8    strict ICWS'88
  -l N  warrior length [100]            -A    only assemble, and print load files
  -d N  distance [the length]           -b    brief: no listings
  -S N  P-space size [core / 16]        -k    results in KotH format
  -R N  read limit [core]               -o    order results by score
  -W N  write limit [core]              -= F  score formula [{DEFAULT_FORMULA}]
  -@ FILE  more options from a file     -h    this help
  --batch  answer a command line on each line of standard input

Example: mars -b -r 200 dwarf.red imp.red
"""

_SETTINGS = {
    "s": "core_size",
    "c": "max_cycles",
    "p": "max_processes",
    "l": "max_length",
    "d": "min_distance",
    "S": "pspace_size",
    "R": "read_limit",
    "W": "write_limit",
}
# -V and -v steer pMARS's debugging output and display. Scripts pass them, and they change no result.
_FLAGS = "fP8AbkohV"
_NUMBERS = "".join(_SETTINGS) + "rFv"
_MAX_FILE_DEPTH = 10

_NO_DEBUGGER = (
    "-e starts pMARS's debugger, which mars lacks. Use `corehill debug FILE...` to step through a round "
    "in a browser, or `corehill trace FILE...` to print one"
)

_FILE_WORD = r';[^\r\n]*|"([^"]*)"?|(\S+)'


class UsageError(Exception):
    """A command line that cannot be followed."""


class Options(NamedTuple):
    files: list[str]
    rules: Rules
    rounds: int
    position: int | None
    formula: str
    fixed_series: bool
    permute: bool
    assemble_only: bool
    brief: bool
    koth_format: bool
    order_by_score: bool


def parse_options(arguments: list[str], inputs: Inputs) -> Options | None:
    """The checked options, or None if the user asked for help."""
    reader = OptionReader(inputs)
    try:
        reader.read(iter(arguments), depth=0)
        return None if "h" in reader.flags else reader.options()
    except RulesError as error:
        raise UsageError(with_option_letters(str(error))) from None
    except (FormulaError, InputError) as error:
        raise UsageError(str(error)) from None


def with_option_letters(message: str) -> str:
    for letter, setting in _SETTINGS.items():
        message = message.replace(setting, f"-{letter}")
    return message


def split_words(text: str) -> list[str]:
    """Split as in an option file, where `;` starts a comment and `"` quotes a name."""
    if ";" not in text and '"' not in text:
        return text.split()
    return [match[match.lastindex] for match in re.finditer(_FILE_WORD, text) if match.lastindex]


class OptionReader:
    """Collects what a command line and its option files say."""

    def __init__(self, inputs: Inputs | None) -> None:
        self.inputs = inputs
        """None where the words may name no option file."""
        self.files: list[str] = []
        self.flags: set[str] = set()
        self.numbers: dict[str, int] = {}
        self.formula = DEFAULT_FORMULA

    def read(self, words: Iterator[str], depth: int) -> None:
        for word in words:
            if word == "$":
                return
            if word == "--help":
                self.flags.add("h")
            elif word.startswith("-") and word != STANDARD_INPUT:
                self._read_group(word, words, depth)
            elif word.endswith("-") and (count := re.fullmatch("([1-9][0-9]?)-", word)):
                self.files += [STANDARD_INPUT] * int(count[1])
            else:
                self.files.append(word)
            if len(self.files) > MAX_WARRIORS:
                raise UsageError(f"a match takes {MAX_WARRIORS} warriors at most")

    def _read_group(self, group: str, words: Iterator[str], depth: int) -> None:
        for index, letter in enumerate(group[1:], 2):
            if letter in _FLAGS:
                self.flags ^= {letter}
            elif letter in _NUMBERS + "=@":
                self._take_value(letter, group[index:] or next(words, None), depth)
                return
            elif letter == "e":
                raise UsageError(_NO_DEBUGGER)
            else:
                raise UsageError(f"unknown option {group if letter == '-' else '-' + letter}")

    def _take_value(self, letter: str, value: str | None, depth: int) -> None:
        if value is None:
            raise UsageError(f"-{letter} needs a value after it")
        if letter == "=":
            self.formula = value
        elif letter == "@":
            if depth == _MAX_FILE_DEPTH:
                raise UsageError(f"-@ files nest deeper than {_MAX_FILE_DEPTH}. Does {value} name itself?")
            self.read(self._file_words(value), depth + 1)
        elif not (value.isascii() and value.isdigit() and len(value) < 20):
            raise UsageError(f"-{letter} needs a whole number, not {value!r}")
        elif letter in _SETTINGS and int(value) == 0:
            raise UsageError(f"-{letter} must be 1 or more")
        else:
            self.numbers[letter] = int(value)

    def _file_words(self, name: str) -> Iterator[str]:
        if self.inputs is None:
            raise UsageError("-@ cannot name another file here. Write that file's options in its place")
        text = self.inputs.text(name)
        for match in re.finditer(_FILE_WORD, text):
            if match[0] == "$" and name == STANDARD_INPUT:
                self.inputs.put_back(text[match.end() :])
            if match.lastindex:
                yield match[match.lastindex]

    def rules(self) -> Rules:
        settings = {
            name: self.numbers[letter] for letter, name in _SETTINGS.items() if letter in self.numbers
        }
        return Rules(**settings, dialect="88" if "8" in self.flags else "94")

    def rounds(self, rules: Rules) -> int | None:
        """None unless -r or -P gives their number."""
        rounds = self.numbers.get("r", rules.placements if "P" in self.flags else None)
        if rounds is not None and rounds > MAX_ROUNDS:
            raise UsageError(f"-r must be {MAX_ROUNDS} or less")
        return rounds

    def options(self) -> Options:
        if not self.files:
            raise UsageError("name at least one warrior file")
        rules = self.rules()
        rules.check_room(len(self.files))
        permute, position, rounds = "P" in self.flags, self.numbers.get("F"), self.rounds(rules)
        if permute and len(self.files) != 2:
            raise UsageError(f"-P takes exactly two warriors, not {len(self.files)}")
        if position is not None:
            if "f" in self.flags:
                raise UsageError("give -f or -F, not both")
            check_position(position, rules)
        survivor_points(len(self.files), self.formula)  # reports a bad formula before the match
        return Options(
            self.files,
            rules,
            1 if rounds is None else rounds,
            position,
            self.formula,
            fixed_series="f" in self.flags,
            permute=permute,
            assemble_only="A" in self.flags,
            brief="b" in self.flags,
            koth_format="k" in self.flags,
            order_by_score="o" in self.flags,
        )
