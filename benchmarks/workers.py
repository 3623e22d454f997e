"""Two one-core workers against one, and what a match costs PostgreSQL. Linux only."""

import os
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import func, select

from benchmarks.archive import measuring_half, options_parser
from hill.koth.hills import create_hill
from hill.koth.submit import Channel, Submission, accept, prepare
from hill.queue.broker import Broker, celery_app
from hill.rules.terms import Terms
from hill.storage.models import Challenge, Job, Status
from hill.storage.models.base import utc_now
from testbed.cluster import BACKLOG, WORKER_IS_READY, Cluster, running_cluster

CHALLENGES = {"94nop": 12, "nano": 100}
POLL_SECONDS = 0.25  # seldom, because the database's work for it is counted too


class Run(NamedTuple):
    matches: int
    seconds: float
    database_seconds: float


def processor_seconds(parent: int) -> float:
    """Of a process and its children, living or ended."""
    ticks = 0
    for pid in (parent, *Path(f"/proc/{parent}/task/{parent}/children").read_text().split()):
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        ticks += sum(map(int, fields[11:15]))
    return ticks / os.sysconf("SC_CLK_TCK")


def run_challenges(cluster: Cluster, key: str, rules: str, sources: list[str]) -> Run:
    """All are queued at once on a new hill, and timed until the last is ranked."""
    database, server = cluster.database, cluster.postgres.process.pid
    with database.write() as session:
        on_hill = Challenge.hill_id == create_hill(session, key, Terms.named(rules)).id
    database_seconds = processor_seconds(server)
    prepared = [prepare(database, Submission(source, key, channel=Channel.IMPORT)) for source in sources]
    with database.write() as session:
        for each in prepared:
            accept(session, database.settings, each)
    began = utc_now()
    with celery_app(cluster.redis.url) as app:
        Broker(app).wake(2)
    deadline = time.monotonic() + 600
    while cluster.scalar(BACKLOG):
        assert time.monotonic() < deadline, "the workers never finished"
        time.sleep(POLL_SECONDS)
    database_seconds = processor_seconds(server) - database_seconds
    assert not cluster.scalar(select(func.count()).where(Challenge.status == Status.FAILED))
    matches = cluster.scalar(select(func.sum(Job.matches_total)).join_from(Challenge, Job).where(on_hill))
    ended = cluster.scalar(select(func.max(Challenge.finished_at)).where(on_hill))
    return Run(int(matches), (ended - began).total_seconds(), database_seconds)


def main() -> None:
    parser = options_parser(__doc__)
    parser.add_argument("--challenges", type=int, help="fewer on each hill, to see that this runs")
    options = parser.parse_args()
    cores = sorted(os.sched_getaffinity(0))[:2]
    if len(cores) < 2:
        sys.exit("This needs two cores.")
    sources = {}
    for rules, count in CHALLENGES.items():
        distinct = {warrior.digest: warrior for warrior in measuring_half(options.archive, rules)}
        sources[rules] = [warrior.load_file() for warrior in distinct.values()][: options.challenges or count]

    runs: dict[str, list[Run]] = {rules: [] for rules in sources}
    durable = {"on_disk": True, "fsync": "on"}
    with tempfile.TemporaryDirectory() as folder, running_cluster(Path(folder), durable) as cluster:
        for core in cores:
            cluster.start_worker(prelude=f"import os; os.sched_setaffinity(0, [{core}])").says(
                WORKER_IS_READY
            )
            run_challenges(cluster, f"warm-{core}", "nano", sources["nano"][:10])
            for rules, own in runs.items():
                own.append(run_challenges(cluster, f"{rules}-{core}", rules, sources[rules]))

    print("| Hill | Challenges | Matches | Two against one | Database ms a match | Workers a database core |")
    print("| --- | --- | --- | --- | --- | --- |")
    for rules, (one, two) in runs.items():
        cost = two.database_seconds / two.matches
        fed = one.seconds / one.matches / cost
        ratios = f"{one.seconds / two.seconds:.2f} | {1000 * cost:.3f} | {fed:.0f}"
        print(f"| {rules} | {len(sources[rules])} | {two.matches} | {ratios} |")


if __name__ == "__main__":
    main()
