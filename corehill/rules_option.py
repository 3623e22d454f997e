"""`--rules` and the options that adjust it, for every command. Start at rules_options()."""

import functools
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

import mars
from corehill.hill_options import setting_option
from corehill.warrior_files import is_url
from hill.errors import InvalidError
from hill.rules.chosen_rules import DEFAULT_RULES, ChosenRules
from hill.rules.directives import read_directives
from hill.rules.hill_settings import RULE_NAMES, SETTINGS
from mars.command.option_file import read_option_file
from mars.rules import NAMED_RULES

RULES_HELP = "A classic name such as nano, a pMARS option file, or a hill's URL."
Command = Callable[..., None]


@dataclass(frozen=True)
class RulesRequest:
    """What the command line says of the rules."""

    values: Sequence[str]
    """Each `--rules` that was given."""
    adjustments: dict[str, Any]
    honours_formula: bool = True

    @property
    def is_given(self) -> bool:
        return bool(self.values) or any(value is not None for value in self.adjustments.values())

    def choose(self, source: str | bytes = "", default: str = DEFAULT_RULES) -> ChosenRules:
        """The rules asked for, or else those of the `;redcode-KEY` line in `source`, or else `default`."""
        if len(self.values) > 1:
            raise click.UsageError("this command takes only one --rules")
        return self.adjust(read_rules(self.values[0] if self.values else _header_key(source) or default))

    def choose_several(self, default: str = DEFAULT_RULES) -> list[ChosenRules]:
        """The rules of each `--rules`, which may also list names with commas between them."""
        values = []
        for value in self.values or [default]:
            is_one = is_url(value) or is_option_file(value)
            values += [value] if is_one else [name.strip() for name in value.split(",")]
        return [self.adjust(read_rules(value)) for value in values]

    def arguments(self) -> list[str]:
        """The options that ask another command for the same rules."""
        given = [("rules", value) for value in self.values]
        given += [(name, value) for name, value in self.adjustments.items() if value is not None]
        return [word for name, value in given for word in (f"--{name.replace('_', '-')}", str(value))]

    def adjust(self, chosen: ChosenRules) -> ChosenRules:
        with plain_refusals():
            chosen = chosen.adjusted(**self.adjustments)
            if not self.honours_formula:
                chosen.require_usual_formula("This command")
        return chosen


def rules_options(
    *, rounds: str | None = "as on that hill", formula: bool = True, default: str | None = None
) -> Callable[[Command], Command]:
    """Add the options, which reach the command as one argument, `rules_request`.

    `rounds` and `default` are what the help gives as defaults. `rounds=None` leaves out `--rounds`.
    `formula=False` leaves out `--formula`, and refuses a file or a hill that has a formula of its own.
    """
    default = default or f"the warrior's ;redcode-KEY line, or {DEFAULT_RULES}"
    rules_help = f"{RULES_HELP} Default: {default}."
    options = {"rules": click.option("--rules", multiple=True, metavar="VALUE", help=rules_help)}
    if rounds:
        hint = f"In a match, or 'all' for every placement. Default: {rounds}."
        options["rounds"] = click.option("--rounds", callback=_rounds, metavar="N|all", help=hint)
    if formula:
        hint = "A survivor's points when S of W warriors survive, as for pMARS's -=. Default: (W*W-1)/S."
        options["formula"] = click.option("--formula", metavar="FORMULA", help=hint)
    options |= {each.name: setting_option(each) for each in SETTINGS if each.name in RULE_NAMES}

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_request(*arguments: Any, **given: Any) -> None:
            ours = {name: given.pop(name) for name in options}
            command(*arguments, rules_request=RulesRequest(ours.pop("rules"), ours, formula), **given)

        decorated: Command = with_request
        for option in reversed(options.values()):
            decorated = option(decorated)
        return decorated

    return decorate


def read_rules(value: str) -> ChosenRules:
    """The rules that one `--rules` names. A classic name comes first, so write ./nano for a file."""
    with plain_refusals():
        if value.lower() in NAMED_RULES:
            return ChosenRules.named(value)
        if is_url(value):
            from corehill.hill_address import HillAddress  # an HTTP client is slow to import

            address = HillAddress.parse(value)
            return ChosenRules.of_terms(address.terms(), address.key)
        if is_option_file(value):
            return ChosenRules.of_option_file(read_option_file(value), Path(value).name)
    raise click.UsageError(
        f"unknown rules {value!r}. Choose from {', '.join(NAMED_RULES)}, "
        "or give a pMARS option file that exists, or a hill's URL"
    )


def is_option_file(value: str) -> bool:
    try:
        return bool(value) and Path(value).exists()
    except OSError:  # such as a name that is too long
        return False


@contextmanager
def plain_refusals() -> Iterator[None]:
    """End the command with the message of rules that cannot be used."""
    try:
        yield
    except (InvalidError, mars.RulesError, mars.FormulaError) as error:
        raise click.ClickException(mars.printable(str(error))) from None


def _header_key(source: str | bytes) -> str | None:
    key = read_directives(source if isinstance(source, str) else mars.decode(source)).hill_key
    if key and key not in NAMED_RULES:
        raise click.UsageError(f"the file asks for the hill {key!r}, which is no classic one. Give --rules")
    return key


def _rounds(_context: click.Context, _option: click.Parameter, text: str | None) -> int | str | None:
    try:
        return text if text in (None, "all") else int(text or "")
    except ValueError:
        raise click.BadParameter(f"{text!r} is neither a number nor 'all'") from None
