"""From a source to the code that a class stores, and back to a warrior. Start at assemble_under()."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import mars
from hill.errors import BadWarriorError
from hill.rules.assembling import source_text, stored_name
from hill.rules.directives import without_passwords
from hill.storage.models.classrooms import Code
from hill.tournaments.model import Entry, RuleSet, Setup


@dataclass(frozen=True)
class Assembled:
    name: str
    source: str
    code: dict[str, Code]
    """By rule set."""


def assemble_under(setup: Setup, rule_sets: Sequence[RuleSet], source: str | bytes) -> Assembled:
    """It must assemble under every one of them."""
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
        code[rule_set.name] = warrior.start, [(cell.form, cell.a, cell.b) for cell in warrior.code]
        name = stored_name(warrior.name)
    return Assembled(name, text, code)


def to_warrior(code: Code, rules: mars.Rules, name: str) -> mars.Warrior:
    """It has no author: who sent a warrior is known from the roster alone."""
    start, cells = code
    instructions = tuple(mars.Instruction.from_form(*cell) for cell in cells)
    return mars.Warrior(instructions, rules.core_size, start, name=name, author="")


def to_entry(label: str, code: Mapping[str, Code], setup: Setup) -> Entry:
    under = (rule_set for rule_set in setup.rule_sets if rule_set.name in code)
    return Entry(label, {each.name: to_warrior(code[each.name], each.rules, label) for each in under})
