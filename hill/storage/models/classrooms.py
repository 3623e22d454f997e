"""The tables of hosted tournaments. None refers to a hill, so no hill's page can reach them."""

from datetime import datetime
from enum import StrEnum
from secrets import token_hex
from typing import Any

from sqlalchemy import JSON, Dialect, ForeignKey, Index, TypeDecorator, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from hill.rules.code import Code
from hill.storage.models.accounts import Account
from hill.storage.models.base import NEVER_REUSE_IDS, Base, JsonOf, utc_now
from hill.storage.models.jobs import Job
from hill.tournaments.model import Setup


class CodeByRuleSet(TypeDecorator[dict[str, Code]]):
    """A warrior as assembled under each rule set. JSON has no bytes, so the cells are in hexadecimal."""

    impl = JSON
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: Dialect) -> Any:
        return {name: [*code[:-1], code.cells.hex()] for name, code in value.items()}

    def process_result_value(self, value: Any, dialect: Dialect) -> dict[str, Code]:
        return {name: Code._make([*head, bytes.fromhex(cells)]) for name, (*head, cells) in value.items()}


def _classroom_id(**options: Any) -> Mapped[int]:
    return mapped_column(ForeignKey("classroom.id", ondelete="CASCADE"), **options)


class Classroom(Base):
    """One tournament for one class."""

    __tablename__ = "classroom"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    key: Mapped[str] = mapped_column(unique=True, default=lambda: token_hex(6))
    teacher_id: Mapped[int] = mapped_column(ForeignKey("account.id", ondelete="CASCADE"), index=True)
    title: Mapped[str]
    instructions: Mapped[str]
    setup: Mapped[Setup] = mapped_column(JsonOf(Setup))
    has_ladder: Mapped[bool]
    uses_pseudonyms: Mapped[bool]
    join_code: Mapped[str | None] = mapped_column(unique=True)
    has_roster: Mapped[bool] = mapped_column(default=False)
    """Without a roster, whoever holds the join code gives their own ID and name."""

    time_zone: Mapped[str]
    deadline: Mapped[datetime]
    last_deadline: Mapped[datetime]
    """The deadline, or the longest extension."""
    closed_at: Mapped[datetime | None]
    """When the seed was published."""
    seed: Mapped[str]
    ladder_seed: Mapped[str]
    results_released: Mapped[bool] = mapped_column(default=False)
    sources_released: Mapped[bool] = mapped_column(default=False)
    revision: Mapped[int] = mapped_column(default=1)
    """Raised by every change that could alter a result."""
    created_at: Mapped[datetime] = mapped_column(default=utc_now)

    teacher: Mapped[Account] = relationship(lazy="joined", innerjoin=True)


class Assistant(Base):
    __tablename__ = "class_assistant"

    classroom_id: Mapped[int] = _classroom_id(primary_key=True)
    account_id: Mapped[int] = mapped_column(
        ForeignKey("account.id", ondelete="CASCADE"), primary_key=True, index=True
    )


class Member(Base):
    """A student on the class list, or a newcomer: someone who came by the join code and gave an ID.

    A newcomer has a desk and entries of their own, which reach the student with that ID only once confirmed.
    """

    __tablename__ = "class_member"
    __table_args__ = (UniqueConstraint("classroom_id", "folded_id"), NEVER_REUSE_IDS)

    id: Mapped[int] = mapped_column(primary_key=True)
    classroom_id: Mapped[int] = _classroom_id()
    student_id: Mapped[str]
    folded_id: Mapped[str]
    name: Mapped[str]
    team: Mapped[str]
    also_known_by: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))
    """The other fields of the roster's Student, by which a course system's files are matched."""
    pseudonym: Mapped[str]
    link_salt: Mapped[str]
    """Signed into the personal link. Replacing it ends the link, and signs every browser out."""
    joined_at: Mapped[datetime | None]
    is_listed: Mapped[bool] = mapped_column(default=True)
    """False for a newcomer."""
    confirmed_as_id: Mapped[int | None]
    """The student whom a newcomer turned out to be. The newcomer's link then leads to that student's desk."""
    extension: Mapped[datetime | None]
    disqualified_for: Mapped[str | None]


class SignIn(Base):
    """A browser that a student has signed in to."""

    __tablename__ = "class_sign_in"

    cookie_hash: Mapped[str] = mapped_column(primary_key=True)
    member_id: Mapped[int] = mapped_column(ForeignKey("class_member.id", ondelete="CASCADE"), index=True)
    created_at: Mapped[datetime]


class Doubt(StrEnum):
    """Why an entry cannot count: someone else may have sent it, or did."""

    OPEN = "in doubt"
    DISOWNED = "disowned"


class HandIn(Base):
    """A warrior that a student entered. Late ones are kept, since an extension may follow."""

    __tablename__ = "class_hand_in"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    member_id: Mapped[int] = mapped_column(ForeignKey("class_member.id", ondelete="CASCADE"), index=True)
    receipt: Mapped[str] = mapped_column(unique=True, default=lambda: token_hex(8))
    received_at: Mapped[datetime]
    name: Mapped[str]
    rule_sets: Mapped[list[str]] = mapped_column(JSON)
    code: Mapped[dict[str, Code]] = mapped_column(CodeByRuleSet, deferred=True)
    source: Mapped[str] = mapped_column(deferred=True)
    doubt: Mapped[Doubt | None]
    file_name: Mapped[str | None]
    """Set if the teacher took it from a course system's download. That system's deadline then applied."""

    member: Mapped[Member] = relationship(lazy="joined", innerjoin=True)


class UnplacedFile(Base):
    """A file from a course system's download, which waits for the teacher to say whose entry it is."""

    __tablename__ = "class_unplaced_file"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    classroom_id: Mapped[int] = _classroom_id(index=True)
    name: Mapped[str]
    reason: Mapped[str]
    source: Mapped[str]


class Use(StrEnum):
    OPPONENT = "opponent"
    SECRET_OPPONENT = "secret opponent"
    STARTER = "starter code"
    KNOWN = "known warrior"


class Handout(Base):
    """One of the teacher's warriors."""

    __tablename__ = "class_handout"
    __table_args__ = (UniqueConstraint("classroom_id", "label"), NEVER_REUSE_IDS)

    id: Mapped[int] = mapped_column(primary_key=True)
    classroom_id: Mapped[int] = _classroom_id()
    use: Mapped[Use]
    label: Mapped[str]
    code: Mapped[dict[str, Code]] = mapped_column(CodeByRuleSet)
    source: Mapped[str]


class ClassJob(Base):
    """A job in the queue, with the programs that were stored for it alone."""

    __tablename__ = "class_job"

    job_id: Mapped[int] = mapped_column(ForeignKey("job.id", ondelete="CASCADE"), primary_key=True)
    classroom_id: Mapped[int] = _classroom_id(index=True)
    purpose: Mapped[str]
    stage_key: Mapped[str]
    programs: Mapped[list[tuple[int, str]]] = mapped_column(JSON)
    """Each one's id, with its digest or, in practice, its label."""

    job: Mapped[Job] = relationship(lazy="joined", innerjoin=True)


class Practice(Base):
    """A student's warrior against the teacher's opponents, under one rule set."""

    __tablename__ = "class_practice"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    member_id: Mapped[int] = mapped_column(ForeignKey("class_member.id", ondelete="CASCADE"), index=True)
    job_id: Mapped[int | None] = mapped_column(ForeignKey("job.id", ondelete="SET NULL"), index=True)
    created_at: Mapped[datetime]
    name: Mapped[str]
    rule_set: Mapped[str]
    position: Mapped[int]
    code: Mapped[dict[str, Code]] = mapped_column(CodeByRuleSet)
    source: Mapped[str]
    tallies: Mapped[dict[str, list[int]] | None] = mapped_column(JSON(none_as_null=True))
    """Wins, ties and losses by opponent. None while it waits, and empty if it failed."""
    is_outdated: Mapped[bool] = mapped_column(default=False)
    """The rules have changed since. Its source is kept, because it may be the student's only copy."""


class Scoring(Base):
    """The state and the result of a class's final, or of its ladder."""

    __tablename__ = "class_scoring"

    classroom_id: Mapped[int] = _classroom_id(primary_key=True)
    purpose: Mapped[str] = mapped_column(primary_key=True)
    revision: Mapped[int] = mapped_column(default=0)
    """The classroom's revision that is being scored, or was last."""
    last_hand_in_id: Mapped[int] = mapped_column(default=0)
    """Later ones wait for the next scoring, so that a busy ladder still gets to its end."""
    finished_at: Mapped[datetime | None]
    """None while matches are being fought."""
    error: Mapped[str | None]
    outcome: Mapped[str | None] = mapped_column(deferred=True)
    """A tournaments.judging.Outcome as JSON."""
    marks: Mapped[dict[str, float] | None] = mapped_column(JSON(none_as_null=True), deferred=True)
    """The last marks that a final gave, by member id. Labels would not do, as they change with names."""
    results_key: Mapped[str] = mapped_column(default=lambda: token_hex(8))
    """Names its ResultBlocks. A new key discards them all at once."""
    matches_total: Mapped[int] = mapped_column(default=0)
    matches_unqueued: Mapped[int] = mapped_column(default=0)


class ResultBlock(Base):
    """The results of one job of a final or ladder, packed by hill.classrooms.stored_results."""

    __tablename__ = "class_result_block"
    __table_args__ = (Index(None, "results_key", "stage_key"), NEVER_REUSE_IDS)

    id: Mapped[int] = mapped_column(primary_key=True)
    results_key: Mapped[str]
    """No foreign key, because a cascade would delete a large class's blocks in one long transaction."""
    stage_key: Mapped[str]
    seats: Mapped[int]
    match_ids: Mapped[bytes]
    tallies: Mapped[bytes]


class ClassEvent(Base):
    """A line of the audit trail. It is never edited."""

    __tablename__ = "class_event"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    classroom_id: Mapped[int] = _classroom_id(index=True)
    happened_at: Mapped[datetime] = mapped_column(default=utc_now)
    actor: Mapped[str]
    text: Mapped[str]
    is_for_class: Mapped[bool]
    """Whether students see it. Such an event names no student."""
