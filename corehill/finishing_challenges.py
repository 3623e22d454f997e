"""Let a command fight its own challenges and wait for them, with or without a running server."""

import time
from collections.abc import Sequence

from sqlalchemy import func, select

from corehill.progress import progress_bar
from hill.storage.database import Database
from hill.storage.models import Challenge
from hill.storage.models.challenges import UNFINISHED
from worker.embedded import working
from worker.loop import Worker

POLL_SECONDS = 0.1


def finish_challenges(database: Database, challenges: Sequence[Challenge]) -> list[Challenge]:
    """Work on the queue until these have ended, and return them as they then are."""
    if not challenges:
        return []
    ours = Challenge.id.in_([challenge.id for challenge in challenges])
    with working(Worker(database)), progress_bar() as bar:
        task = bar.add_task("Ranking", total=len(challenges))
        while True:
            with database.read() as session:
                left = session.execute(
                    select(func.count()).where(ours, Challenge.status.in_(UNFINISHED))
                ).scalar_one()
                if not left:
                    ended = {each.id: each for each in session.scalars(select(Challenge).where(ours))}
                    return [ended[challenge.id] for challenge in challenges]
            bar.update(task, completed=len(challenges) - left)
            time.sleep(POLL_SECONDS)
