"""One player's warriors and records on all hills. Start at account_player() and author_player().

A warrior belongs to its account. Without one it belongs to its `;author` line, which anyone can write.
The two kinds of player never share a warrior, so a line can add nothing to an account's record.
"""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from hill.accounts.accounts import fold_name
from hill.errors import NotFoundError
from hill.reports.base import Documented
from hill.reports.following.listed import IS_LISTED, IS_SHOWN, Listing, listings
from hill.reports.history import IS_LATEST
from hill.reports.names import Named, names_of
from hill.rules.states import State
from hill.rules.words import folded
from hill.storage.models import Account, Hill, Snapshot, Warrior
from hill.storage.snapshots import unpack_ids


class Player(NamedTuple):
    name: str
    is_account: bool
    owns: ColumnElement[bool]
    """The condition that selects its warriors."""


class HillRecord(Documented):
    hill: str
    best_rank: int
    best_warrior: Named
    """The first to reach that rank."""
    is_king: bool
    king_seconds: int
    reign: int
    """The successful challenges that its warriors survived as king."""


def account_player(session: Session, name: str) -> Player:
    """An account that has sent nothing public looks like no account, so pages reveal no names."""
    account = session.scalar(select(Account).where(Account.folded_name == fold_name(name)))
    if account and _newest(session, Warrior.account_id == account.id, 1):
        return Player(account.name, True, Warrior.account_id == account.id)
    raise NotFoundError("No account of that name has sent a warrior.")


def author_player(session: Session, author: str) -> Player:
    owns = Warrior.account_id.is_(None) & (Warrior.author_key == folded(author))
    for newest in _newest(session, owns, 1):
        return Player(session.scalars(select(Warrior.author).where(Warrior.id == newest)).one(), False, owns)
    raise NotFoundError("No warrior that was sent without an account names that author.")


def warriors_by(
    session: Session, player: Player, limit: int, offset: int = 0, *, residents_only: bool = False
) -> list[Listing]:
    """Newest first."""
    wanted = player.owns & (Warrior.state == State.RESIDENT) if residents_only else player.owns
    return listings(session, _newest(session, wanted, limit, offset))


def records_of(session: Session, player: Player, now: datetime) -> list[HillRecord]:
    """A record for each hill that the player has entered, best first."""
    entered = player.owns, Warrior.best_rank.is_not(None), IS_SHOWN
    on_hill = select(Warrior.id).where(*entered, Warrior.hill_id == Hill.id).correlate(Hill)
    best_of_each_hill = on_hill.order_by(Warrior.best_rank, Warrior.id).limit(1).scalar_subquery()
    best_ids = [each for each in session.scalars(select(best_of_each_hill).select_from(Hill)) if each]
    bests = select(Hill.id, Hill.key, Warrior.id, Warrior.best_rank).join_from(Warrior, Hill)
    rows = session.execute(bests.where(Warrior.id.in_(best_ids))).all()
    hill_ids = [row[0] for row in rows]
    sums = select(Warrior.hill_id, func.sum(Warrior.king_seconds), func.sum(Warrior.reign))
    former_kings = sums.where(*entered, Warrior.hill_id.in_(hill_ids), Warrior.best_rank == 1)
    totals = {row[0]: row[1:] for row in session.execute(former_kings.group_by(Warrior.hill_id))}
    names, uncounted = names_of(session, best_ids), _own_reigns(session, player, now, hill_ids)
    records = []
    for hill_id, key, best_id, best_rank in rows:
        assert best_rank
        seconds, reign = totals.get(hill_id, (0, 0))
        records.append(
            HillRecord(
                hill=key,
                best_rank=best_rank,
                best_warrior=Named(**names[best_id]),
                is_king=hill_id in uncounted,
                king_seconds=round(seconds + uncounted.get(hill_id, 0)),
                reign=reign,
            )
        )
    return sorted(records, key=lambda record: (record.best_rank, -record.king_seconds, record.hill))


def reigning_kings(session: Session, now: datetime, hill_ids: list[int]) -> dict[int, float]:
    """These hills' kings, each with the seconds since the last snapshot, which no stored figure has yet."""
    latest = select(Snapshot.warrior_ids, Snapshot.created_at).join_from(Hill, Snapshot, IS_LATEST)
    return {
        int(unpack_ids(order)[0]): max((now - since).total_seconds(), 0)
        for order, since in session.execute(latest.where(Hill.id.in_(hill_ids)))
        if order
    }


def _own_reigns(session: Session, player: Player, now: datetime, hill_ids: list[int]) -> dict[int, float]:
    """The uncounted seconds on each hill where the player is king now."""
    reigning = reigning_kings(session, now, hill_ids)
    kings = select(Warrior.hill_id, Warrior.id, player.owns & IS_SHOWN).where(Warrior.id.in_(reigning))
    return {hill_id: reigning[king] for hill_id, king, is_own in session.execute(kings) if is_own}


def _newest(session: Session, wanted: ColumnElement[bool], limit: int, offset: int = 0) -> list[int]:
    newest = select(Warrior.id).where(wanted, IS_LISTED).order_by(Warrior.id.desc())
    return list(session.scalars(newest.offset(offset).limit(limit)))
