"""How a browser gets in: by a personal link, or by the join code. Start at sign_in() and join()."""

import hashlib
import hmac
import re
import secrets
from datetime import datetime

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from hill.accounts.passwords import new_secret
from hill.accounts.quotas import Quota, check_unspent, spend
from hill.classrooms.limits import allowance, one_line
from hill.classrooms.members import describe, find_member, free_pseudonyms, newcomers_of, with_id
from hill.classrooms.roles import SERVER, Edit, editing
from hill.errors import ConflictError, InvalidError, NotFoundError
from hill.storage.database import Database
from hill.storage.models import Classroom, Member, SignIn

CODE_ALPHABET = "ABCDEFGHJKMNPQRSTWXYZ23456789"  # without look-alikes such as 0 and O
CODE_LENGTH = 8
WRONG_CODES = Quota("wrong join codes", 1000)  # from one address, which a whole class may share
MAX_SIGN_INS = 20  # for each link. One more signs the oldest browser out
TOKEN = re.compile(r"([0-9]{1,18})-[0-9a-f]{32}")


def new_code() -> str:
    return "".join(secrets.choice(CODE_ALPHABET) for _ in range(CODE_LENGTH))


def token_of(member: Member, server_key: str) -> str:
    """The secret in a personal link. It is computed, so staff can print it again."""
    signature = hmac.new(server_key.encode(), f"class link:{member.link_salt}".encode(), "sha256")
    return f"{member.id}-{signature.hexdigest()[:32]}"


def member_for(session: Session, classroom: Classroom, token: str, server_key: str) -> Member | None:
    parts = TOKEN.fullmatch(token)
    member = session.get(Member, int(parts[1])) if parts else None
    if member and member.classroom_id == classroom.id:
        return member if hmac.compare_digest(token, token_of(member, server_key)) else None
    return None


def sign_in(session: Session, member: Member, now: datetime) -> str:
    """Returns the secret for the browser's cookie."""
    theirs = select(SignIn).filter_by(member_id=member.id).order_by(SignIn.created_at.desc())
    for oldest in session.scalars(theirs.offset(MAX_SIGN_INS - 1)).all():
        session.delete(oldest)
    cookie = new_secret()
    session.add(SignIn(cookie_hash=_hash(cookie), member_id=member.id, created_at=now))
    return cookie


def signed_in(session: Session, classroom: Classroom, cookie: str) -> Member | None:
    """The student or newcomer whose link, or join, gave this cookie."""
    holder = select(Member).join(SignIn).where(SignIn.cookie_hash == _hash(cookie))
    return session.scalar(holder.where(Member.classroom_id == classroom.id)) if cookie else None


def sign_out(session: Session, cookie: str) -> None:
    session.execute(delete(SignIn).filter_by(cookie_hash=_hash(cookie)))


def classroom_for_code(database: Database, code: str, submitter: str, now: datetime) -> Classroom:
    """A right code always works, or one student could lock out a room that shares an address."""
    with database.read() as session:
        typed = re.sub(r"[\W_]", "", code).upper()
        if classroom := session.scalar(select(Classroom).where(Classroom.join_code == typed)):
            return classroom
        check_unspent(session, WRONG_CODES, submitter, now)
    with database.write() as session:
        spend(session, WRONG_CODES, submitter, now)
    raise NotFoundError("No class has that code. Check it with your teacher.")


def join(database: Database, classroom: Classroom, student_id: str, name: str, now: datetime) -> Member:
    """Admit a newcomer. Classmates know the code and may know the ID, so the student is left untouched."""
    with editing(database, classroom.id, SERVER, now) as edit:
        if len(newcomers_of(edit.session, classroom)) >= allowance(classroom.teacher).students:
            raise ConflictError("Too many are waiting to be confirmed. Ask your teacher for your link.")
        newcomer = Member(classroom_id=classroom.id, is_listed=False, team="", joined_at=now)
        newcomer.folded_id = f"\n{secrets.token_hex(8)}"  # no ID has a line break, so this takes nobody's
        newcomer.pseudonym, newcomer.link_salt = next(free_pseudonyms(edit.session, classroom)), new_secret()
        _identify(edit, newcomer, student_id, name)
        edit.session.add(newcomer)
        edit.note(f"Someone joined by the code as {describe(newcomer)}.")
        return newcomer


def correct(edit: Edit, newcomer: Member, student_id: str, name: str) -> None:
    """Let a newcomer correct what they typed."""
    if newcomer.is_listed:
        raise ConflictError("You are on the class list by now. Ask your teacher to correct it.")
    before = describe(newcomer)
    _identify(edit, newcomer, student_id, name)
    if describe(newcomer) != before:
        edit.note(f"The newcomer {before} is now {describe(newcomer)}.")


def arrive_by_link(edit: Edit, member: Member) -> None:
    member = find_member(edit.session, edit.classroom, member.id)
    if member.joined_at is None:
        member.joined_at = edit.now
        edit.note(f"{describe(member)} joined by their personal link.")


def end_links(edit: Edit, member: Member) -> None:
    """Give a student a new link. Their other links stop working, and their browsers are signed out."""
    member.link_salt = new_secret()
    edit.session.execute(delete(SignIn).filter_by(member_id=member.id))
    edit.session.execute(delete(Member).filter_by(classroom_id=edit.classroom.id, confirmed_as_id=member.id))


def set_code(edit: Edit, is_wanted: bool) -> None:
    edit.classroom.join_code = new_code() if is_wanted else None
    edit.note("Drew a new join code." if is_wanted else "Turned the join code off.")


def _identify(edit: Edit, newcomer: Member, student_id: str, name: str) -> None:
    student_id = one_line(student_id, "Your student ID")
    listed = with_id(edit.session, edit.classroom, student_id)
    if listed is None and edit.classroom.has_roster:
        raise InvalidError("That ID is not on the class list. Type it whole, with any leading zeros.")
    newcomer.student_id = listed.student_id if listed else student_id
    newcomer.name = one_line(name.strip() or (listed.name if listed else ""), "Your name")


def _hash(cookie: str) -> str:
    return hashlib.sha256(cookie.encode(errors="replace")).hexdigest()
