"""The page on which staff say whose work is whose: newcomers, entries in doubt and unplaced files."""

from flask import Blueprint, request

from hill.classrooms import course_files, members, vouching
from hill.classrooms.loose_ends import loose_ends_of
from hill.classrooms.roles import Edit
from hill.errors import InvalidError
from hill.web.classrooms.request_context import action, as_staff, staff_page
from hill.web.context import current_database

blueprint = Blueprint("confirming", __name__, url_prefix="/classes/<class_key>")


@blueprint.get("/to-confirm")
def to_confirm(class_key: str) -> str:
    staff = as_staff(class_key)
    with current_database().read() as session:
        waiting = vouching.waiting_newcomers(session, staff.classroom)
        loose_ends = loose_ends_of(session, staff.classroom)
        files, listed = course_files.unplaced_files(session, staff.classroom), loose_ends.entrants
    return staff_page(
        "to_confirm", staff, waiting=waiting, in_doubt=loose_ends.in_doubt, files=files, entrants=listed
    )


@blueprint.post("/newcomers")
@action(as_staff, then="confirming.to_confirm")
def settle_newcomers(edit: Edit) -> str:
    """Confirm or remove the ticked newcomers. Each is confirmed under the ID that the page showed."""
    ticked = vouching.find_newcomers(edit.session, edit.classroom, request.form.getlist("newcomer", int))
    if not ticked:
        raise InvalidError("Tick someone first.")
    if "remove" in request.form:
        for newcomer in ticked:
            members.remove(edit, newcomer)
        return f"Removed {members.describe_some(ticked)}."
    confirmed = vouching.confirm_all(edit, ticked, [request.form.get(f"id-{each.id}", "") for each in ticked])
    return f"Confirmed {members.describe_some(confirmed)}."
