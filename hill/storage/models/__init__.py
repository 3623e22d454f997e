"""The tables, in a module for each area. Importing a module here puts it under migration."""

from hill.storage.models.accounts import Account, ApiToken
from hill.storage.models.base import Base
from hill.storage.models.challenges import Challenge, Kind, Status
from hill.storage.models.classrooms import (
    Assistant,
    ClassEvent,
    ClassJob,
    Classroom,
    HandIn,
    Handout,
    Member,
    Practice,
    ResultBlock,
    Scoring,
    Use,
)
from hill.storage.models.hills import Hill, Resident, Snapshot
from hill.storage.models.jobs import Batch, Job, Match, Priority, Program
from hill.storage.models.mail import OutgoingMail, ReceivedMail, Subscriber
from hill.storage.models.server import ServerValue, Usage
from hill.storage.models.warriors import Origin, Warrior
from hill.storage.models.workers import WorkerReport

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
    "ResultBlock",
    "Scoring",
    "ServerValue",
    "Snapshot",
    "Status",
    "Subscriber",
    "Usage",
    "Use",
    "Warrior",
    "WorkerReport",
]
