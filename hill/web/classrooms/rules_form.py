"""The part of a class's form that chooses its rules. Start at RulesForm."""

from typing import Any, Literal

from flask import request
from wtforms import HiddenField, IntegerField, SelectField, SelectMultipleField, StringField, TextAreaField
from wtforms.validators import Optional

import mars
from hill.classrooms import rule_choices
from hill.errors import InvalidError
from hill.rules.hill_settings import RULE_NAMES, SETTINGS
from hill.tournaments.model import RuleSet, Setup
from hill.web.context import current_database
from hill.web.forms import SettingsForm
from mars.rules import NAMED_RULES

ADJUSTABLE = [each for each in SETTINGS if each.name in RULE_NAMES]


class RulesForm(SettingsForm):
    rules = SelectMultipleField("Rules", choices=list(NAMED_RULES), default=["tiny"])
    options = TextAreaField("Or its text", default="", description="Such as -s 8191 -p 200 -l 20")
    options_name = HiddenField(default="")
    formula = StringField("Score formula", description="As pMARS's -=. W is the warriors, S the survivors.")
    rounds = StringField(
        "Rounds in a match",
        description='A number, or "all" for every placement. Blank: what a hill or file says, '
        "or else every placement in a small core and 250 in a large one.",
    )

    def __init__(self, present: Setup | None = None, **options: Any) -> None:
        super().__init__(**options)
        with current_database().read() as session:
            self.offered = rule_choices.on_offer(session, present)
        self.rules.choices = list(self.offered)
        # A browser cannot be handed a file back, so a form that is refused shows the file's text.
        if file := request.files.get("option_file"):
            self.options.data = mars.decode(file.read(mars.MAX_SOURCE_BYTES + 1))
            self.options_name.data = file.filename

    @property
    def adjustments(self) -> list[Any]:
        return [*(self[each.name] for each in ADJUSTABLE), self.formula]

    def rule_sets(self) -> tuple[RuleSet, ...]:
        choices = [self.offered[value] for value in self.rules.data]
        if self.options.data.strip():
            try:
                choices.append(rule_choices.of_options(self.options.data, self.options_name.data))
            except InvalidError as error:
                raise InvalidError(f"The pMARS options were not taken: {error}") from None
        given = {field.name: field.data for field in self.adjustments if field.data not in (None, "")}
        rounds = self._rounds()
        try:
            return rule_choices.rule_sets_of(choices, rounds=rounds, **given)
        except InvalidError as error:
            raise InvalidError(f"The rules cannot be adjusted so: {error}") from None

    def _rounds(self) -> int | Literal["all"] | None:
        typed = (self.rounds.data or "").strip().lower()
        try:
            return "all" if typed == "all" else int(typed) if typed else None
        except ValueError:
            raise InvalidError('The rounds must be a whole number, or "all".') from None


for _setting in ADJUSTABLE:
    _field = (
        SelectField(_setting.label, choices=["", *_setting.choices], default="", description=_setting.hint)
        if _setting.choices
        else IntegerField(_setting.label, [Optional()])
    )
    setattr(RulesForm, _setting.name, _field)


def stored_values(setup: Setup) -> dict[str, object]:
    """What the form must hold to give these rule sets again. A class's own carry their rounds."""
    classic = [each for each in setup.rule_sets if each.name in NAMED_RULES]
    rounds = ""
    if any(each != RuleSet.named(each.name) for each in classic):
        rounds = "all" if all(each.permute for each in classic) else str(classic[0].rounds)
    return {"rules": [each.name for each in setup.rule_sets], "rounds": rounds}
