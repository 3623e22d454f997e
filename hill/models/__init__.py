"""The tables, in a module for each area. Importing a module here puts it under migration."""

from hill.models.accounts import Account, ApiToken
from hill.models.base import Base
from hill.models.challenges import Challenge, Kind, Status
from hill.models.classes import (
    Assistant,
    ClassEvent,
    ClassJob,
    Classroom,
    Fought,
    HandIn,
    Handout,
    Member,
    Practice,
    Scoring,
    Use,
)
from hill.models.hills import Hill, Resident, Snapshot
from hill.models.jobs import Batch, Job, Match, Priority, Program
from hill.models.mail import OutgoingMail, ReceivedMail, Subscriber
from hill.models.server import ServerValue, Usage
from hill.models.warriors import Origin, State, Warrior
from hill.models.workers import WorkerReport

__all__ = [
    "Account",
    "ApiToken",
    "Assistant",
    "Base",
    "Batch",
    "Challenge",
    "ClassEvent",
    "ClassJob",
    "Classroom",
    "Fought",
    "HandIn",
    "Handout",
    "Hill",
    "Job",
    "Kind",
    "Match",
    "Member",
    "Origin",
    "OutgoingMail",
    "Practice",
    "Priority",
    "Program",
    "ReceivedMail",
    "Resident",
    "Scoring",
    "ServerValue",
    "Snapshot",
    "State",
    "Status",
    "Subscriber",
    "Usage",
    "Use",
    "Warrior",
    "WorkerReport",
]
