"""The options that describe a hill, shared by `hill create` and `hill change`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import click

from hill.rules.hill_settings import SETTINGS, Setting, apply_changes
from hill.rules.terms import Terms

FLAGS = {"takes_evolved": "evolver"}  # the others are named after their settings
UNSET_WORDS = {each.name: each.unset_word for each in SETTINGS if each.unset_word}


def hill_options(command: Callable[..., None]) -> Callable[..., None]:
    for setting in reversed(SETTINGS):
        command = setting_option(setting)(command)
    return command


def apply_options(terms: Terms, options: dict[str, Any]) -> tuple[Terms, dict[str, Any]]:
    """The terms with the options that were given, and the rest of those: the hill's details."""
    given = {name: value for name, value in options.items() if value is not None}
    return apply_changes(
        terms, given | {name: None for name in given if given[name] == UNSET_WORDS.get(name)}
    )


def setting_option(setting: Setting) -> Callable[[Any], Any]:
    flag = FLAGS.get(setting.name, setting.name.replace("_", "-"))
    hint = setting.explained(f"'{setting.unset_word}'" if setting.unset_word else "0")
    option = partial(click.option, default=None, help=f"{setting.label}. {hint}")
    if setting.type is bool:
        return option(f"--{flag}/--no-{flag}", setting.name)
    if setting.unset_word:
        return option(f"--{flag}", callback=_number_or_word, metavar=f"N|{setting.unset_word}")
    return option(f"--{flag}", type=click.Choice(setting.choices) if setting.choices else setting.type)


def _number_or_word(_context: click.Context, option: click.Parameter, text: str | None) -> int | str | None:
    word = UNSET_WORDS[option.name or ""]
    try:
        return text if text in (None, word) else int(text or "")
    except ValueError:
        raise click.BadParameter(f"{text!r} is neither a number nor {word!r}") from None
