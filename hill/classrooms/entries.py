"""Take students' warriors, and say which ones count. Start at hand_in() and entrants_of()."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from hill.classrooms.code import assemble_under, to_warrior
from hill.classrooms.deadlines import deadline_of
from hill.classrooms.members import find_member, members_of
from hill.classrooms.roles import SERVER, editing, not_found
from hill.errors import ConflictError, InvalidError
from hill.storage.database import MAX_ID, Database
from hill.storage.models import Classroom, HandIn, Member
from hill.tournaments.model import Entry, RuleSet, Setup

MAX_HAND_INS = 500  # for each student


@dataclass
class Entrant:
    """A student, or a team."""

    label: str
    """What tables show, to classmates too."""
    members: list[Member]
    counted: dict[str, HandIn] = field(default_factory=dict)
    """By rule set."""

    @property
    def names(self) -> str:
        return ", ".join(member.name for member in self.members)

    @property
    def is_disqualified(self) -> bool:
        return any(member.disqualified_for for member in self.members)

    @property
    def hand_ins(self) -> list[HandIn]:
        """The hand-ins that count, each listed once."""
        return list(dict.fromkeys(self.counted.values()))


def rule_sets_named(setup: Setup, name: str | None) -> tuple[RuleSet, ...]:
    """The rule set with this name, or all of them if no name is given."""
    if found := tuple(each for each in setup.rule_sets if not name or each.name == name):
        return found
    raise InvalidError(f"Choose from the rules {', '.join(each.name for each in setup.rule_sets)}.")


def hand_in(
    database: Database,
    classroom: Classroom,
    member: Member,
    source: str | bytes,
    rule_set: str | None,
    received_at: datetime,
) -> HandIn:
    """Store a student's warrior. `received_at` is when the request arrived, not when it was served."""
    assembled = assemble_under(classroom.setup, rule_sets_named(classroom.setup, rule_set), source)
    with editing(database, classroom.id, SERVER, received_at) as edit:
        member = find_member(edit.session, classroom, member.id)
        if edit.classroom.setup.rule_sets != classroom.setup.rule_sets:
            raise ConflictError("The rules have just been changed. Send it again.")
        on_time = received_at <= deadline_of(edit.classroom, member)
        if not on_time and edit.classroom.sources_released:
            raise ConflictError("This tournament is over.")
        sent = edit.session.execute(select(func.count()).where(HandIn.member == member)).scalar_one()
        if sent >= MAX_HAND_INS:
            raise ConflictError(f"You have sent {MAX_HAND_INS} entries, which is the most. The last counts.")
        stored = HandIn(member=member, received_at=received_at, rule_sets=list(assembled.code))
        stored.name, stored.source, stored.code = assembled.name, assembled.source, assembled.code
        edit.session.add(stored)
        if on_time:  # even a final that has begun must take it in
            edit.mark_results_stale()
        return stored


def is_on_time(classroom: Classroom, hand_in: HandIn) -> bool:
    return hand_in.received_at <= deadline_of(classroom, hand_in.member)


def hand_ins_of(session: Session, members: Sequence[Member]) -> list[HandIn]:
    """The latest first."""
    theirs = select(HandIn).where(HandIn.member_id.in_([member.id for member in members]))
    return list(session.scalars(theirs.order_by(HandIn.received_at.desc(), HandIn.id.desc())))


def counted_among(classroom: Classroom, latest_first: Iterable[HandIn]) -> dict[str, HandIn]:
    """For each rule set, the last that arrived before its sender's deadline."""
    counted: dict[str, HandIn] = {}
    for each in latest_first:
        for name in each.rule_sets if is_on_time(classroom, each) else ():
            counted.setdefault(name, each)
    return counted


def find_hand_in(session: Session, classroom: Classroom, receipt: str) -> HandIn:
    found = session.scalar(select(HandIn).where(HandIn.receipt == receipt))
    if found is None or found.member.classroom_id != classroom.id:
        raise not_found()
    return found


def last_hand_in_id(session: Session, classroom: Classroom) -> int:
    """The id of the class's latest hand-in, or 0 if it has none."""
    ours = select(func.max(HandIn.id)).join(Member).where(Member.classroom_id == classroom.id)
    return session.scalar(ours) or 0


def labelled(classroom: Classroom, members: Iterable[Member]) -> list[Entrant]:
    """Group students into labelled entrants. Equal names get numbers, because IDs are private."""
    teams: dict[str | int, list[Member]] = defaultdict(list)
    for member in members:
        teams[member.team or member.id].append(member)
    entrants: dict[str, Entrant] = {}
    for team in teams.values():
        first = team[0]
        label = name = first.pseudonym if classroom.uses_pseudonyms else first.team or first.name
        number = 1
        while label in entrants:
            number += 1
            label = f"{name} ({number})"
        entrants[label] = Entrant(label, team)
    return list(entrants.values())


def entrants_of(session: Session, classroom: Classroom, up_to_id: int = MAX_ID) -> list[Entrant]:
    members = members_of(session, classroom)
    entrants = labelled(classroom, members)
    label_of = {member.id: entrant.label for entrant in entrants for member in entrant.members}
    sent = defaultdict(list)
    for each in hand_ins_of(session, members):
        if each.id <= up_to_id:
            sent[label_of[each.member_id]].append(each)
    for entrant in entrants:
        entrant.counted = counted_among(classroom, sent[entrant.label])
    return entrants


def entries_of(session: Session, classroom: Classroom, entrants: Sequence[Entrant]) -> tuple[Entry, ...]:
    """The code that counts. Under pseudonyms a warrior is renamed, as its name may reveal the student."""
    wanted = [each.id for entrant in entrants for each in entrant.hand_ins]
    rows = session.execute(select(HandIn.id, HandIn.code).where(HandIn.id.in_(wanted)))
    code = {row.id: row.code for row in rows}

    def entry(entrant: Entrant) -> Entry:
        warriors = {}
        for rule_set in classroom.setup.rule_sets:
            if counted := entrant.counted.get(rule_set.name):
                name = entrant.label if classroom.uses_pseudonyms else counted.name
                warriors[rule_set.name] = to_warrior(code[counted.id][rule_set.name], name)
        return Entry(entrant.label, warriors)

    return tuple(entry(entrant) for entrant in entrants if entrant.counted)
