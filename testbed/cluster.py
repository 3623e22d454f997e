"""A server as deployed: a web process and workers, on PostgreSQL and Redis. Start at running_cluster()."""

from contextlib import ExitStack, closing, contextmanager

import httpx
from sqlalchemy import func, select

from hill.settings import Settings
from hill.storage.database import Database
from hill.storage.models import Challenge
from hill.storage.models.challenges import UNFINISHED
from testbed.backends import free_port, running_postgres, running_redis
from testbed.processes import running
from testbed.servers import Server, wait_until

WORKER_IS_READY = "is taking work"
BACKLOG = select(func.count()).where(Challenge.status.in_(UNFINISHED))


class Cluster:
    def __init__(self, stack, folder, postgres, settings):
        self._stack, self.folder, self.postgres = stack, folder, postgres
        self.redis = stack.enter_context(running_redis())
        self.settings = {"data": folder, "database_url": postgres.url(), "broker_url": self.redis.url}
        self.settings |= {"port": free_port(), "classic_hills": "none"} | settings
        self.database = stack.enter_context(closing(Database.open(Settings(**self.settings))))
        self.url = self.database.settings.base_url
        self.http = stack.enter_context(httpx.Client(base_url=self.url, timeout=120, trust_env=False))
        self.web = None

    def start_web(self):
        self.web = self._stack.enter_context(running(self.folder, "web", **self.settings))
        self.web.says("is serving")
        return Server(self.web.process, self.url, self.http, self.web.log)

    def start_worker(self, cores=1, prelude=""):
        """Returns at once. Wait for it with `.says(WORKER_IS_READY)`."""
        worker = running(self.folder, "worker", "--cores", cores, prelude=prelude, **self.settings)
        return self._stack.enter_context(worker)

    def scalar(self, query):
        with self.database.read() as session:
            return session.scalar(query)

    def wait_for_backlog(self, at_most=0):
        wait_until(lambda: self.scalar(BACKLOG) <= at_most)


@contextmanager
def running_cluster(folder, postgres_options=None, **settings):
    """Only the database and the broker are started. Whatever is started later ends with them."""
    with running_postgres(**postgres_options or {}) as postgres, ExitStack() as stack:
        yield Cluster(stack, folder, postgres, settings)
