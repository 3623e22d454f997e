"""How much of the server a class may take. A guest is a teacher who is not an operator."""

from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.orm import Session

import mars
from hill.errors import ConflictError, ForbiddenError, InvalidError
from hill.settings import Settings
from hill.storage.models import Account, Classroom, Priority
from hill.tournaments.model import MAX_ENTRANTS, MAX_HEATS, MAX_RULE_SETS, RuleSet, Setup
from mars.rules import NAMED_RULES

CLASSES_PER_GUEST = 5
MAX_LINE_CHARACTERS = 100
COSTLY_SETTINGS = {"max_cycles": "cycles", "max_processes": "processes", "max_length": "lines"}
"""They decide the memory that a match or a replay takes. Guests get no more than some classic rules give."""


class Allowance(NamedTuple):
    students: int
    rule_sets: int
    heats_each: int
    match_cycles: int
    """Rounds times the cycles of a tied round, or the cells to clear for it if those are more."""


FOR_OPERATORS = Allowance(MAX_ENTRANTS, MAX_RULE_SETS, MAX_HEATS, 5 * 10**9)
FOR_GUESTS = Allowance(300, 4, 100, 125 * 10**6)  # every rule set's default rounds fit


def allowance(teacher: Account) -> Allowance:
    return FOR_OPERATORS if teacher.is_operator else FOR_GUESTS


def check_may_create(session: Session, settings: Settings, teacher: Account) -> None:
    if teacher.is_operator:
        return
    of_guests = select(func.count()).select_from(Classroom).join(Account).where(~Account.is_operator)
    if session.execute(of_guests).scalar_one() >= settings.guest_tournaments:
        raise ForbiddenError("This server takes no more tournaments, except from its operators. Ask one.")
    if session.execute(of_guests.where(Account.id == teacher.id)).scalar_one() >= CLASSES_PER_GUEST:
        raise ConflictError(f"An account holds {CLASSES_PER_GUEST} tournaments at most. Delete one first.")


def check_setup(setup: Setup, teacher: Account) -> None:
    allowed = allowance(teacher)
    if len(setup.rule_sets) > allowed.rule_sets:
        raise InvalidError(f"Choose {allowed.rule_sets} rule sets at most.")
    if setup.heats_each > allowed.heats_each:
        raise InvalidError(f"Choose {allowed.heats_each} heats at most.")
    for rule_set in setup.rule_sets:
        if not teacher.is_operator:
            _check_costly_settings(rule_set)
        round_cost = max(rule_set.rules.max_cycles, rule_set.rules.core_size)
        if rule_set.rounds > (most := allowed.match_cycles // round_cost):
            raise InvalidError(f"A match under {rule_set.name} may have {most:,} rounds at most.")


def _check_costly_settings(rule_set: RuleSet) -> None:
    for setting, unit in COSTLY_SETTINGS.items():
        most = max(getattr(classic, setting) for classic in NAMED_RULES.values())
        if getattr(rule_set.rules, setting) > most:
            raise InvalidError(f"The rules {rule_set.name} may have {most:,} {unit} at most.")


def check_class_size(students: int, teacher: Account) -> None:
    if students > (most := allowance(teacher).students):
        raise ConflictError(f"This tournament takes {most:,} students at most.")


def place_in_queue(classroom: Classroom, purpose: str) -> tuple[Priority, str]:
    """A priority and a submitter. All guests share one turn, so more accounts buy no more of the server."""
    whose = f"class {classroom.id}" if classroom.teacher.is_operator else "guest classes"
    return Priority.TRIAL if purpose == "ladder" else Priority.PERSON, f"{whose}: {purpose}"


def one_line(text: str, what: str, *, required: bool = True, most: int = MAX_LINE_CHARACTERS) -> str:
    """`what` starts a sentence."""
    line = mars.printable(" ".join(text.split()))
    if required and not line:
        raise InvalidError(f"{what} is missing.")
    if len(line) > most:
        raise InvalidError(f"{what} may have {most} characters at most.")
    return line
