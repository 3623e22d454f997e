"""The rules that a teacher can choose for a class. Start at on_offer() and rule_sets_of().

A class stores its own copy of them, so it is untouched if a hill is changed or deleted later.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from sqlalchemy.orm import Session

from hill.koth.hills import list_hills
from hill.rules.chosen_rules import ChosenRules
from hill.tournaments.model import RuleSet, Setup
from mars.rules import NAMED_RULES

MAX_NAME_CHARACTERS = 32  # as in a hill's key


def on_offer(session: Session, present: Setup | None) -> dict[str, ChosenRules]:
    """By a form's value: a class's own rules, the classic ones, and the hills that play otherwise."""
    own = [as_chosen(each) for each in present.rule_sets if each.name not in NAMED_RULES] if present else []
    offered = {each.name: each for each in [*own, *map(ChosenRules.named, NAMED_RULES)]}
    for hill in list_hills(session):
        chosen = ChosenRules.of_terms(hill.terms, _unlike_a_classic(hill.key, "hill"))
        namesakes = filter(None, map(offered.get, (hill.key, chosen.name)))
        if not any(_match_terms(each) == _match_terms(chosen) for each in namesakes):
            offered[f"hill/{hill.key}"] = chosen
    return offered


def of_options(text: str, file_name: str) -> ChosenRules:
    """Rules from pMARS options. They are named after their file, in a form that is safe in a URL."""
    stem = re.sub(r"\W+", "-", PurePath(file_name).stem.lower())[:MAX_NAME_CHARACTERS].strip("-")
    return ChosenRules.of_option_text(text, _unlike_a_classic(stem or "custom", "file"))


def rule_sets_of(choices: Sequence[ChosenRules], **adjustments: Any) -> tuple[RuleSet, ...]:
    """`adjustments` are those of ChosenRules.adjusted(). Of two choices with one name, the later counts."""
    rule_sets = {}
    for chosen in (each.adjusted(**adjustments) for each in choices):
        name = f"{chosen.name.removesuffix('-adjusted')}-adjusted" if chosen.is_adjusted else chosen.name
        rule_sets[name] = RuleSet.of(replace(chosen, name=name))
    return tuple(rule_sets.values())


def as_chosen(rule_set: RuleSet) -> ChosenRules:
    return ChosenRules(rule_set.name, rule_set.rules, rule_set.rounds, rule_set.permute, rule_set.formula)


def _unlike_a_classic(name: str, origin: str) -> str:
    """In a class, a classic name always means the classic rules."""
    return f"{name}-{origin}" if name in NAMED_RULES else name


def _match_terms(chosen: ChosenRules) -> tuple[object, ...]:
    return chosen.rules, chosen.rounds, chosen.permute, chosen.formula
