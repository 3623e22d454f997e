"""The staff's overview, the projector and the list of copies, and the actions that end a tournament."""

from flask import Blueprint, request

from hill.classrooms import classrooms, deadlines, joining
from hill.classrooms.entries import entrants_of
from hill.classrooms.loose_ends import loose_ends_of
from hill.classrooms.results import final_failure, final_outcome, final_progress, ladder_of, suspected_copies
from hill.classrooms.roles import Edit, Staff
from hill.web.api.limits import gate
from hill.web.classrooms.addresses import class_url, is_local_only
from hill.web.classrooms.request_context import action, as_staff, as_teacher, staff_page
from hill.web.context import current_database

# The offline report's macros draw brackets and pairs of code here too.
blueprint = Blueprint(
    "overview",
    __name__,
    url_prefix="/classes/<class_key>",
    template_folder="../../tournaments/files/templates",
)

MOST_PAIRS_SHOWN = 200


@blueprint.get("/overview")
def overview(class_key: str) -> str:
    return _page("overview", as_staff(class_key))


@blueprint.get("/projector")
def projector(class_key: str) -> str:
    return _page("projector", as_staff(class_key))


@blueprint.get("/copies")
def copies(class_key: str) -> str:
    staff = as_staff(class_key)
    with gate("exports").turn(), current_database().read() as session:
        entrants = entrants_of(session, staff.classroom)
        suspects = suspected_copies(session, staff.classroom, entrants)
    by_label = {entrant.label: entrant for entrant in entrants}
    return staff_page("copies", staff, suspects=suspects, most_shown=MOST_PAIRS_SHOWN, entrants=by_label)


@blueprint.post("/code")
@action(as_teacher, then="overview.overview")
def set_code(edit: Edit) -> str:
    joining.set_code(edit, "off" not in request.form)
    return "The join code is off." if "off" in request.form else "There is a new join code."


@blueprint.post("/end")
@action(as_teacher, then="overview.overview")
def end_now(edit: Edit) -> str:
    deadlines.end_now(edit)
    return "The deadline is now. Extensions still hold."


@blueprint.post("/rescore")
@action(as_teacher, then="overview.overview")
def rescore(edit: Edit) -> str:
    classrooms.rescore(edit)
    return "The final is being fought again, with the same seed."


@blueprint.post("/release/<any(results, sources):what>")
@action(as_teacher, then="overview.overview")
def release(edit: Edit, what: str) -> str:
    released = "withdraw" not in request.form
    classrooms.release(edit, what, released)
    return f"The {what} are {'released' if released else 'withdrawn'}."


def _page(name: str, staff: Staff) -> str:
    classroom = staff.classroom
    with current_database().read() as session:
        everyone = entrants_of(session, classroom, with_newcomers=True)
        entrants = [each for each in everyone if each.members[0].is_listed]
        shows_ladder = classroom.has_ladder and not classroom.closed_at
        values = {
            "entrants": entrants,
            "entries": sum(bool(each.counted) and not each.is_disqualified for each in everyone),
            "loose_ends": loose_ends_of(session, classroom, everyone),
            "members": [member for entrant in entrants for member in entrant.members],
            "outcome": final_outcome(session, classroom),
            "failure": final_failure(session, classroom),
            "progress": final_progress(session, classroom),
            "ladder": ladder_of(session, classroom, everyone) if shows_ladder else [],
            "join_url": class_url("join.join"),
            "is_local_only": is_local_only(),
            "settings": current_database().settings,
        }
    return staff_page(name, staff, **values)
