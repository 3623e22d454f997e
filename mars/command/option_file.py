"""Read a contest's rules from a pMARS option file, as `mars -@` reads it. Start at read_option_file()."""

import os
from typing import NamedTuple

from mars.assembler.limits import MAX_SOURCE_BYTES
from mars.assembler.log import quote
from mars.command.inputs import InputError, Inputs
from mars.command.options import OptionReader, UsageError, split_words, with_option_letters
from mars.rules import Rules, RulesError
from mars.score import FormulaError, survivor_points
from mars.text import decode, printable


class OptionFile(NamedTuple):
    """What an option file says of a match. Its options for output and positions are left out."""

    rules: Rules
    rounds: int | None
    """None if the file has neither -r nor -P."""
    permute: bool
    formula: str


def read_option_file(path: str | os.PathLike[str]) -> OptionFile:
    """Raises RulesError, which names the file. As in pMARS, -@ in it reads another file."""
    name, inputs = os.fspath(path), Inputs(has_standard_input=False)
    try:
        text = inputs.text(name)
    except InputError as error:
        raise RulesError(printable(str(error))) from None
    return _read(text, inputs, f"{name}: ")


def read_option_text(text: str | bytes) -> OptionFile:
    """The same for pasted or uploaded text. It refuses -@, so that it never opens a file."""
    if len(text) > MAX_SOURCE_BYTES:
        raise RulesError(f"the options are larger than {MAX_SOURCE_BYTES // 1024} KB. Is it the right file?")
    return _read(text.removeprefix("\ufeff") if isinstance(text, str) else decode(text), None, "")


def _read(text: str, inputs: Inputs | None, place: str) -> OptionFile:
    try:
        return _checked_options(split_words(text), OptionReader(inputs))
    except RulesError as error:
        raise RulesError(printable(place + with_option_letters(str(error)))) from None
    except (UsageError, InputError, FormulaError) as error:
        raise RulesError(printable(f"{place}{error}")) from None


def _checked_options(words: list[str], reader: OptionReader) -> OptionFile:
    if not words:
        raise UsageError("there are no options. Write some, such as -s 8000")
    # `mars -@` would take a stray word for a warrior's file. Here it is most likely a mistyped option.
    if not words[0].startswith("-"):
        raise UsageError(_stray_word(words[0]))
    reader.read(iter(words), depth=0)
    if reader.files:
        raise UsageError(_stray_word(reader.files[0]))
    rules = reader.rules()
    rules.check_room(2)
    rounds = reader.rounds(rules)
    if rounds == 0:
        raise UsageError("-r must be 1 or more")
    survivor_points(2, reader.formula)
    return OptionFile(rules, rounds, "P" in reader.flags, reader.formula)


def _stray_word(word: str) -> str:
    return f"{quote(word)} is not an option. Options begin with a plain '-', and comments with ';'"
