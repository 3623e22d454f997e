"""Let a command fight its own challenges and wait for them, with or without a running server."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from sqlalchemy import func, select

from corehill.progress import progress_bar
from hill.errors import NotFoundError
from hill.notices.sending import finish_sending
from hill.storage.database import Database
from hill.storage.models import Challenge, Job
from hill.storage.models.challenges import UNFINISHED
from worker.embedded import working
from worker.loop import Worker

POLL_SECONDS = 0.1
SLOW_POLL_SECONDS = 1  # for a large import, whose workers need the time more
MANY_MATCHES = 20_000


@contextmanager
def working_meanwhile(database: Database) -> Iterator[None]:
    """Work on the queue, and do the server's chores, until the block ends."""
    with working(Worker(database)):
        yield
    finish_sending()


def finish_challenges(database: Database, challenges: Sequence[Challenge]) -> list[Challenge]:
    """Work on the queue until these have ended, and return them as they then are."""
    if not challenges:
        return []
    with working_meanwhile(database):
        return wait_for_challenges(database, challenges)


def wait_for_challenges(database: Database, challenges: Sequence[Challenge]) -> list[Challenge]:
    """Show their progress until they have ended, and return them as they then are."""
    ours = Challenge.id.in_([challenge.id for challenge in challenges])
    progress = (
        select(func.count(), func.sum(Job.matches_left))
        .outerjoin_from(Challenge, Job)
        .where(ours, Challenge.status.in_(UNFINISHED))
    )
    with progress_bar() as bar:
        task, most = bar.add_task("Ranking", total=None), 0
        while True:
            with database.read() as session:
                unfinished, matches_left = session.execute(progress).one()
                if not unfinished:
                    ended = {each.id: each for each in session.scalars(select(Challenge).where(ours))}
                    if len(ended) < len(challenges):
                        raise NotFoundError("The hill has been deleted.")
                    return [ended[challenge.id] for challenge in challenges]
            left = unfinished + int(matches_left or 0)
            most = max(most, left)
            bar.update(task, total=most, completed=most - left)
            time.sleep(
                POLL_SECONDS if matches_left is None or matches_left < MANY_MATCHES else SLOW_POLL_SECONDS
            )
