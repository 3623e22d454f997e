"""How a student gets in: by a personal link, or once by the join code. Start at member_for() and join()."""

import hmac
import re
import secrets
from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from hill.accounts.passwords import new_secret
from hill.accounts.quotas import Quota, check_unspent, spend
from hill.classrooms.limits import one_line
from hill.classrooms.members import describe, enrol, members_of, team_of
from hill.classrooms.pseudonyms import unused_pseudonyms
from hill.classrooms.roles import SERVER, Edit, editing
from hill.errors import ConflictError, InvalidError, NotFoundError
from hill.storage.database import Database
from hill.storage.models import Classroom, Member
from hill.tournaments.files.roster import Student

CODE_ALPHABET = "ABCDEFGHJKMNPQRSTWXYZ23456789"  # without look-alikes such as 0 and O
CODE_LENGTH = 8
WRONG_CODES = Quota("wrong join codes", 1000)  # from one address, which a whole class may share
TOKEN = re.compile(r"([0-9]{1,18})-[0-9a-f]{32}")


def new_code() -> str:
    return "".join(secrets.choice(CODE_ALPHABET) for _ in range(CODE_LENGTH))


def token_of(member: Member, server_key: str) -> str:
    """The secret in a personal link and in the cookie. It is computed, so staff can print it again."""
    signature = hmac.new(server_key.encode(), f"class link:{member.link_salt}".encode(), "sha256")
    return f"{member.id}-{signature.hexdigest()[:32]}"


def member_for(session: Session, classroom: Classroom, token: str, server_key: str) -> Member | None:
    parts = TOKEN.fullmatch(token)
    member = session.get(Member, int(parts[1])) if parts else None
    if member and member.classroom_id == classroom.id:
        return member if hmac.compare_digest(token, token_of(member, server_key)) else None
    return None


def classroom_for_code(database: Database, code: str, submitter: str, now: datetime) -> Classroom:
    with database.read() as session:
        check_unspent(session, WRONG_CODES, submitter, now)
        typed = re.sub(r"[\W_]", "", code).upper()
        if classroom := session.scalar(select(Classroom).where(Classroom.join_code == typed)):
            return classroom
    with database.write() as session:
        spend(session, WRONG_CODES, submitter, now)
    raise NotFoundError("No class has that code. Check it with your teacher.")


def join(database: Database, classroom: Classroom, student_id: str, name: str, now: datetime) -> Member:
    """Admit someone who gave the join code. The name is used only while the class has no roster."""
    student_id = one_line(student_id, "Your student ID")
    with editing(database, classroom.id, SERVER, now) as edit:
        this_id = Member.classroom_id == classroom.id, Member.folded_id == student_id.casefold()
        member = edit.session.scalar(select(Member).where(*this_id))
        if member is None and edit.classroom.has_roster:
            raise InvalidError("That ID is not on the class list. Type it whole, with any leading zeros.")
        member = member or enrol(edit, [Student(student_id, name)])[0]
        if member.joined_at:
            raise ConflictError(
                "Someone has joined with that ID already. If it was you, open your personal link. "
                "Your teacher can give you a new one."
            )
        # Classmates know the code and may know the ID. So an impostor neither reads a team's entries,
        # nor goes unnoticed: the link that the real student holds stops working.
        member.awaits_approval = any(mate.joined_at for mate in team_of(edit.session, member))
        member.joined_at, member.link_salt, member.is_self_declared = now, new_secret(), True
        edit.note(f"{describe(member)} joined by the code.")
        return member


def arrive_by_link(edit: Edit, member: Member) -> None:
    if member.joined_at is None:
        member.joined_at = edit.now
        for mate in team_of(edit.session, member):  # an impostor may also have come first
            mate.awaits_approval = mate.is_self_declared
        edit.note(f"{describe(member)} joined by their personal link.")


def approve(edit: Edit, member: Member) -> None:
    if member.awaits_approval:
        member.awaits_approval = member.is_self_declared = False
        edit.note(f"Confirmed that it was {describe(member)} who joined.")


def renew_link(edit: Edit, member: Member) -> None:
    """Replace a student's link. The join code cannot claim the ID again, so only the new link works."""
    # An impostor has seen the pseudonym, and would find the student's rank and code under it.
    if member.is_self_declared and not edit.classroom.closed_at:
        taken = {each.pseudonym for each in members_of(edit.session, edit.classroom)}
        team_of(edit.session, member)[0].pseudonym = next(unused_pseudonyms(taken))
        edit.mark_results_stale()
    member.link_salt = new_secret()
    member.awaits_approval = member.is_self_declared = False
    edit.note(f"Replaced the personal link of {describe(member)}.")


def set_code(edit: Edit, is_wanted: bool) -> None:
    edit.classroom.join_code = new_code() if is_wanted else None
    edit.note("Drew a new join code." if is_wanted else "Turned the join code off.")
