"""The tables, in a module for each area. Importing a module here puts it under migration."""
# ruff: noqa: F401

from hill.storage.models.accounts import Account, ApiToken, ResetLink, SignOut, TakeoverLink
from hill.storage.models.base import Base
from hill.storage.models.challenges import Arrival, Challenge, Kind, Status
from hill.storage.models.classrooms import (
    Assistant,
    ClassEvent,
    ClassJob,
    Classroom,
    Doubt,
    HandIn,
    Handout,
    Member,
    Practice,
    ResultBlock,
    Scoring,
    SignIn,
    UnplacedFile,
    Use,
)
from hill.storage.models.following import RecordsMark, SearchWord
from hill.storage.models.hills import FormerKey, Hill, Resident, RunningTotals, Snapshot
from hill.storage.models.jobs import Batch, Job, Match, Priority, Program
from hill.storage.models.mail import OutgoingMail, ReceivedMail, Subscriber
from hill.storage.models.notices import Notice, NoticeTarget
from hill.storage.models.server import Answer, ServerValue, Usage, WorkerReport
from hill.storage.models.warriors import Origin, Warrior
