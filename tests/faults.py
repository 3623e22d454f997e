"""Send challenges to a deployed server while its parts fail, and check that nothing was lost.

The long form is `python -m tests.faults --seed N`. The seed fixes the warriors and the order of the
faults; where each fault lands depends on timing too.
"""

import argparse
import random
import signal
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import httpx
from sqlalchemy import select

from hill.queue.broker import QUEUE, SOCKET_SECONDS, Broker, celery_app
from hill.storage.models import Batch
from testbed.cluster import BACKLOG, WORKER_IS_READY, running_cluster
from testbed.servers import wait_until
from tests.support.audit import audit
from tests.support.hills import bomber, make_hill

LEASE_SECONDS = 3
CHALLENGES_PER_FAULT = 20
# Long enough that a fault finds matches under way.
HILLS = {"duels": {"size": 8, "rounds": 1500}, "melee": {"size": 5, "rounds": 500, "melee": True}}
HILL_SHARES = (3, 1)


class Sender:
    """A client that tries again until it gets an answer."""

    def __init__(self, http):
        self.http = http
        self.accepted = {}
        self.doubtful = Counter()
        """For each source, the tries that may have been stored although no 202 came back."""

    def send(self, key, source, is_evolved=False):
        def is_answered():
            try:
                response = self.http.post(
                    f"/api/hills/{key}/challenges", content=source, params={"evolved": is_evolved}
                )
            except httpx.ConnectError:
                return time.sleep(0.2)
            except httpx.TransportError:
                response = None
            if response is None or response.status_code == 503:
                self.doubtful[source] += 1
                return time.sleep(0.2)
            if response.status_code == 202:
                self.accepted[response.json()["id"]] = source
            else:  # its twin is the doubtful try
                assert response.status_code == 409 and self.doubtful[source], response.text
            return True

        wait_until(is_answered)


class Faults:
    """Each fault strikes, lasts a while, and is repaired as a supervisor would."""

    def __init__(self, cluster, rng):
        self.cluster, self.rng = cluster, rng
        self.workers = [cluster.start_worker(cores) for cores in (1, 2)]
        self.struck_mid_batch = 0

    def kill_a_worker(self):
        index = self._busy_worker()
        self.workers[index].process.kill()
        self.workers[index] = self.cluster.start_worker(index + 1)
        self.workers[index].says(WORKER_IS_READY)

    def freeze_a_worker(self):
        """It wakes with results that another has stored since."""
        with frozen(self.workers[self._busy_worker()]):
            time.sleep(LEASE_SECONDS + 1.5)

    def kill_the_web_process(self):
        self.cluster.web.process.kill()
        self.cluster.web.process.wait()
        self.cluster.start_web()

    def empty_redis(self):
        with self.cluster.redis.client() as client:
            for _ in range(20):
                client.flushall()
                time.sleep(self.rng.uniform(0, 0.1))

    def freeze_redis(self):
        self.cluster.redis.freeze()
        time.sleep(SOCKET_SECONDS + self.rng.uniform(0.5, 3))
        self.cluster.redis.thaw()

    def restart_redis(self):
        self._restart(self.cluster.redis)

    def restart_postgresql(self):
        self._busy_worker()
        self._restart(self.cluster.postgres)

    def double_messages(self):
        with self.cluster.redis.client() as client, closing(celery_app(self.cluster.redis.url)) as app:
            for _ in range(5):
                Broker(app).wake(6)  # more than the workers can take at once
                for message in client.lrange(QUEUE, 0, 3):
                    client.lpush(QUEUE, message)
                time.sleep(self.rng.uniform(0, 0.2))

    def _restart(self, server):
        server.stop()
        time.sleep(self.rng.uniform(0, LEASE_SECONDS + 1))
        server.start()

    def _busy_worker(self):
        """The index of one that holds a batch, unless all work is done."""

        def holders():
            with self.cluster.database.read() as session:
                pids = {name.rpartition(":")[2] for name in session.scalars(select(Batch.worker)) if name}
            busy = [index for index, each in enumerate(self.workers) if str(each.process.pid) in pids]
            self.struck_mid_batch += bool(busy)
            return busy or (not self.cluster.scalar(BACKLOG) and [0, 1])

        return self.rng.choice(wait_until(holders))


PROCESS_FAULTS = ["kill_a_worker", "freeze_a_worker", "kill_the_web_process"]
BACKEND_FAULTS = ["empty_redis", "freeze_redis", "restart_redis", "restart_postgresql", "double_messages"]


@contextmanager
def frozen(worker):
    worker.process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        worker.process.send_signal(signal.SIGCONT)


def fault_run(folder, seed, challenges, per_fault=CHALLENGES_PER_FAULT):
    """Returns what it did, as counts. Raises AssertionError if anything was lost."""
    rng, done = random.Random(seed), Counter()
    sources = [bomber(number) for number in rng.sample(range(6400), challenges)]
    with running_cluster(folder, lease_seconds=LEASE_SECONDS) as cluster, ThreadPoolExecutor(2) as pool:
        for key, terms in HILLS.items():
            make_hill(cluster.database, key, **terms)
        # Its own generator, because how much it draws depends on timing.
        faults, sender = Faults(cluster, random.Random(seed)), Sender(cluster.http)
        cluster.start_web()
        for worker in faults.workers:
            worker.says(WORKER_IS_READY)

        def send(count):
            share = [sources.pop() for _ in sources[:count]]
            return [
                pool.submit(sender.send, *rng.choices(list(HILLS), HILL_SHARES), source, rng.random() < 0.2)
                for source in share
            ]

        while sources:
            # Workers are replaced first, so that no restart hides one that an outage left deaf.
            for name in (
                name for kind in (PROCESS_FAULTS, BACKEND_FAULTS) for name in rng.sample(kind, len(kind))
            ):
                if sending := send(per_fault):
                    sending[rng.randrange(len(sending) // 2 + 1)].result()
                    getattr(faults, name)()
                    done[name] += 1
                    for each in sending:
                        each.result()
                    cluster.wait_for_backlog(per_fault)
                    assert all(each.process.poll() is None for each in faults.workers), (
                        f"{name} ended a worker"
                    )
                    print(f"{name}: {len(sources)} challenges to go", flush=True)
            for other in faults.workers:  # each must still take work alone
                cluster.wait_for_backlog()
                with frozen(other):
                    for each in send(1):
                        each.result()
                    cluster.wait_for_backlog()
        ranked = audit(cluster, sender.accepted, sender.doubtful)
    return {
        **done,
        "struck mid-batch": faults.struck_mid_batch,
        "accepted": len(sender.accepted),
        "ranked": ranked,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--challenges", type=int, default=500, help="at most 6400")
    parser.add_argument("--logs", type=Path, help="a folder to keep the processes' logs in")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.logs or Path(scratch)
        folder.mkdir(exist_ok=True)
        for what, count in fault_run(folder, options.seed, options.challenges).items():
            print(f"{what.replace('_', ' ')}: {count}")
    print("Nothing was lost.")


if __name__ == "__main__":
    main()
