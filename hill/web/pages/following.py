"""Search, players' pages, and a hill's players and styles."""

from flask import Blueprint, render_template, request
from sqlalchemy.orm import Session

from hill.koth.hills import find_hill
from hill.reports.following.league import league_of, ranks_over_time
from hill.reports.following.players import Player, account_player, author_player, records_of, warriors_by
from hill.reports.following.search import MAX_QUERY_CHARACTERS, search
from hill.reports.following.styles import style_mixes
from hill.storage.models.base import utc_now
from hill.web.context import current_database
from hill.web.pages.paging import PAGE_ROWS, Page, requested_page

blueprint = Blueprint("following", __name__)

CHARTED_PLAYERS = 6


@blueprint.get("/search")
def find() -> str:
    query, page = request.args.get("q", "").strip(), requested_page()
    with current_database().read() as session:
        found = search(session, query, PAGE_ROWS + 1, page.rows["offset"])
    return render_template(
        "warriors/search.html",
        query=query,
        longest=MAX_QUERY_CHARACTERS,
        found=found[:PAGE_ROWS],
        page=_with_next(page, len(found)),
    )


@blueprint.get("/players/<name>")
def account(name: str) -> str:
    with current_database().read() as session:
        return _player_page(session, account_player(session, name))


@blueprint.get("/authors")
def author() -> str:
    """The name is in the query, because an author may be `..` or hold a slash."""
    with current_database().read() as session:
        return _player_page(session, author_player(session, request.args.get("name", "")))


@blueprint.get("/hills/<key>/players")
def league(key: str) -> str:
    with current_database().read() as session:
        hill = find_hill(session, key)
        everyone = league_of(session, hill, utc_now())
        page = requested_page(len(everyone))
        rows = everyone[page.rows["offset"] :][:PAGE_ROWS]
        numbers, ranks = ranks_over_time(session, hill, [row.account for row in rows[:CHARTED_PLAYERS]])
    return render_template(
        "hills/players.html", hill=hill, rows=rows, page=page, numbers=numbers, ranks=ranks
    )


@blueprint.get("/hills/<key>/styles")
def styles(key: str) -> str:
    with current_database().read() as session:
        hill = find_hill(session, key)
        mixes = style_mixes(session, hill)
    return render_template("hills/styles.html", hill=hill, mixes=mixes)


def _player_page(session: Session, player: Player) -> str:
    page, residents_only = requested_page(), request.args.get("residents") == "true"
    found = warriors_by(session, player, PAGE_ROWS + 1, page.rows["offset"], residents_only=residents_only)
    return render_template(
        "warriors/player.html",
        player=player,
        records=records_of(session, player, utc_now()),
        warriors=found[:PAGE_ROWS],
        residents_only=residents_only,
        page=_with_next(page, len(found)),
    )


def _with_next(page: Page, rows_fetched: int) -> Page:
    return Page(page.number, page.number + (rows_fetched > PAGE_ROWS))
