"""Connect the parts of `hill` that do not import each other: job owners, listeners and chores."""

from collections.abc import Callable
from datetime import datetime

from sqlalchemy.orm import Session

from hill.classrooms import jobs as class_jobs
from hill.classrooms.practice import settle_practice
from hill.classrooms.scoring import keep_score
from hill.classrooms.stored_results import settle_scoring, sweep_blocks
from hill.koth import judge, retention, schedule
from hill.mail.follow_ups import announce
from hill.notices.outbox import queue_notices
from hill.notices.sending import send_notices
from hill.queue.leases import expire_leases
from hill.reports.following.indexing import index_words
from hill.reports.following.records import count_records
from hill.reports.following.styling import find_styles
from hill.storage.answers import prune_answers
from hill.storage.database import Database
from hill.storage.models import Job

Chore = Callable[[Database, datetime], object]

OWNERS: dict[str, Callable[[Session, Job], bool]] = {
    schedule.JOB_OWNER: judge.settle_challenge,
    class_jobs.PRACTICE_OWNER: settle_practice,
    class_jobs.SCORING_OWNER: settle_scoring,
}
"""For each kind of job, the function that acts on its results, inside a write transaction.

It finds every result stored, or else `job.error` set. True settles the job, and of several such
transactions only one commits. False commits too, and asks to be called again: after adding matches,
or while another job must go first. The keys are stored with the jobs, so they never change.
"""

CHORES: dict[Chore, float] = {
    expire_leases: 1,
    keep_score: 1,
    sweep_blocks: 1,
    index_words: 1,
    count_records: 1,
    find_styles: 1,
    send_notices: 1,
    prune_answers: 60,
    retention.prune: 60,
    retention.delete_unused_evolved: 600,
}
"""Periodic jobs, and the seconds between their runs. Each is safe to run twice."""


def connect_listeners() -> None:
    """Every process that opens a database calls this, because the web process ends challenges too."""
    judge.LISTENERS.update((announce, queue_notices))
