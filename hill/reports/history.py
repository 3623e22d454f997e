"""A warrior's page and a hill's hall of fame."""

from datetime import datetime
from typing import Any, Literal

from sqlalchemy import Select, and_, select
from sqlalchemy.orm import Session

from hill.reports.base import Documented
from hill.reports.names import NAMED, Named
from hill.rules.states import State
from hill.storage.models import Challenge, Hill, Snapshot, Warrior
from hill.storage.snapshots import rank_in

MAX_RANK_POINTS = 100  # enough for a chart; a longer life is sampled evenly


class Career(Named):
    hill: str
    state: State
    rank: int | None
    """While it is resident."""
    age: int
    reign: int
    length: int
    submitted_at: datetime
    left_at: datetime | None


class Profile(Career):
    strategy: str
    url: str | None
    """Only ever an http or https address."""
    date: str
    published_source: str | None
    successor_id: int | None
    challenge_id: str


class RankPoint(Documented):
    number: int
    at: datetime
    rank: int


CAREER = NAMED.join(Hill, Hill.id == Warrior.hill_id).add_columns(
    Hill.key.label("hill"),
    Warrior.state,
    Warrior.age,
    Warrior.reign,
    Warrior.length,
    Warrior.submitted_at,
    Warrior.left_at,
)
IS_LATEST = and_(Snapshot.hill_id == Hill.id, Snapshot.serial == Hill.last_serial)


def profile_of(session: Session, warrior: Warrior) -> Profile:
    (career,) = _careers(session, CAREER.where(Warrior.id == warrior.id))
    return Profile(
        **dict(career),
        strategy=warrior.strategy,
        url=warrior.url if warrior.url.lower().startswith(("http://", "https://")) else None,
        date=warrior.date,
        published_source=warrior.published_source,
        successor_id=warrior.successor_id,
        challenge_id=session.scalars(
            select(Challenge.public_id).where(Challenge.warrior_id == warrior.id)
        ).one(),
    )


def hall_of_fame(
    session: Session, hill: Hill, by: Literal["age", "reign"], limit: int, offset: int = 0
) -> list[Career]:
    measure = Warrior.age if by == "age" else Warrior.reign
    best = CAREER.where(Warrior.hill_id == hill.id, measure > 0, Warrior.state != State.REMOVED)
    return _careers(session, best.order_by(measure.desc(), Warrior.id).offset(offset).limit(limit))


def warriors_of(session: Session, account_id: int, limit: int, offset: int = 0) -> list[Career]:
    """For the account's holder only, since it includes trials. Newest first."""
    own = CAREER.where(Warrior.account_id == account_id)
    return _careers(session, own.order_by(Warrior.id.desc()).offset(offset).limit(limit))


def rank_history(session: Session, warrior: Warrior) -> list[RankPoint]:
    if warrior.first_serial is None:
        return []
    first, last = warrior.first_serial, warrior.last_serial or warrior.hill.last_serial
    its_life = Snapshot.hill_id == warrior.hill_id, Snapshot.serial.between(first, last)
    stored = session.scalars(select(Snapshot.serial).where(*its_life).order_by(Snapshot.serial)).all()
    if not stored:  # hill.koth.retention leaves gaps
        return []
    serials = {stored[(len(stored) - 1) * step // (MAX_RANK_POINTS - 1)] for step in range(MAX_RANK_POINTS)}
    rows = session.execute(
        select(Snapshot.number, Snapshot.created_at, Snapshot.warrior_ids)
        .where(Snapshot.hill_id == warrior.hill_id, Snapshot.serial.in_(serials))
        .order_by(Snapshot.serial)
    )
    return [
        RankPoint(number=number, at=at, rank=rank)
        for number, at, warrior_ids in rows
        if (rank := rank_in(warrior_ids, warrior.id))
    ]


def _careers(session: Session, query: Select[*tuple[Any, ...]]) -> list[Career]:
    rows = session.execute(query).all()
    latest = select(Hill.key, Snapshot.warrior_ids).join(Snapshot, IS_LATEST)
    orders = {
        row.key: row.warrior_ids
        for row in session.execute(latest.where(Hill.key.in_({row.hill for row in rows})))
    }
    return [Career(**row._asdict(), rank=rank_in(orders.get(row.hill, b""), row.warrior_id)) for row in rows]
