"""The API for reading hills: standings, exports, the matrix, the hall of fame and history."""

from contextlib import ExitStack
from itertools import chain
from typing import Any, Literal

from apiflask import APIBlueprint
from flask import Response, jsonify
from pydantic import Field

from hill.errors import ConflictError
from hill.koth.hills import find_hill, list_hills
from hill.reports.challenges import Summary, recent_challenges
from hill.reports.exports import duels_csv
from hill.reports.history import Career, hall_of_fame
from hill.reports.matches import score_matrix
from hill.reports.sources import sources_zip
from hill.reports.standings import HillSummary, Standing, Standings, standings_of, summary_of
from hill.reports.tables import classic_table, standings_csv
from hill.web.api.docs import answers_with, takes_one_of
from hill.web.api.limits import gate
from hill.web.api.paging import DEFAULT_ROWS, MAX_OFFSET, Asked, Paged, Paging
from hill.web.context import current_database

blueprint = APIBlueprint("hills_api", __name__, url_prefix="/api/hills", tag="Hills")

BYTE_ORDER_MARK = "\ufeff"


class Hills(Paged):
    items: list[HillSummary]
    default_hill: str
    """Where a warrior goes that names no hill."""


class When(Asked):
    after: int | None = None
    """The number of a past challenge. Without it, now."""


class ExportQuery(When):
    bom: bool = False
    """Start a CSV with a byte order mark, which Excel needs to read accents."""


class StandingsQuery(When, Paging):
    pass


class StandingsPage(Standings, Paged):
    pass


class MatrixQuery(When, Paging):
    limit: int = Field(default=DEFAULT_ROWS, ge=1, le=DEFAULT_ROWS)
    column_offset: int = Field(default=0, ge=0, le=MAX_OFFSET)


class Matrix(Paged):
    rows: list[Standing]
    columns: list[Standing]
    scores: list[list[float | None]]
    """What each row scores against each column, from 0 to 300. Null where they have had no duel."""
    match_ids: list[list[int | None]]
    next_column_offset: int | None


class FameQuery(Paging):
    by: Literal["age", "reign"] = "age"


class Careers(Paged):
    items: list[Career]


class HistoryQuery(Paging):
    before: int | None = None
    """A challenge's number. It keeps the pages steady while new challenges arrive."""


class History(Paged):
    items: list[Summary]


@blueprint.get("")
@blueprint.input(Paging, location="query", arg_name="paging")
@blueprint.output(Hills)
def index(paging: Paging) -> dict[str, Any]:
    """The hills."""
    database = current_database()
    with database.read() as session:
        hills = list_hills(session)[paging.offset :][: paging.fetch_limit]
    page = paging.page([summary_of(hill) for hill in hills])
    return page | {"default_hill": database.settings.default_hill}


@blueprint.get("/<key>")
@blueprint.input(StandingsQuery, location="query", arg_name="query")
@blueprint.output(StandingsPage)
def standings(key: str, query: StandingsQuery) -> dict[str, Any]:
    """A hill's terms and standings, now or after a past challenge."""
    table = _standings(key, after=query.after, offset=query.offset, limit=query.fetch_limit)
    return dict(table) | query.page(table.standings, "standings")


@blueprint.get("/<key>/standings.<any(txt, csv, json):kind>")
@blueprint.input(ExportQuery, location="query", arg_name="query")
@blueprint.doc(
    responses=answers_with("Every row.", "text/plain", "text/csv", "application/json"),
    extensions=takes_one_of("kind", "txt", "csv", "json"),
)
def export(key: str, kind: str, query: ExportQuery) -> Response:
    """The whole table as a file: `txt` is the classic table, and the others are `csv` and `json`."""
    table = _standings(key, after=query.after)
    if kind == "txt":
        return Response(classic_table(table), mimetype="text/plain")
    if kind == "csv":
        response = Response(BYTE_ORDER_MARK * query.bom + standings_csv(table), mimetype="text/csv")
    else:
        response = jsonify(table.model_dump(mode="json"))
    return _as_download(response, f"{table.key}-standings-{table.number}.{kind}")


@blueprint.get("/<key>/matches.csv")
@blueprint.input(ExportQuery, location="query", arg_name="query")
@blueprint.doc(responses=answers_with("Wins, ties and losses are the first warrior's.", "text/csv"))
def export_matches(key: str, query: ExportQuery) -> Response:
    """Every duel behind the standings, with the pMARS options that reproduce it."""
    table = _standings(key, after=query.after)
    if not table.terms.kind.has_duels:
        raise ConflictError("A melee hill has no duels. The `melee_id` of its standings names its one match.")
    pieces = chain([BYTE_ORDER_MARK] * query.bom, duels_csv(current_database(), table))
    response = Response(pieces, mimetype="text/csv")
    streaming = ExitStack()  # the work goes on after this view has returned
    streaming.enter_context(gate("exports").turn())
    response.call_on_close(streaming.close)
    return _as_download(response, f"{table.key}-matches-{table.number}.csv")


@blueprint.get("/<key>/sources.zip")
@blueprint.doc(responses=answers_with("A .red file for each, and manifest.csv.", "application/zip"))
def export_sources(key: str) -> Response:
    """The residents' published sources, with a manifest that `corehill hill import` reads."""
    with gate("exports").turn(), current_database().read() as session:
        hill = find_hill(session, key)
        packed = sources_zip(session, hill)
    return _as_download(Response(packed, mimetype="application/zip"), f"{hill.key}-sources.zip")


@blueprint.get("/<key>/matrix")
@blueprint.input(MatrixQuery, location="query", arg_name="query")
@blueprint.output(Matrix)
def matrix(key: str, query: MatrixQuery) -> Matrix:
    """Who beats whom, in squares of `limit` rows and columns."""
    across = Paging(offset=query.column_offset, limit=query.limit)
    with current_database().read() as session:
        hill = find_hill(session, key)
        down, along = (
            standings_of(session, hill, after=query.after, offset=side.offset, limit=side.fetch_limit)
            for side in (query, across)
        )
        rows, columns = down.standings, along.standings
        row_ids, column_ids = ([each.warrior_id for each in side[: query.limit]] for side in (rows, columns))
        cells = score_matrix(session, down.terms, row_ids, column_ids)
    return Matrix(
        **query.page(rows, "rows"),
        columns=columns[: query.limit],
        next_column_offset=across.next_offset(len(columns)),
        match_ids=[[cell[0] if cell else None for cell in row] for row in cells],
        scores=[[cell[1] if cell else None for cell in row] for row in cells],
    )


@blueprint.get("/<key>/hall-of-fame")
@blueprint.input(FameQuery, location="query", arg_name="query")
@blueprint.output(Careers)
def fame(key: str, query: FameQuery) -> dict[str, Any]:
    """The warriors that lasted or reigned longest."""
    with current_database().read() as session:
        return query.page(
            hall_of_fame(session, find_hill(session, key), query.by, query.fetch_limit, query.offset)
        )


@blueprint.get("/<key>/challenges")
@blueprint.input(HistoryQuery, location="query", arg_name="query")
@blueprint.output(History)
def history(key: str, query: HistoryQuery) -> dict[str, Any]:
    """The hill's challenges, kills and changes of terms, newest first."""
    with current_database().read() as session:
        hill = find_hill(session, key)
        return query.page(recent_challenges(session, hill, query.fetch_limit, query.before, query.offset))


def _standings(key: str, **rows: Any) -> Standings:
    with current_database().read() as session:
        return standings_of(session, find_hill(session, key), **rows)


def _as_download(response: Response, name: str) -> Response:
    response.headers.set("Content-Disposition", "attachment", filename=name)
    return response
