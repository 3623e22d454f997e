"""The ladder, results, sources, audit trail and downloads. Students see what has been released."""

from collections.abc import Callable, Iterator

from flask import Blueprint, render_template, request
from sqlalchemy.orm import Session
from werkzeug import Response

from hill.classrooms import final_files, final_matches, results
from hill.classrooms.code import to_warrior
from hill.classrooms.entries import entrants_of, labelled
from hill.classrooms.members import members_of, newcomers_of
from hill.classrooms.roles import audit_trail, find_classroom
from hill.classrooms.scoring import LADDER_ROUNDS
from hill.rules.directives import shown_part
from hill.spreadsheet import csv_bytes
from hill.web.api.limits import gate
from hill.web.classrooms.downloads import download
from hill.web.classrooms.request_context import Visit, as_staff, require, visit
from hill.web.context import current_database

blueprint = Blueprint("class_results", __name__, url_prefix="/classes/<class_key>")


@blueprint.get("/ladder")
def ladder(class_key: str) -> str:
    found = visit(class_key)
    require(found.classroom.has_ladder and not found.classroom.closed_at)
    with current_database().read() as session:
        everyone = entrants_of(session, found.classroom, with_newcomers=True)
        rows = results.ladder_of(session, found.classroom, everyone)
        return _render("ladder", session, found, rows=rows, rounds=LADDER_ROUNDS)


@blueprint.get("/results")
def ranking(class_key: str) -> str:
    found = visit(class_key)
    require(found.sees_results)
    with current_database().read() as session:
        outcome = results.final_outcome(session, found.classroom)
        failure = results.final_failure(session, found.classroom)
        return _render(
            "results", session, found, outcome=outcome, failure=failure, sees_matches=found.sees_matches
        )


@blueprint.get("/sources")
def sources(class_key: str) -> str:
    """Everyone's warriors. Under pseudonyms only assembled code, as comments may name the student."""
    found = visit(class_key)
    require(found.sees_sources)
    classroom, texts = found.classroom, []
    with current_database().read() as session:
        for entrant in entrants_of(session, classroom):
            for name, hand_in in () if entrant.is_disqualified else entrant.counted.items():
                if classroom.uses_pseudonyms:
                    text = to_warrior(hand_in.code[name], entrant.label).listing()
                else:
                    text = shown_part(hand_in.source)
                texts.append((entrant.label, name, text))
        return _render("sources", session, found, texts=sorted(texts))


@blueprint.get("/record")
def record(class_key: str) -> str:
    found = visit(class_key)
    with current_database().read() as session:
        events = audit_trail(session, found.classroom, for_class=not found.staff)
    return render_template("classrooms/record.html", **vars(found), events=events)


@blueprint.get("/record.csv")
def record_file(class_key: str) -> Response:
    classroom = as_staff(class_key).classroom
    with current_database().read() as session:
        events = reversed(audit_trail(session, classroom, for_class=False))
    rows = [(each.happened_at.isoformat(timespec="seconds"), each.actor, each.text) for each in events]
    return download(classroom, "record.csv", csv_bytes(["time", "who", "what"], rows))


@blueprint.get("/match")
def match(class_key: str) -> str:
    found = visit(class_key)
    require(found.sees_matches)
    with gate("replays").turn():
        final_match, shared = asked_match(found)
    return render_template("classrooms/match.html", **vars(found), final_match=final_match, shared=shared)


@blueprint.get('/files/<any("grades.csv", "ranking.csv", "matches.csv", "report.html", "bundle.json"):file>')
def final_file(class_key: str, file: str) -> Response:
    found = visit(class_key)
    require(found.staff or (file == "bundle.json" and found.sees_matches))
    database = current_database()
    with gate("exports").turn(), database.read() as session:
        classroom = find_classroom(session, class_key)  # as of this transaction, like all else that is read
        final = results.load_final(session, classroom)
        writers: dict[str, Callable[[], bytes | Iterator[bytes]]] = {
            "grades.csv": lambda: final_files.grades_csv(session, classroom, final),
            "ranking.csv": lambda: final_files.ranking_csv(session, classroom, final),
            "matches.csv": lambda: final_files.matches_csv(database, final),
            "report.html": lambda: final_files.report_html(database, classroom.title, final),
            "bundle.json": lambda: final_files.bundle_json(database, final),
        }
        return download(classroom, file, writers[file]())


def asked_match(found: Visit) -> tuple[final_matches.FinalMatch | None, list[str]]:
    """The match that the query string names by `stage`, `rules` and one `entrant` or two.

    Also the rule sets that those entrants share. There is no match if they share none.
    """
    labels = list(dict.fromkeys(request.args.getlist("entrant")))
    with current_database().read() as session:
        final = results.load_final(session, found.classroom)
        if not (shared := final_matches.shared_rule_sets(final, labels)):
            return None, []
        key = f"{request.args.get('stage')}/{request.args.get('rules', shared[0])}"
        return final_matches.find_match(session, final, key, labels), shared


def _render(page: str, session: Session, found: Visit, **values: object) -> str:
    """Render a page of results. Only staff see which students each label stands for."""
    classroom = found.classroom
    entrants = labelled(classroom, members_of(session, classroom) + newcomers_of(session, classroom))
    member_id = found.member and found.member.id
    own = next((each.label for each in entrants if member_id in [mate.id for mate in each.members]), None)
    behind = {each.label: each for each in entrants} if found.staff else {}
    return render_template(f"classrooms/{page}.html", **vars(found), own=own, behind=behind, **values)
