"""Keep those who joined a class by its code apart from its list, until someone confirms them"""

import json
import secrets
from collections import defaultdict

import sqlalchemy as sa
from alembic import op

revision = "b72d5e08c6f1"
down_revision = "4e9a17c3b6d5"

NUMBER = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
DOUBT = sa.Enum("OPEN", "DISOWNED", name="doubt", native_enum=False, length=20)


def upgrade() -> None:
    op.add_column(
        "class_member", sa.Column("is_listed", sa.Boolean(), nullable=False, server_default=sa.true())
    )
    op.add_column("class_member", sa.Column("confirmed_as_id", NUMBER))
    op.add_column("class_member", sa.Column("also_known_by", sa.JSON()))
    op.add_column("class_hand_in", sa.Column("doubt", DOUBT))
    op.add_column("class_hand_in", sa.Column("file_name", sa.Text()))
    op.add_column(
        "class_practice", sa.Column("is_outdated", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.add_column("class_scoring", sa.Column("marks", sa.JSON()))
    op.create_table(
        "class_sign_in",
        sa.Column("cookie_hash", sa.Text(), primary_key=True),
        sa.Column(
            "member_id",
            NUMBER,
            sa.ForeignKey("class_member.id", ondelete="CASCADE"),
            nullable=False,
            index=True,
        ),
        sa.Column("created_at", sa.DateTime(), nullable=False),
    )
    op.create_table(
        "class_unplaced_file",
        sa.Column("id", NUMBER, primary_key=True),
        sa.Column(
            "classroom_id",
            NUMBER,
            sa.ForeignKey("classroom.id", ondelete="CASCADE"),
            nullable=False,
            index=True,
        ),
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("name", "reason", "source")),
        sqlite_autoincrement=True,
    )
    _record_marks(op.get_bind())
    _set_newcomers_apart(op.get_bind())
    for name in ("is_self_declared", "awaits_approval"):
        op.drop_column("class_member", name)


def _record_marks(connection: sa.Connection) -> None:
    """Copy each final's marks from its entrants' labels to their members' ids."""
    finals = """SELECT id, uses_pseudonyms, outcome FROM classroom JOIN class_scoring ON classroom_id = id
        WHERE purpose = 'final' AND outcome IS NOT NULL"""
    listed = "SELECT id, name, team, pseudonym FROM class_member WHERE classroom_id = :id ORDER BY id"
    store = sa.text("UPDATE class_scoring SET marks = :marks WHERE classroom_id = :id AND purpose = 'final'")
    for classroom_id, uses_pseudonyms, outcome in connection.execute(sa.text(finals)).all():
        by_label, teams, labels = json.loads(outcome)["marks"], defaultdict(list), set()
        marks: dict[str, float] = {}
        for member in connection.execute(sa.text(listed), {"id": classroom_id}):
            teams[member.team or member.id].append(member)
        for team in teams.values():
            label = name = team[0].pseudonym if uses_pseudonyms else team[0].team or team[0].name
            number = 1
            while label in labels:
                number += 1
                label = f"{name} ({number})"
            labels.add(label)
            marks |= {str(member.id): by_label[label]["total"] for member in team if label in by_label}
        connection.execute(
            store.bindparams(sa.bindparam("marks", type_=sa.JSON)), {"id": classroom_id, "marks": marks}
        )


def _set_newcomers_apart(connection: sa.Connection) -> None:
    """In a class that is still open, make a newcomer of each who came by the code and was never confirmed.

    They keep their row, and so their link and entries. Their place on the list goes to a new row.
    A closed class keeps its list, so that no mark changes.
    """
    unconfirmed = """SELECT class_member.id, folded_id, closed_at, awaits_approval FROM class_member
        JOIN classroom ON classroom.id = classroom_id WHERE is_self_declared ORDER BY class_member.id"""
    copy_to_list = """INSERT INTO class_member (classroom_id, student_id, folded_id, name, team,
            pseudonym, link_salt, extension, disqualified_for, is_self_declared, awaits_approval)
        SELECT classroom_id, student_id, :folded_id, name, team, pseudonym || ' II', :salt,
            extension, disqualified_for, false, false FROM class_member WHERE id = :id"""
    take_off_list = (
        "UPDATE class_member SET folded_id = :unused_id WHERE id = :id",
        copy_to_list,
        "UPDATE class_member SET is_listed = false, team = '' WHERE id = :id",
        "UPDATE classroom SET revision = revision + 1 "
        "WHERE id = (SELECT classroom_id FROM class_member WHERE id = :id)",
    )
    # Only the flag that goes kept these from their team's entries, so they need a new link from the teacher.
    end_link = ("UPDATE class_member SET link_salt = :salt WHERE id = :id",)
    for member_id, folded_id, closed_at, was_kept_out in connection.execute(sa.text(unconfirmed)).all():
        values = {
            "id": member_id,
            "folded_id": folded_id,
            "unused_id": f"\n{member_id}",
            "salt": secrets.token_hex(16),
        }
        for statement in take_off_list if closed_at is None else end_link if was_kept_out else ():
            connection.execute(sa.text(statement), values)
