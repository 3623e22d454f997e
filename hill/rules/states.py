"""Where a warrior stands: on its way to a hill, on it, or gone, and then why."""

from enum import StrEnum


class State(StrEnum):
    WAITING = "waiting"
    RESIDENT = "resident"
    TRIAL = "trial"
    TURNED_AWAY = "turned away"
    PUSHED_OFF = "pushed off"
    REPLACED = "replaced"  # by a better evolved warrior
    RETIRED = "retired"
    KILLED = "killed"
    REMOVED = "removed"  # by an operator
    RULES_CHANGED = "rules changed"


ALIVE = (State.WAITING, State.RESIDENT)
