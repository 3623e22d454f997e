"""A hill's table of players, which follows each account through its replacements. Start at league_of()."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from hill.reports.base import Documented
from hill.reports.following.listed import IS_SHOWN
from hill.reports.following.players import reigning_kings
from hill.reports.following.timeline import sampled_orders
from hill.reports.names import id_among
from hill.reports.standings import Standing, standings_of
from hill.storage.models import Account, Hill, Warrior


class LeagueRow(Documented):
    place: int | None
    """Among the accounts, by their highest warriors. None for one with no warrior on the hill now."""
    account: str
    highest: Standing | None
    residents: int
    entries: int
    """How many of its warriors have ever entered."""
    best_rank: int | None
    king_seconds: int
    reign: int


def league_of(session: Session, hill: Hill, now: datetime) -> list[LeagueRow]:
    """Every account that has entered the hill: those on it by rank, then the others by their best rank."""
    standings = standings_of(session, hill).standings
    residents = Counter(row.account for row in standings)
    highest = {row.account: row for row in reversed(standings)}
    uncounted = reigning_kings(session, now, [hill.id])
    careers = session.execute(
        select(
            Account.name,
            func.count(func.coalesce(Warrior.lineage_id, Warrior.id).distinct()),
            func.min(Warrior.best_rank),
            func.sum(Warrior.king_seconds),
            func.sum(Warrior.reign),
        )
        .join_from(Warrior, Account)
        .where(Warrior.hill_id == hill.id, Warrior.first_serial.is_not(None))
        .where(IS_SHOWN | Warrior.last_serial.is_(None))  # an erased resident still holds its place
        .group_by(Account.name)
    )
    rows = []
    for account, entries, best_rank, seconds, reign in careers:
        top = highest.get(account)
        rows.append(
            LeagueRow(
                place=None,
                account=account,
                highest=top,
                residents=residents[account],
                entries=entries,
                best_rank=min(best_rank or top.rank, top.rank) if top else best_rank,
                king_seconds=round(seconds + (uncounted.get(top.warrior_id, 0) if top else 0)),
                reign=reign,
            )
        )
    rows.sort(key=_order)
    for place, row in enumerate(rows, start=1):
        row.place = place if row.highest else None
    return rows


def ranks_over_time(
    session: Session, hill: Hill, accounts: Sequence[str]
) -> tuple[list[int], dict[str, list[int | None]]]:
    """Some challenges' numbers, and the rank of each account's highest warrior after them."""
    orders = sampled_orders(session, hill)
    everyone = {each for order in orders for each in order.warrior_ids}
    theirs = select(Warrior.id, Account.name).join(Account).where(Account.name.in_(accounts))
    owners = dict(session.execute(theirs.where(id_among(everyone))).all())
    ranks: dict[str, list[int | None]] = {account: [] for account in accounts}
    for order in orders:
        highest = {owners.get(each): rank for rank, each in reversed(list(enumerate(order.warrior_ids, 1)))}
        for account, line in ranks.items():
            line.append(highest.get(account))
    return [order.number for order in orders], ranks


def _order(row: LeagueRow) -> tuple[float, float, str]:
    return row.highest.rank if row.highest else float("inf"), row.best_rank or float("inf"), row.account
