"""The form that describes a hill, for creating one and for changing it."""

from dataclasses import asdict, fields, replace
from typing import Any, Self, get_args

from wtforms import BooleanField, IntegerField, SelectField, StringField, TextAreaField
from wtforms.validators import InputRequired, Optional

import mars
from hill.errors import InvalidError
from hill.models import Hill
from hill.terms import MAX_ROUNDS, MAX_SIZE, Ranking, Terms
from hill.web.forms import Form
from mars.rules import MAX_CORE_SIZE, MAX_LENGTH, Dialect

DETAILS = ("title", "description", "takes_evolved", "max_per_submitter")
DERIVED_RULES = ("min_distance", "pspace_size", "read_limit", "write_limit")


def _number(label: str, hint: str = "") -> IntegerField:
    return IntegerField(label, [InputRequired()], description=hint)


def _optional_number(label: str, hint: str) -> IntegerField:
    return IntegerField(label, [Optional()], description=hint)


class HillForm(Form):
    key = StringField("Key", description="In its address, and after ;redcode- in mail.")
    title = StringField("Title", [InputRequired()])
    description = TextAreaField("Description", default="")
    max_per_submitter = _optional_number("Warriors for each submitter", "Empty: any number.")
    takes_evolved = BooleanField("Take evolved warriors")

    size = _optional_number("Size", f"Up to {MAX_SIZE:,}. Empty: an infinite hill.")
    retire_age = _optional_number("Retire at age", "Empty: never.")
    ranking = SelectField("Ranking", choices=get_args(Ranking))
    sole_survivor = BooleanField("Pay only a sole survivor")

    rounds = _optional_number("Rounds", f"Up to {MAX_ROUNDS:,}. Empty: every placement.")
    dialect = SelectField("Redcode", choices=get_args(Dialect), description="94nop is 94 without P-space.")
    core_size = _number("Core size", f"Up to {MAX_CORE_SIZE:,}.")
    max_cycles = _number("Cycles")
    max_processes = _number("Processes")
    max_length = _number("Length", f"Up to {MAX_LENGTH:,}.")
    min_distance = _optional_number("Distance", "Empty: the length.")
    pspace_size = _optional_number("P-space", "Empty: as in pMARS.")
    read_limit = _optional_number("Read limit", "Empty: none.")
    write_limit = _optional_number("Write limit", "Empty: none.")
    melee = BooleanField("Melee: all warriors in one core")
    self_fights = BooleanField("Count a match against oneself")

    fight_again = BooleanField("Yes, empty the hill and fight everything again")

    @classmethod
    def showing(cls, terms: Terms, hill: Hill | None = None) -> Self:
        """Rules at pMARS's default stay empty, so that they follow a new core size or length."""
        rules = terms.rules
        values = asdict(terms) | asdict(rules) | {"rounds": None if terms.permute else terms.rounds}
        defaults = replace(rules, min_distance=0, pspace_size=0, read_limit=0, write_limit=0)
        values |= {name: None for name in DERIVED_RULES if getattr(rules, name) == getattr(defaults, name)}
        if hill is None:
            return cls(data=values | {"takes_evolved": terms.retire_age is None})
        return cls(data=values | {name: getattr(hill, name) for name in DETAILS})

    def details(self) -> dict[str, Any]:
        return {name: self[name].data for name in DETAILS}

    def terms(self) -> Terms:
        given = {name: value for name, value in self.data.items() if value is not None}
        try:
            rules = mars.Rules(**{each.name: given.get(each.name, 0) for each in fields(mars.Rules)})
        except mars.RulesError as error:
            raise InvalidError(f"{error}.") from None
        permute = self.rounds.data is None
        values = self.data | {"rules": rules, "permute": permute}
        values["rounds"] = rules.placements if permute else self.rounds.data
        return Terms(**{each.name: values[each.name] for each in fields(Terms)})
