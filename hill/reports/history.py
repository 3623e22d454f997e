"""Warriors' careers: profiles, ranks over time, halls of fame, and the present kings."""

from datetime import datetime
from typing import Any, Literal, TypeVar

from sqlalchemy import Label, Select, and_, exists, func, or_, select, tuple_
from sqlalchemy.orm import Session, aliased

from hill.reports.base import Documented
from hill.reports.names import NAMED, Named, names_of
from hill.rules.states import State
from hill.storage.models import Challenge, Hill, Snapshot, Warrior
from hill.storage.snapshots import rank_in, unpack_ids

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
    style: str | None
    """Paper, stone, scanner, imp, clear or other. Only of a warrior that is published whole."""
    best_rank: int | None
    successor_id: int | None
    """Its id after the hill's rules changed."""
    challenge_id: str


class RankPoint(Documented):
    number: int
    at: datetime
    rank: int


AnyCareer = TypeVar("AnyCareer", bound=Career)
CAREER = NAMED.join(Hill, Hill.id == Warrior.hill_id).add_columns(
    Hill.key.label("hill"),
    Warrior.state,
    Warrior.age,
    Warrior.reign,
    Warrior.length,
    Warrior.submitted_at,
    Warrior.left_at,
)
Kin = aliased(Warrior)
IS_KIN = Kin.lineage_id == Warrior.lineage_id
"""The same warrior, under any of the rules that its hill has had."""
IS_LATEST = and_(Snapshot.hill_id == Hill.id, Snapshot.serial == Hill.last_serial)
PRESENT_ORDER = select(Hill.key, Snapshot.warrior_ids).join(Snapshot, IS_LATEST)


def profile_of(session: Session, warrior: Warrior) -> Profile:
    (career,) = careers_in(session, CAREER.where(Warrior.id == warrior.id), Career)
    return Profile(
        **dict(career),
        strategy=warrior.strategy,
        url=warrior.url if warrior.url.lower().startswith(("http://", "https://")) else None,
        date=warrior.date,
        published_source=warrior.published_source,
        style=(warrior.style or None) if warrior.is_open else None,
        best_rank=warrior.best_rank,
        successor_id=warrior.successor_id,
        challenge_id=session.scalars(
            select(Challenge.public_id).where(Challenge.warrior_id == warrior.id)
        ).one(),
    )


def hall_of_fame(
    session: Session, hill: Hill, by: Literal["age", "reign"], limit: int, offset: int = 0
) -> list[Career]:
    """A warrior that has been through changes of rules appears once, as it is now, with its best figures."""
    measure, kins_measure = getattr(Warrior, by), getattr(Kin, by)
    outdone = exists().where(
        IS_KIN, or_(tuple_(kins_measure, Kin.id) > tuple_(measure, Warrior.id), Kin.state == State.REMOVED)
    )
    best = session.execute(
        select(*map(_highest_in_lineage, ("id", "age", "reign")))
        .where(Warrior.hill_id == hill.id, measure > 0, Warrior.state != State.REMOVED, ~outdone)
        .order_by(measure.desc(), Warrior.id)
        .offset(offset)
        .limit(limit)
    ).all()
    careers = careers_in(session, CAREER.where(Warrior.id.in_([row.id for row in best])), Career)
    by_id = {career.warrior_id: career for career in careers}
    return [by_id[row.id].model_copy(update={"age": row.age, "reign": row.reign}) for row in best]


def lineage_of(session: Session, warrior: Warrior) -> list[Career]:
    """Its career under each set of rules, oldest first. Empty if the rules never changed under it."""
    if warrior.lineage_id is None:
        return []
    return careers_in(
        session, CAREER.where(Warrior.lineage_id == warrior.lineage_id).order_by(Warrior.id), Career
    )


def with_lineages(session: Session, warrior_ids: set[int]) -> set[int]:
    """These ids, and all others that their warriors have had under other rules."""
    if not warrior_ids:
        return set()
    kin = select(Kin.id).join_from(Warrior, Kin, IS_KIN).where(Warrior.id.in_(warrior_ids))
    return warrior_ids.union(session.scalars(kin))


def kings(session: Session) -> dict[str, Named]:
    """The leader of each hill that has a warrior, by key."""
    leaders = {key: int(unpack_ids(order)[0]) for key, order in session.execute(PRESENT_ORDER) if order}
    names = names_of(session, list(leaders.values()))
    return {key: Named(**names[leader]) for key, leader in leaders.items()}


def warriors_of(session: Session, account_id: int, limit: int, offset: int = 0) -> list[Career]:
    """An account's warriors, newest first. Show them only to its holder, because they include trials."""
    own = CAREER.where(Warrior.account_id == account_id, Warrior.successor_id.is_(None))
    return careers_in(session, own.order_by(Warrior.id.desc()).offset(offset).limit(limit), Career)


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


def _highest_in_lineage(column: str) -> Label[int]:
    highest = select(func.max(getattr(Kin, column))).where(IS_KIN).scalar_subquery()
    return func.coalesce(highest, getattr(Warrior, column)).label(column)


def careers_in(session: Session, query: Select[*tuple[Any, ...]], model: type[AnyCareer]) -> list[AnyCareer]:
    """Run a query that builds on CAREER, and add the present ranks."""
    rows = session.execute(query).all()
    orders = dict(session.execute(PRESENT_ORDER.where(Hill.key.in_({row.hill for row in rows}))).all())
    return [model(**row._asdict(), rank=rank_in(orders.get(row.hill, b""), row.warrior_id)) for row in rows]
