"""The options that describe a hill, shared by `hill create` and `hill change`."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from hill.terms import Terms

NO_NUMBER = {"size": "infinite", "rounds": "all", "retire_age": "never", "max_per_submitter": "none"}
"""The word that each of these options takes instead of a number."""


def _number_or_word(_context: click.Context, option: click.Parameter, text: str | None) -> int | str | None:
    word = NO_NUMBER[option.name or ""]
    try:
        return text if text in (None, word) else int(text or "")
    except ValueError:
        raise click.BadParameter(f"{text!r} is neither a number nor {word!r}") from None


def _number_option(name: str, help_text: str) -> Callable[[Any], Any]:
    flag = "--" + name.replace("_", "-")
    return click.option(flag, callback=_number_or_word, metavar=f"N|{NO_NUMBER[name]}", help=help_text)


OPTIONS = [
    _number_option("size", "The warriors that the hill holds."),
    _number_option("rounds", "In a match; 'all' plays every placement."),
    click.option("--title"),
    click.option("--description"),
    click.option("--melee/--no-melee", default=None, help="All warriors fight in one core."),
    click.option("--self-fights/--no-self-fights", default=None, help="Count a match against oneself."),
    click.option("--sole-survivor/--no-sole-survivor", default=None, help="Pay nothing for a tie."),
    click.option("--ranking", type=click.Choice(["plain", "koenigstuhl"])),
    _number_option("retire_age", "A warrior leaves at this age."),
    _number_option("max_per_submitter", "The warriors that one submitter may have on the hill."),
    click.option("--evolver/--no-evolver", "takes_evolved", default=None, help="Take evolved warriors."),
    click.option("--core-size", type=int),
    click.option("--max-cycles", type=int),
    click.option("--max-processes", type=int),
    click.option("--max-length", type=int),
    click.option("--min-distance", type=int),
    click.option("--pspace-size", type=int),
    click.option("--read-limit", type=int),
    click.option("--write-limit", type=int),
    click.option("--dialect", type=click.Choice(["94", "94nop", "88"])),
]


def hill_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(OPTIONS):
        command = option(command)
    return command


def apply_options(terms: Terms, options: dict[str, Any]) -> tuple[Terms, dict[str, Any]]:
    """The terms with the options that were given, and the rest of those: the hill's details."""
    from hill.terms import apply_changes

    given: dict[str, Any] = {
        name: None if value == NO_NUMBER.get(name) else value
        for name, value in options.items()
        if value is not None
    }
    return apply_changes(terms, given)
