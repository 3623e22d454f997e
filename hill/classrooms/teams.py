"""Guard a team's entry when the class list changes. An entry is stored with the member who sent it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from hill.classrooms.entries import counted_among, entrants_of, hand_ins_of
from hill.classrooms.members import describe, describe_some, team_of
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


@contextmanager
def changing_teams(edit: Edit, warn: Callable[[str], None]) -> Iterator[None]:
    """Wrap a change of teams. If an entry stops counting for someone, warn and note it in the audit trail."""
    before = _counted(edit)
    yield
    after = _counted(edit)
    if affected := [each for each, counted in before.items() if counted and after[each] != counted]:
        cause = "Entries move with their senders, so what counted before no longer counts for"
        edit.note(f"{cause} {', '.join(map(describe, affected))}.")
        warn(f"{cause} {describe_some(affected)}. Putting the teams back restores it.")


def _counted(edit: Edit) -> dict[Member, dict[str, HandIn]]:
    entrants = entrants_of(edit.session, edit.classroom)
    return {member: entrant.counted for entrant in entrants for member in entrant.members}
