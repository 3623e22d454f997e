"""Check the types of the arguments that every kind of match takes: warriors, rules and counts."""

from collections.abc import Collection

from mars.checks import require, whole_number
from mars.rules import Rules
from mars.warrior import Warrior


def check_rules(rules: object) -> None:
    require(rules, Rules, "rules", 'a Rules, such as mars.Rules.named("94nop")')


def check_warrior(warrior: object, name: str = "warrior") -> None:
    require(warrior, Warrior, name, "a Warrior, as mars.assemble(source, rules) makes")


def check_warriors(warriors: Collection[object], rules: object, name: str = "warriors") -> None:
    is_text = isinstance(warriors, str | bytes)  # which is a collection too
    require(warriors, list if is_text else Collection, name, "a list of Warriors")
    for index, warrior in enumerate(warriors):
        if not isinstance(warrior, Warrior):  # so that the name is made only for a message
            check_warrior(warrior, f"{name}[{index}]")
    check_rules(rules)


def check_whole_numbers(**arguments: object) -> None:
    """Each may be a Python or numpy integer, or None for its default."""
    for name, value in arguments.items():
        if value is not None:
            whole_number(value, name)
