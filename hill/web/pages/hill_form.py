"""The form that describes a hill, for creating one and for changing it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import asdict, replace
from typing import Any, Self

from wtforms import BooleanField, Field, IntegerField, SelectField, StringField, TextAreaField
from wtforms.validators import InputRequired, Optional

from hill.errors import ConflictError, InvalidError
from hill.rules.hill_settings import DETAILS, SETTINGS, Setting, apply_changes
from hill.rules.terms import Terms
from hill.storage.models import Hill
from hill.web.forms import SettingsForm

FIELD_BY_PHRASE = {"There is a hill": "key", "cells apart": "min_distance", "a match takes": "size"}
"""For the errors that name no setting."""


class NumberField(IntegerField):  # type: ignore[misc]
    """A whole number, or nothing. Its validators say whether it may be empty."""

    def process_formdata(self, valuelist: list[str]) -> None:
        if valuelist and not valuelist[0].strip():
            self.data = None
            return
        try:
            super().process_formdata(valuelist)
        except ValueError:
            raise ValueError(f"{self.label.text} must be a whole number.") from None


class HillForm(SettingsForm):
    """It also has a field for each of SETTINGS."""

    key = StringField("Key", description="In its address, and after ;redcode- in mail.")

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
        base, given = Terms.named("94"), {each.name: self[each.name].data for each in SETTINGS}
        if given["rounds"] is None:  # rules with no room have no placements, which is not this field's fault
            apply_changes(base, given | {"rounds": 1})
        return apply_changes(base, given)

    def group(self, name: str) -> list[Field]:
        """The fields that change "details", the "ranking" or the "matches", with the boxes to tick last."""
        fields = [self[each.name] for each in SETTINGS if _group_of(each.name) == name]
        return sorted(
            fields, key=lambda field: (isinstance(field, BooleanField), isinstance(field, TextAreaField))
        )

    @contextmanager
    def catching(self) -> Iterator[None]:
        """Show an error about one setting beside its field, and call settings by their labels."""
        with super().catching():
            yield
        if not isinstance(self.refusal, InvalidError | ConflictError):
            return
        message = str(self.refusal)
        names = [name for phrase, name in FIELD_BY_PHRASE.items() if phrase in message]
        names += [word for word in re.findall(r"\w+", message) if word in self]
        if names:
            self[names[0]].errors = [re.sub(r"^\w+|\w+_\w+", lambda word: self._label_of(word[0]), message)]
            self.refusal.args = (f"Nothing was saved. See “{self._label_of(names[0])}” below.",)

    def _label_of(self, word: str) -> str:
        return str(self[word].label.text) if word in self else word


def _group_of(name: str) -> str:
    """Ask fights_like() whether a term changes the matches, so that no second list of them is kept."""
    if name in DETAILS:
        return "details"
    terms = Terms.named("94")
    other = copy(terms)
    object.__setattr__(other, name if hasattr(terms, name) else "rules", object())  # unlike any real value
    return "ranking" if terms.fights_like(other) else "matches"


def _field(setting: Setting) -> Any:
    if setting.type is bool:
        return BooleanField(setting.label, description=setting.hint)
    if setting.choices:
        return SelectField(setting.label, choices=setting.choices, description=setting.hint)
    if setting.name == "description":
        return TextAreaField(setting.label, default="")
    presence = Optional() if setting.unset else InputRequired()
    field = NumberField if setting.type is int else StringField
    return field(setting.label, [presence], description=setting.explained("Empty"))


for each in SETTINGS:
    setattr(HillForm, each.name, _field(each))
