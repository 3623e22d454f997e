"""Guard a team's entry when the class list changes. An entry is stored with the member who sent it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from hill.classrooms.deadlines import deadline_of
from hill.classrooms.entries import counted_among, entrants_of, hand_ins_of
from hill.classrooms.members import describe, team_of
from hill.classrooms.roles import Edit
from hill.errors import ConflictError
from hill.storage.models import HandIn, Member


def check_may_leave(edit: Edit, member: Member) -> None:
    team = team_of(edit.session, member)
    counted = counted_among(edit.classroom, hand_ins_of(edit.session, team))
    if len(team) > 1 and any(each.member_id == member.id for each in counted.values()):
        raise ConflictError(
            f"{member.name} sent the entry that counts for {member.team}, and it would be deleted. "
            "Let a team-mate hand it in again first, or leave the student on the list."
        )


class Standing(NamedTuple):
    """What a student has from being in a team."""

    counted: dict[str, HandIn]
    is_disqualified: bool
    lacks_extension: bool
    """A team-mate has longer."""


@contextmanager
def guarding_entries(edit: Edit) -> Iterator[None]:
    """Wrap a change of teams or of whose entries they are, and warn of whoever loses by it."""
    before = _standings(edit)
    yield
    changes = [
        (each, before.get(each, Standing({}, False, False)), now) for each, now in _standings(edit).items()
    ]
    losers = {
        "The entry that counts now stops counting for": [
            each for each, old, new in changes if old.counted.items() - new.counted.items()
        ],
        "A team shares a disqualification, so it now extends to": [
            each for each, old, new in changes if new.is_disqualified > old.is_disqualified
        ],
        "A team-mate has an extension. Until you grant it again, it does not cover": [
            each for each, old, new in changes if new.lacks_extension > old.lacks_extension
        ],
    }
    for loss, affected in losers.items():
        if affected:
            edit.warn(sentence := f"{loss} {', '.join(map(describe, affected))}.")
            edit.note(sentence)


def _standings(edit: Edit) -> dict[Member, Standing]:
    standings = {}
    for entrant in entrants_of(edit.session, edit.classroom):
        deadlines = {member: deadline_of(edit.classroom, member) for member in entrant.members}
        longest = max(deadlines.values())
        for member, deadline in deadlines.items():
            standings[member] = Standing(entrant.counted, entrant.is_disqualified, deadline < longest)
    return standings
