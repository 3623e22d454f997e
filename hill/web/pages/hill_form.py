"""The form that describes a hill, for creating one and for changing it."""

from dataclasses import asdict, replace
from typing import Any, Self

from wtforms import BooleanField, IntegerField, SelectField, StringField, TextAreaField
from wtforms.validators import InputRequired, Optional

from hill.rules.hill_settings import DETAILS, SETTINGS, Setting, apply_changes
from hill.rules.terms import Terms
from hill.storage.models import Hill
from hill.web.forms import SettingsForm


class HillForm(SettingsForm):
    """It also has a field for each of SETTINGS."""

    key = StringField("Key", description="In its address, and after ;redcode- in mail.")
    fight_again = BooleanField("Yes, empty the hill and fight everything again")

    @classmethod
    def showing(cls, terms: Terms, hill: Hill | None = None) -> Self:
        """Rules at pMARS's default stay empty, so that they follow a new core size or length."""
        rules, derived = terms.rules, [each.name for each in SETTINGS if each.default_rule]
        values = asdict(terms) | asdict(rules) | {"rounds": None if terms.permute else terms.rounds}
        defaults = replace(rules, **dict.fromkeys(derived, 0))  # type: ignore[arg-type]
        values |= {name: None for name in derived if getattr(rules, name) == getattr(defaults, name)}
        if hill is None:
            return cls(data=values | {"takes_evolved": terms.retire_age is None})
        return cls(data=values | {name: getattr(hill, name) for name in DETAILS})

    def settings(self) -> tuple[Terms, dict[str, Any]]:
        """The terms and the details. The form gives every setting, so any classic serves as the base."""
        return apply_changes(Terms.named("94"), {each.name: self[each.name].data for each in SETTINGS})


def _field(setting: Setting) -> Any:
    if setting.type is bool:
        return BooleanField(setting.label)
    if setting.choices:
        return SelectField(setting.label, choices=setting.choices, description=setting.hint)
    if setting.name == "description":
        return TextAreaField(setting.label, default="")
    presence = Optional() if setting.unset else InputRequired()
    field = IntegerField if setting.type is int else StringField
    return field(setting.label, [presence], description=setting.explained("Empty"))


for each in SETTINGS:
    setattr(HillForm, each.name, _field(each))
