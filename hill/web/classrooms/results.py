"""The ladder, results, sources, audit trail and downloads. Students see what has been released."""

from flask import Blueprint, render_template, request
from sqlalchemy.orm import Session
from werkzeug import Response

from hill.classrooms import results
from hill.classrooms.code import to_warrior
from hill.classrooms.entries import entrants_of, labelled
from hill.classrooms.jobs import LADDER
from hill.classrooms.members import members_of
from hill.classrooms.roles import audit_trail
from hill.classrooms.scoring import LADDER_ROUNDS, outcome_of, scoring_of
from hill.rules.directives import shown_part
from hill.spreadsheet import csv_bytes
from hill.tournaments.files import bundle, report, sheets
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
        scoring = scoring_of(session, found.classroom, LADDER)
        return _render("ladder", session, found, outcome=outcome_of(scoring), rounds=LADDER_ROUNDS)


@blueprint.get("/results")
def ranking(class_key: str) -> str:
    found = visit(class_key)
    require(found.sees_results)
    with current_database().read() as session:
        outcome = results.final_outcome(session, found.classroom)
        return _render("results", session, found, outcome=outcome, sees_matches=found.sees_matches)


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
        final_match = asked_match(found)
    return render_template("classrooms/match.html", **vars(found), final_match=final_match)


@blueprint.get('/files/<any("grades.csv", "ranking.csv", "matches.csv", "report.html", "bundle.json"):file>')
def final_file(class_key: str, file: str) -> Response:
    found = visit(class_key)
    require(found.staff or (file == "bundle.json" and found.sees_matches))
    with gate("exports").turn(), current_database().read() as session:
        final = results.load_final(session, found.classroom)
        whole = final.tournament, final.results, final.outcome
        writers = {
            "grades.csv": lambda: results.grades_csv(session, found.classroom, final),
            "ranking.csv": lambda: sheets.ranking_csv(final.outcome),
            "matches.csv": lambda: sheets.matches_csv(final.tournament, final.results),
            "report.html": lambda: report.render(found.classroom.title, *whole, None),
            "bundle.json": lambda: bundle.export(*whole),
        }
        return download(found.classroom, file, writers[file]())


def asked_match(found: Visit) -> results.FinalMatch:
    """The match that the query string names by `stage`, `rules` and one `entrant` or two."""
    rules = request.args.get("rules", found.classroom.setup.rule_sets[0].name)
    key = f"{request.args.get('stage')}/{rules}"
    with current_database().read() as session:
        final = results.load_final(session, found.classroom)
    return results.find_match(final, key, list(dict.fromkeys(request.args.getlist("entrant"))))


def _render(page: str, session: Session, found: Visit, **values: object) -> str:
    """Render a page of results. Only staff see which students each label stands for."""
    entrants = labelled(found.classroom, members_of(session, found.classroom))
    member_id = found.member and found.member.id
    own = next((each.label for each in entrants if member_id in [mate.id for mate in each.members]), None)
    behind = {each.label: each for each in entrants} if found.staff else {}
    return render_template(f"classrooms/{page}.html", **vars(found), own=own, behind=behind, **values)
