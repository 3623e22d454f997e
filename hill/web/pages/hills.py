"""The home page, and the pages that follow one hill."""

import re
from random import Random
from typing import Literal

from flask import Blueprint, Response, render_template, request, url_for

from hill.errors import NotFoundError
from hill.koth.hills import find_hill, list_hills
from hill.koth.starters.first_warrior import first_warrior, hill_for_newcomers
from hill.reports.challenges import recent_challenges
from hill.reports.following.styles import shown_styles
from hill.reports.history import hall_of_fame, kings, with_lineages
from hill.reports.matches import score_matrix
from hill.reports.standings import standings_of
from hill.web.context import absolute_url, current_database
from hill.web.login import remembered_ids
from hill.web.pages.paging import PAGE_ROWS, requested_page

blueprint = Blueprint("hills", __name__)

NEWS_ITEMS = 5
FEED_ENTRIES = 30
NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")  # even escaped, one would break the feed


@blueprint.get("/")
def home() -> str:
    with current_database().read() as session:
        every_hill, leaders = list_hills(session, archived_too=True), kings(session)
    hills = [hill for hill in every_hill if not hill.is_archived]
    first_hill = hill_for_newcomers(hills)
    source = first_warrior(first_hill, Random()) if first_hill else None
    return render_template(
        "hills/home.html",
        hills=hills,
        archived=[hill for hill in every_hill if hill.is_archived],
        kings=leaders,
        first_hill=first_hill,
        source=source,
    )


@blueprint.get("/hills/<key>")
def standings(key: str) -> str:
    after = request.args.get("after", type=int)
    with current_database().read() as session:
        hill = find_hill(session, key)
        past = None if after is None else standings_of(session, hill, after=after, limit=0)
        page = requested_page(past.population if past else hill.population)
        table = standings_of(session, hill, after=after, **page.rows)
        before = None if after is None else after + 1
        news = recent_challenges(session, hill, NEWS_ITEMS, before, changes_only=True)
        own = with_lineages(session, remembered_ids())
        styles = shown_styles(session, [row.warrior_id for row in table.standings])
    return render_template(
        "hills/standings.html",
        hill=hill,
        table=table,
        page=page,
        after=after,
        news=news,
        own=own,
        styles=styles,
    )


@blueprint.get("/hills/<key>/matrix")
def matrix(key: str) -> str:
    """A large hill shows a square of the matrix at a time."""
    with current_database().read() as session:
        hill = find_hill(session, key)
        if not hill.terms.kind.has_duels:
            raise NotFoundError("A melee hill has no pairs: all its warriors fight in one core.")
        down, across = requested_page(hill.population), requested_page(hill.population, "against")
        rows = standings_of(session, hill, **down.rows).standings
        columns = standings_of(session, hill, **across.rows).standings
        row_ids, column_ids = ([each.warrior_id for each in side] for side in (rows, columns))
        cells = score_matrix(session, hill.terms, row_ids, column_ids)
        answers = score_matrix(session, hill.terms, column_ids, row_ids)
    # Building thousands of URLs one by one would cost more than all the rest.
    match_prefix = url_for("matches.match", match_id=0).removesuffix("0")
    return render_template(
        "hills/matrix.html",
        hill=hill,
        down=down,
        across=across,
        rows=rows,
        columns=columns,
        urls=[url_for("warriors.profile", warrior_id=each) for each in row_ids],
        scores=[[cell and cell[1] for cell in row] for row in cells],
        answers=[[cell and cell[1] for cell in row] for row in answers],
        cell_urls=[[cell and f"{match_prefix}{cell[0]}" for cell in row] for row in cells],
    )


@blueprint.get("/hills/<key>/history")
def history(key: str) -> str:
    with current_database().read() as session:
        hill = find_hill(session, key)
        steps = recent_challenges(session, hill, PAGE_ROWS + 1, request.args.get("before", type=int))
    return render_template("hills/history.html", hill=hill, steps=steps[:PAGE_ROWS], more=steps[PAGE_ROWS:])


@blueprint.get("/hills/<key>/hall-of-fame")
def fame(key: str) -> str:
    measures: tuple[Literal["age", "reign"], ...] = ("age", "reign")
    page = requested_page()
    with current_database().read() as session:
        hill = find_hill(session, key)
        lists = {by: hall_of_fame(session, hill, by, **page.rows) for by in measures}
    return render_template("hills/fame.html", hill=hill, lists=lists, page=page.holding(len(lists["age"])))


@blueprint.get("/hills/<key>/feed.atom")
def feed(key: str) -> Response:
    with current_database().read() as session:
        hill = find_hill(session, key)
        steps = recent_challenges(session, hill, FEED_ENTRIES, changes_only=True)
    document = render_template("hills/feed.xml", hill=hill, steps=steps, absolute=absolute_url)
    return Response(NOT_XML.sub("", document), mimetype="application/atom+xml")
