"""Take students' warriors, and say which ones count. Start at hand_in() and entrants_of()."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from hill.classrooms.code import Assembled, assemble_entry, to_warrior
from hill.classrooms.deadlines import deadline_of
from hill.classrooms.members import find_member, members_of, newcomers_of
from hill.classrooms.roles import SERVER, Edit, editing, not_found
from hill.errors import ConflictError, InvalidError
from hill.storage.database import MAX_ID, Database
from hill.storage.models import Classroom, Doubt, HandIn, Member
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
    sent: list[HandIn] = field(default_factory=list)
    """The latest first."""
    late: HandIn | None = None
    """The latest of those that came after the deadline."""
    in_doubt: HandIn | None = None
    """The latest of those that would count, if someone vouched for them."""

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
    assembled = assemble_entry(classroom.setup, rule_sets_named(classroom.setup, rule_set), source)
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
        return store_hand_in(edit, member, assembled)


def store_hand_in(edit: Edit, member: Member, assembled: Assembled, file_name: str | None = None) -> HandIn:
    stored = HandIn(member=member, received_at=edit.now, rule_sets=list(assembled.code), file_name=file_name)
    stored.name, stored.source, stored.code = assembled.name, assembled.source, assembled.code
    edit.session.add(stored)
    # Even a final that has begun must take it in. A newcomer's entry matters only to the ladder.
    if is_on_time(edit.classroom, stored) and (member.is_listed or not edit.classroom.closed_at):
        edit.mark_results_stale()
    return stored


def is_on_time(classroom: Classroom, hand_in: HandIn) -> bool:
    return bool(hand_in.file_name) or hand_in.received_at <= deadline_of(classroom, hand_in.member)


def hand_ins_of(session: Session, members: Sequence[Member]) -> list[HandIn]:
    """The latest first."""
    theirs = select(HandIn).where(HandIn.member_id.in_([member.id for member in members]))
    return list(session.scalars(theirs.order_by(HandIn.received_at.desc(), HandIn.id.desc())))


def counted_among(classroom: Classroom, latest_first: Iterable[HandIn]) -> dict[str, HandIn]:
    """For each rule set, the last that arrived before its sender's deadline and that nobody doubts."""
    counted: dict[str, HandIn] = {}
    for each in latest_first:
        for name in each.rule_sets if is_on_time(classroom, each) and not each.doubt else ():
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
        is_named = first.is_listed and not classroom.uses_pseudonyms  # a newcomer may have given any name
        label = name = first.team or first.name if is_named else first.pseudonym
        number = 1
        while label in entrants:
            number += 1
            label = f"{name} ({number})"
        entrants[label] = Entrant(label, team)
    return list(entrants.values())


def entrants_of(
    session: Session, classroom: Classroom, up_to_id: int = MAX_ID, *, with_newcomers: bool = False
) -> list[Entrant]:
    members = members_of(session, classroom) + (newcomers_of(session, classroom) if with_newcomers else [])
    entrants = labelled(classroom, members)
    entrant_of = {member.id: entrant for entrant in entrants for member in entrant.members}
    for each in hand_ins_of(session, members):
        if each.id <= up_to_id:
            entrant_of[each.member_id].sent.append(each)
    for entrant in entrants:
        _sort_out(classroom, entrant)
    return entrants


def entrant_with(session: Session, classroom: Classroom, member: Member) -> Entrant:
    """One student's or newcomer's entrant. It reads nobody else's hand-ins."""
    everyone = labelled(classroom, members_of(session, classroom) if member.is_listed else [member])
    entrant = next(each for each in everyone if member.id in [mate.id for mate in each.members])
    entrant.sent = hand_ins_of(session, entrant.members)
    _sort_out(classroom, entrant)
    return entrant


def _sort_out(classroom: Classroom, entrant: Entrant) -> None:
    entrant.counted, covered = counted_among(classroom, entrant.sent), set[str]()
    for each in entrant.sent:
        if each.doubt == Doubt.DISOWNED or covered.issuperset(each.rule_sets):
            continue
        if not is_on_time(classroom, each):
            entrant.late = entrant.late or each
        elif each.doubt:
            entrant.in_doubt = entrant.in_doubt or each
        else:
            covered.update(each.rule_sets)


def entries_of(session: Session, classroom: Classroom, entrants: Sequence[Entrant]) -> tuple[Entry, ...]:
    """The code that counts. Under pseudonyms a warrior is renamed, as its name may reveal the student."""
    wanted = [each.id for entrant in entrants for each in entrant.hand_ins]
    rows = session.execute(select(HandIn.id, HandIn.code).where(HandIn.id.in_(wanted)))
    code = {row.id: row.code for row in rows}

    def entry(entrant: Entrant) -> Entry:
        warriors = {}
        for rule_set in classroom.setup.rule_sets:
            if counted := entrant.counted.get(rule_set.name):
                is_named = counted.member.is_listed and not classroom.uses_pseudonyms
                name = counted.name if is_named else entrant.label
                warriors[rule_set.name] = to_warrior(code[counted.id][rule_set.name], name)
        return Entry(entrant.label, warriors)

    return tuple(entry(entrant) for entrant in entrants if entrant.counted)
