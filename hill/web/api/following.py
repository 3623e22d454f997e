"""The API for search, players, and a hill's players and styles."""

from typing import Any

from apiflask import APIBlueprint
from sqlalchemy.orm import Session

from hill.koth.hills import find_hill
from hill.reports.following.league import LeagueRow, league_of
from hill.reports.following.listed import Listing
from hill.reports.following.players import (
    HillRecord,
    Player,
    account_player,
    author_player,
    records_of,
    warriors_by,
)
from hill.reports.following.search import search
from hill.reports.following.styles import StyleMix, style_mixes
from hill.storage.models.base import utc_now
from hill.web.api.paging import Paged, Paging
from hill.web.context import current_database

blueprint = APIBlueprint("following_api", __name__, url_prefix="/api", tag="Following")


class SearchQuery(Paging):
    q: str
    """Words that must all be in the name, the author or the strategy."""


class PlayerQuery(Paging):
    residents: bool = False
    """List only the warriors that are on a hill now."""


class AuthorQuery(PlayerQuery):
    name: str


class Found(Paged):
    items: list[Listing]


class PlayerPage(Paged):
    name: str
    is_account: bool
    """If not, the name is only an `;author` line, which anyone can write."""
    records: list[HillRecord]
    warriors: list[Listing]


class League(Paged):
    items: list[LeagueRow]


class StyleMixes(Paged):
    items: list[StyleMix]


@blueprint.get("/search")
@blueprint.input(SearchQuery, location="query", arg_name="query")
@blueprint.output(Found)
def find(query: SearchQuery) -> dict[str, Any]:
    """Find warriors on all hills, whatever the case and the accents."""
    with current_database().read() as session:
        return query.page(search(session, query.q, query.fetch_limit, query.offset))


@blueprint.get("/players/<name>")
@blueprint.input(PlayerQuery, location="query", arg_name="query")
@blueprint.output(PlayerPage)
def account(name: str, query: PlayerQuery) -> dict[str, Any]:
    """An account's record on each hill, and its warriors, newest first."""
    with current_database().read() as session:
        return _player_page(session, account_player(session, name), query)


@blueprint.get("/authors")
@blueprint.input(AuthorQuery, location="query", arg_name="query")
@blueprint.output(PlayerPage)
def author(query: AuthorQuery) -> dict[str, Any]:
    """The same for the warriors that name an author and were sent without an account."""
    with current_database().read() as session:
        return _player_page(session, author_player(session, query.name), query)


@blueprint.get("/hills/<key>/players")
@blueprint.input(Paging, location="query", arg_name="paging")
@blueprint.output(League)
def league(key: str, paging: Paging) -> dict[str, Any]:
    """Every account that has entered the hill, followed through its replacements."""
    with current_database().read() as session:
        return paging.page(league_of(session, find_hill(session, key), utc_now())[paging.offset :])


@blueprint.get("/hills/<key>/styles")
@blueprint.input(Paging, location="query", arg_name="paging")
@blueprint.output(StyleMixes)
def styles(key: str, paging: Paging) -> dict[str, Any]:
    """The published warriors' mix of styles over time. A long history is sampled. The last is the present."""
    with current_database().read() as session:
        return paging.page(style_mixes(session, find_hill(session, key))[paging.offset :])


def _player_page(session: Session, player: Player, query: PlayerQuery) -> dict[str, Any]:
    warriors = warriors_by(session, player, query.fetch_limit, query.offset, residents_only=query.residents)
    records = records_of(session, player, utc_now())
    about = {"name": player.name, "is_account": player.is_account, "records": records}
    return about | query.page(warriors, "warriors")
