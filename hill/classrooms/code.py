"""From a source to the code that a class stores, and back to a warrior. Start at assemble_under()."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import mars
from hill.errors import BadWarriorError
from hill.rules.assembling import source_text, stored_name
from hill.rules.code import Code
from hill.rules.directives import without_passwords
from hill.tournaments.model import RuleSet, Setup
from mars.assembler.ignored import ignored_code


class IgnoredCodeError(BadWarriorError):
    def __str__(self) -> str:
        return "This was not taken, because some of its code would not fight."


@dataclass(frozen=True)
class Assembled:
    name: str
    source: str
    code: dict[str, Code]
    """By rule set."""


def assemble_under(setup: Setup, rule_sets: Sequence[RuleSet], source: str | bytes) -> Assembled:
    """Raises BadWarriorError unless the source assembles under every one of these rule sets."""
    text = without_passwords(source_text(source))
    code, name = {}, ""
    for rule_set in rule_sets:
        try:
            warrior = mars.assemble(
                text, rule_set.rules, rounds=rule_set.rounds, warriors=setup.warriors_in_core
            )
        except mars.AssemblyError as failure:
            place = f"under {rule_set.name}: " if len(setup.rule_sets) > 1 else ""
            errors = [error._replace(message=place + error.message) for error in failure.errors]
            raise BadWarriorError(errors, failure.warnings) from None
        code[rule_set.name] = Code.of(warrior)._replace(pin=None)  # students never share P-space
        name = stored_name(warrior.name)
    return Assembled(name, text, code)


def assemble_entry(setup: Setup, rule_sets: Sequence[RuleSet], source: str | bytes) -> Assembled:
    """Like assemble_under(), but refuses code that would not fight, such as a warrior below the starter."""
    assembled = assemble_under(setup, rule_sets, source)
    if ignored := ignored_code(source_text(source)):
        raise IgnoredCodeError(ignored)
    return assembled


def to_warrior(code: Code, name: str) -> mars.Warrior:
    """The warrior has no author, because only the roster says who sent it."""
    return replace(code.warrior(), name=name, author="")
