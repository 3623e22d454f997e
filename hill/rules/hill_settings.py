"""All that an operator can set on a hill. The command line, the API and the form are built from SETTINGS."""

from dataclasses import fields, replace
from typing import Any, NamedTuple, get_args

from hill.errors import InvalidError
from hill.rules.rankings import RANKINGS
from hill.rules.terms import MAX_ROUNDS, MAX_SIZE, Terms
from mars.rules import MAX_CORE_SIZE, MAX_LENGTH, Dialect, Rules, RulesError


class Setting(NamedTuple):
    name: str
    type: type[bool | int | str]
    label: str
    hint: str = ""
    unset: str = ""
    """What it means to give it no number, if that is allowed."""
    unset_word: str = ""
    """The word that says so on the command line."""
    default_rule: str = ""
    """If it follows another rule unless it is given, that rule's name."""
    choices: tuple[str, ...] = ()

    def explained(self, unset_as: str) -> str:
        """The hint, and what `unset_as` means: the reader's way to give no number, such as "Empty"."""
        return f"{self.hint} {unset_as}: {self.unset}.".strip() if self.unset else self.hint


SETTINGS = (
    Setting("title", str, "Title", "Shown on its pages."),
    Setting("description", str, "Description"),
    Setting("max_per_submitter", int, "Warriors for each submitter", "", "any number", "none"),
    Setting("takes_evolved", bool, "Take evolved warriors"),
    Setting(
        "fair_share",
        bool,
        "Fair share",
        "On a full hill, a sender who holds a fifth of the places displaces only their own warriors. "
        "With a retirement age, a sender's entries in a row age the others only once.",
    ),
    Setting("size", int, "Size", f"Up to {MAX_SIZE:,} warriors.", "an infinite hill", "infinite"),
    Setting("retire_age", int, "Retire at age", "", "warriors never retire", "never"),
    Setting("ranking", str, "Ranking", choices=tuple(RANKINGS)),
    Setting("sole_survivor", bool, "Pay only a sole survivor"),
    Setting("rounds", int, "Rounds", f"Up to {MAX_ROUNDS:,} a match.", "every placement", "all"),
    Setting("dialect", str, "Redcode", "94nop is 94 without P-space.", choices=get_args(Dialect)),
    Setting("core_size", int, "Core size", f"Up to {MAX_CORE_SIZE:,}."),
    Setting("max_cycles", int, "Cycles", "Until a round is a tie."),
    Setting("max_processes", int, "Processes", "For each warrior."),
    Setting("max_length", int, "Length", f"Up to {MAX_LENGTH:,} instructions."),
    Setting("min_distance", int, "Distance", unset="the length", default_rule="max_length"),
    Setting("pspace_size", int, "P-space", unset="as in pMARS", default_rule="core_size"),
    Setting("read_limit", int, "Read limit", unset="none", default_rule="core_size"),
    Setting("write_limit", int, "Write limit", unset="none", default_rule="core_size"),
    Setting("melee", bool, "Melee: all warriors in one core"),
    Setting("self_fights", bool, "Count a match against oneself"),
)
RULE_NAMES, TERM_NAMES = ({each.name for each in fields(shape)} for shape in (Rules, Terms))
DETAILS = [each.name for each in SETTINGS if each.name not in RULE_NAMES | TERM_NAMES]
"""The settings that change no match and no ranking."""


def apply_changes(terms: Terms, given: dict[str, Any]) -> tuple[Terms, dict[str, Any]]:
    """Change whichever terms and rules are named. Also returns the settings that are neither."""
    rule_changes: dict[str, Any] = {each.name: 0 for each in SETTINGS if each.default_rule in given}
    rule_changes |= {name: given[name] or 0 for name in given.keys() & RULE_NAMES}
    try:
        rules = replace(terms.rules, **rule_changes)
    except RulesError as error:
        raise InvalidError(f"{error}.") from None
    changes = {name: given[name] for name in given.keys() & TERM_NAMES}
    if "rounds" in changes and changes["rounds"] is None:
        changes["permute"] = True
    details = {name: given[name] for name in given.keys() - RULE_NAMES - TERM_NAMES}
    return terms.changed(rules=rules, **changes), details
