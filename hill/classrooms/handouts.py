"""The teacher's warriors, and the marks that refer to them. Start at add_handout() and set_marking()."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from sqlalchemy import select
from sqlalchemy.orm import Session

from hill.classrooms.code import Assembled, assemble_under, to_warrior
from hill.classrooms.roles import Edit, not_found
from hill.errors import BadWarriorError, ConflictError, InvalidError
from hill.koth.starters import starter_sources
from hill.storage.models import Classroom, Handout, Use
from hill.tournaments.model import Entry, Marking, RuleSet, Setup
from mars.rules import NAMED_RULES

OPPONENTS = (Use.OPPONENT, Use.SECRET_OPPONENT)
READABLE = (Use.OPPONENT, Use.STARTER)
"""What students may read, and so watch in a replay."""
MAX_OPPONENTS = 20
MAX_HANDOUTS = 300
MAX_THRESHOLDS = 40
FIRST_OPPONENTS = 3  # for each rule set
IMP = ";redcode\n;name Imp\nmov 0, 1\n"  # it assembles under any rules


def handouts_of(session: Session, classroom: Classroom, uses: Collection[Use] = tuple(Use)) -> list[Handout]:
    ours = select(Handout).where(Handout.classroom_id == classroom.id, Handout.use.in_(uses))
    return list(session.scalars(ours.order_by(Handout.id)))


def entries_for(session: Session, classroom: Classroom, uses: Collection[Use]) -> tuple[Entry, ...]:
    return tuple(
        Entry(each.label, {name: to_warrior(code, each.label) for name, code in each.code.items()})
        for each in handouts_of(session, classroom, uses)
        if each.code
    )


def find_handout(session: Session, classroom: Classroom, handout_id: int, uses: Collection[Use]) -> Handout:
    for handout in handouts_of(session, classroom, uses):
        if handout.id == handout_id:
            return handout
    raise not_found()


def assemble_where_possible(setup: Setup, source: str | bytes) -> Assembled:
    """Assemble under each rule set that fits. If none does, raise the first one's errors."""
    parts, failures = [], []
    for rule_set in setup.rule_sets:
        try:
            parts.append(assemble_under(setup, [rule_set], source))
        except BadWarriorError as failure:
            failures.append(failure)
    if not parts:
        raise failures[0]
    return replace(parts[0], code={name: code for part in parts for name, code in part.code.items()})


def add_default_opponents(edit: Edit) -> None:
    """Give each rule set that has no opponent some of the hills' starters, so that practice works at once."""
    setup, present = edit.classroom.setup, handouts_of(edit.session, edit.classroom, OPPONENTS)
    bare = [each for each in setup.rule_sets if not any(each.name in other.code for other in present)]
    starters = [list(islice(_starters_for(setup, each), FIRST_OPPONENTS)) for each in bare]
    # One for each rule set comes first, in case there is no room for all.
    in_turn = dict.fromkeys(each[at] for at in range(FIRST_OPPONENTS) for each in starters if at < len(each))
    for source in list(in_turn)[: MAX_OPPONENTS - len(present)]:
        add_handout(edit, assemble_where_possible(setup, source), Use.OPPONENT)


def _starters_for(setup: Setup, rule_set: RuleSet) -> Iterator[str]:
    """Those that assemble, beginning with the starters of the classic hill that is most alike."""

    def unlikeness(name: str) -> tuple[bool, int, int]:
        ours, theirs = rule_set.rules, NAMED_RULES[name]
        cells, processes = ours.core_size - theirs.core_size, ours.max_processes - theirs.max_processes
        return name != rule_set.name, abs(cells), abs(processes)

    hills = sorted(NAMED_RULES, key=unlikeness)
    for source in dict.fromkeys(text for name in hills for text in reversed(starter_sources(name))):
        with suppress(BadWarriorError):
            assemble_under(setup, [rule_set], source)
            yield source
    yield IMP


def add_handout(edit: Edit, assembled: Assembled, use: Use) -> None:
    present = handouts_of(edit.session, edit.classroom)
    if len(present) >= MAX_HANDOUTS:
        raise ConflictError(f"A tournament holds {MAX_HANDOUTS} of your warriors at most.")
    if use in OPPONENTS and sum(each.use in OPPONENTS for each in present) >= MAX_OPPONENTS:
        raise ConflictError(f"A tournament has {MAX_OPPONENTS} opponents at most.")
    taken = {each.label for each in present}
    labels = (assembled.name, *(f"{assembled.name} ({number})" for number in range(2, MAX_HANDOUTS + 2)))
    label = next(label for label in labels if label not in taken)
    code, source = assembled.code, assembled.source
    edit.session.add(Handout(classroom_id=edit.classroom.id, use=use, label=label, code=code, source=source))
    edit.note(f"Added the {use} {label}.")
    if use in OPPONENTS:
        edit.mark_results_stale()


def remove_handout(edit: Edit, handout: Handout) -> None:
    if any(each.opponent == handout.label for each in edit.classroom.setup.marking.thresholds):
        raise ConflictError(f"A threshold gives marks against {handout.label}. Remove that first.")
    edit.warn(f"The {handout.use} {handout.label} is deleted.")
    edit.session.delete(handout)
    edit.note(f"Removed the {handout.use} {handout.label}.")
    if handout.use in OPPONENTS:
        edit.mark_results_stale()


def set_marking(edit: Edit, marking: Marking) -> None:
    classroom = edit.classroom
    if len(marking.thresholds) > MAX_THRESHOLDS:
        raise InvalidError(f"A tournament has {MAX_THRESHOLDS} thresholds at most.")
    playing = {each.label for each in handouts_of(edit.session, classroom, OPPONENTS) if each.code}
    for threshold in marking.thresholds:
        if threshold.opponent not in playing:
            raise InvalidError(
                f"A threshold names {threshold.opponent}, which is no opponent under these rules."
            )
    if marking != classroom.setup.marking:
        classroom.setup = replace(classroom.setup, marking=marking)
        parts = [f"{marking.first_place:g} for first place down to {marking.last_place:g} for last"]
        parts += [
            f"{each.marks:g} for scoring {each.score:g} against {each.opponent}"
            for each in marking.thresholds
        ]
        edit.note(f"Set the marks: {'; '.join(parts)}.", for_class=True)
        edit.mark_results_stale()
