"""Who is asking for a class's page. Start at visit(), as_staff() and as_student()."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from functools import wraps
from typing import Any

from flask import Blueprint, current_app, flash, redirect, render_template, request, url_for
from werkzeug import Response

import mars
from hill.classrooms import joining
from hill.classrooms.members import find_member
from hill.classrooms.roles import Edit, Staff, editing, find_classroom, not_found, staff_of
from hill.errors import ConflictError, InvalidError, UnconfirmedError
from hill.storage.models import Classroom, Member
from hill.storage.models.base import utc_now
from hill.tournaments.model import TournamentError
from hill.web.context import current_database
from hill.web.forms import posted_agreement
from hill.web.login import current_account

COOKIE_LIFE = timedelta(days=180)  # a term
MAX_FLASHED_CHARACTERS = 1500  # the message must fit in a cookie


@dataclass(frozen=True)
class Visit:
    """Staff, a student, or a teacher who is trying a student's link."""

    classroom: Classroom
    staff: Staff | None
    member: Member | None
    joined_as: Member | None
    """The newcomer, confirmed since or not, if this browser came by the join code."""

    @property
    def sees_results(self) -> bool:
        return self._sees(self.classroom.results_released)

    @property
    def sees_sources(self) -> bool:
        return self._sees(self.classroom.sources_released)

    @property
    def sees_matches(self) -> bool:
        """Replays and the bundle reveal both results and code."""
        return self.sees_results and self.sees_sources

    def _sees(self, is_released: bool) -> bool:
        return bool(self.staff or (is_released and self.member and self.member.is_listed))


def look_at(class_key: str) -> Visit:
    """Who is asking, be it a stranger."""
    with current_database().read() as session:
        classroom = find_classroom(session, class_key)
        staff = staff_of(session, classroom, current_account())
        holder = joining.signed_in(session, classroom, request.cookies.get(_cookie(classroom), ""))
        member = holder and find_member(session, classroom, holder.id)
    return Visit(classroom, staff, member, holder if holder and not holder.is_listed else None)


def visit(class_key: str) -> Visit:
    found = look_at(class_key)
    require(found.staff or found.member)
    return found


def require(allowed: object) -> None:
    if not allowed:
        raise not_found()


def as_staff(class_key: str) -> Staff:
    if staff := visit(class_key).staff:
        return staff
    raise not_found()


def as_teacher(class_key: str) -> Staff:
    staff = as_staff(class_key)
    staff.require_teacher()
    return staff


def as_student(class_key: str) -> tuple[Classroom, Member]:
    found = visit(class_key)
    if found.member is None:
        raise not_found()
    return found.classroom, found.member


@contextmanager
def as_invalid_input() -> Iterator[None]:
    """Turn the errors of hill.tournaments and mars into an InvalidError with a whole sentence."""
    try:
        yield
    except (TournamentError, mars.RulesError) as error:
        text = str(error)
        raise InvalidError(f"{text[0].upper()}{text[1:]}.") from None


@contextmanager
def edit_by(staff: Staff) -> Iterator[Edit]:
    with (
        as_invalid_input(),
        editing(
            current_database(), staff.classroom.id, staff.account.name, utc_now(), posted_agreement()
        ) as edit,
    ):
        revision = edit.classroom.revision
        yield edit
        if edit.classroom.results_released and edit.classroom.revision != revision:
            edit.warn("The results are out. The class is scored again, and students see any change at once.")


@contextmanager
def flashing_refusals(prefix: str = "") -> Iterator[None]:
    try:
        yield
    except UnconfirmedError:
        raise  # it gets a page of its own
    except (InvalidError, ConflictError) as refusal:
        flash(f"{prefix}{refusal}"[:MAX_FLASHED_CHARACTERS], "error")


def allow_upload(blueprint: Blueprint, view: str, most_bytes: int) -> None:
    """Raise a view's size limit before the CSRF check reads the body."""

    @blueprint.url_value_preprocessor
    def make_room(endpoint: str | None, _values: object) -> None:
        if endpoint == f"{blueprint.name}.{view}":
            request.max_content_length = 2 * most_bytes


def uploaded(name: str, most_bytes: int) -> bytes:
    """An uploaded file, of which one byte too many is read, so that its reader can refuse it."""
    if file := request.files.get(name):
        return bytes(file.read(most_bytes + 1))
    raise InvalidError("Choose a file first.")


def action(
    admit: Callable[[str], Staff], then: str
) -> Callable[[Callable[..., str]], Callable[..., Response]]:
    """Turns `(edit, **url_arguments) -> message` into a view that ends on the page `then`."""

    def decorate(change: Callable[..., str]) -> Callable[..., Response]:
        @wraps(change)
        def view(class_key: str, **arguments: Any) -> Response:
            staff = admit(class_key)
            with flashing_refusals():
                with edit_by(staff) as edit:
                    message = change(edit, **arguments)
                flash(message, "success")
            kept = {name: value for name, value in arguments.items() if _takes(then, name)}
            return go_to(then, staff.classroom, **kept)

        return view

    return decorate


def go_to(endpoint: str, classroom: Classroom, **arguments: Any) -> Response:
    return redirect(url_for(endpoint, class_key=classroom.key, **arguments), 303)


def staff_page(name: str, staff: Staff, **values: object) -> str:
    return render_template(f"classrooms/{name}.html", staff=staff, classroom=staff.classroom, **values)


def server_key() -> str:
    return str(current_app.secret_key)


def sign_in_student(classroom: Classroom, member: Member) -> Response:
    with current_database().write() as session:
        joining.sign_out(session, request.cookies.get(_cookie(classroom), ""))
        cookie = joining.sign_in(session, member, utc_now())
    response = go_to("desk.desk", classroom)
    response.set_cookie(
        _cookie(classroom),
        cookie,
        max_age=COOKIE_LIFE,
        secure=current_app.config["SESSION_COOKIE_SECURE"],
        httponly=True,
        samesite="Lax",
    )
    return response


def sign_out_student(classroom: Classroom) -> Response:
    with current_database().write() as session:
        joining.sign_out(session, request.cookies.get(_cookie(classroom), ""))
    response = redirect(url_for("join.index"), 303)
    response.delete_cookie(_cookie(classroom))
    return response


def remembered_keys() -> list[str]:
    """The keys of the classes that this browser has joined."""
    return [name.removeprefix("class-") for name in request.cookies if name.startswith("class-")]


def _cookie(classroom: Classroom) -> str:
    return f"class-{classroom.key}"


def _takes(endpoint: str, argument: str) -> bool:
    return current_app.url_map.is_endpoint_expecting(endpoint, argument)
