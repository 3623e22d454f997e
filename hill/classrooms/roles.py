"""Who may see a class, and how its staff change it. Start at staff_of() and editing()."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import or_, select, update
from sqlalchemy.orm import Session

from hill.errors import Agreement, ForbiddenError, NotFoundError, require_agreement
from hill.storage.database import Database, rows_changed
from hill.storage.models import Account, Assistant, ClassEvent, Classroom

SERVER = "Corehill"


def not_found() -> NotFoundError:
    """The error for a missing page and for a forbidden one, so that neither reveals the other."""
    return NotFoundError(
        "There is no such page. For a class, sign in or open your personal link first. "
        "If that link led here, it is cut short or was replaced: ask your teacher for it."
    )


@dataclass(frozen=True)
class Staff:
    account: Account
    classroom: Classroom

    @property
    def is_teacher(self) -> bool:
        return self.account.id == self.classroom.teacher_id

    def require_teacher(self) -> None:
        if not self.is_teacher:
            raise ForbiddenError("Only the teacher can do that.")


@dataclass(frozen=True)
class Edit:
    """A transaction that holds a classroom's lock."""

    session: Session
    classroom: Classroom
    actor: str
    now: datetime
    losses: list[str] = field(default_factory=list)

    def warn(self, loss: str) -> None:
        """Name something that this edit destroys. Unless the actor has agreed, the whole edit is undone."""
        self.losses.append(loss)

    def note(self, text: str, *, for_class: bool = False) -> None:
        """Add to the audit trail."""
        event = ClassEvent(happened_at=self.now, actor=self.actor, text=text, is_for_class=for_class)
        event.classroom_id = self.classroom.id
        self.session.add(event)

    def mark_results_stale(self) -> None:
        self.classroom.revision += 1


def find_classroom(session: Session, key: str) -> Classroom:
    if classroom := session.scalar(select(Classroom).where(Classroom.key == key)):
        return classroom
    raise not_found()


def staff_of(session: Session, classroom: Classroom, account: Account | None) -> Staff | None:
    """The account as the class's teacher or assistant, if it is one. Being an operator gives no access."""
    if account and (account.id == classroom.teacher_id or session.get(Assistant, (classroom.id, account.id))):
        return Staff(account, classroom)
    return None


def classrooms_of(session: Session, account: Account) -> list[Classroom]:
    assisted = select(Assistant.classroom_id).where(Assistant.account_id == account.id)
    theirs = or_(Classroom.teacher_id == account.id, Classroom.id.in_(assisted))
    return list(session.scalars(select(Classroom).where(theirs).order_by(Classroom.id.desc())))


@contextmanager
def editing(
    database: Database, classroom_id: int, actor: str, now: datetime, agreed: Agreement = None
) -> Iterator[Edit]:
    with database.write() as session:
        # SQLite drops FOR UPDATE, so we lock the classroom by writing to it.
        lock = update(Classroom).where(Classroom.id == classroom_id).values(revision=Classroom.revision)
        if not rows_changed(session, lock):
            raise not_found()
        edit = Edit(session, session.get_one(Classroom, classroom_id), actor, now)
        yield edit
        require_agreement(edit.losses, agreed)


def audit_trail(session: Session, classroom: Classroom, *, for_class: bool) -> list[ClassEvent]:
    """The latest first."""
    events = select(ClassEvent).where(ClassEvent.classroom_id == classroom.id).order_by(ClassEvent.id.desc())
    return list(session.scalars(events.where(ClassEvent.is_for_class) if for_class else events))
