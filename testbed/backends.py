"""Real PostgreSQL and Redis servers, each in a temporary folder and on a free loopback port."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import psycopg
import pytest
import redis

from hill.settings import Settings
from hill.storage.database import Database
from testbed import needs
from testbed.servers import wait_until


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Backend:
    """A server that can be stopped and started again, on the same port and with the same data."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self.log = self.folder / "server.log"
        self.port = free_port()
        self.password = secrets.token_hex(12)
        self.process = None

    def _launch(self, command, **options):
        with self.log.open("a") as output:
            self.process = subprocess.Popen(command, stdout=output, stderr=output, cwd=self.folder, **options)

        def is_ready():
            assert self.process.poll() is None, self.log.read_text()
            return self._answers()

        wait_until(is_ready)

    def restart(self):
        self.stop()
        self.start()


class Postgres(Backend):
    def __init__(self, folder):
        super().__init__(folder)
        versions = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)  # Debian's are off PATH
        self.programs = Path(needs.program("initdb", versions)).resolve().parent
        # PostgreSQL refuses to run as root.
        self.user = "nobody" if os.geteuid() == 0 else None

    def url(self, name="postgres"):
        return f"postgresql://corehill:{self.password}@127.0.0.1:{self.port}/{name}"

    def initialise(self):
        (self.folder / "password").write_text(self.password)
        if self.user:
            subprocess.run(["chown", "-R", self.user, self.folder], check=True)
        options = "--no-sync --username=corehill --pwfile=password --auth=md5 --encoding=UTF8 --no-locale"
        command = [self.programs / "initdb", *options.split(), "data"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, cwd=self.folder, user=self.user)

    def start(self, **settings):
        """Commits survive a crash of the server. Only with fsync="on" would they survive the machine's."""
        settings = {"fsync": "off", "listen_addresses": "127.0.0.1", "unix_socket_directories": ""} | settings
        options = [f"--{name}={value}" for name, value in settings.items()]
        self._launch(
            [self.programs / "postgres", "-D", "data", "-p", str(self.port), *options], user=self.user
        )

    def stop(self):
        """As in a crash: connections drop, and the next start recovers from the log."""
        if self.process:
            self.process.send_signal(signal.SIGQUIT)
            self.process.wait()

    def execute(self, statement):
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(statement)

    @contextmanager
    def new_database(self, template="template1"):
        """Yields its URL."""
        name = f"test_{secrets.token_hex(8)}"
        self.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        yield self.url(name)
        self.execute(f"DROP DATABASE {name} WITH (FORCE)")

    def _answers(self):
        try:
            self.execute("SELECT 1")
        except psycopg.OperationalError:
            return False
        return True


class Redis(Backend):
    @property
    def url(self):
        return f"redis://:{self.password}@127.0.0.1:{self.port}/0"

    def client(self):
        return redis.Redis.from_url(self.url, socket_timeout=30, retry=None)

    def start(self):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--requirepass", self.password]
        self._launch([needs.program("redis-server"), *options, "--save", ""])

    def stop(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def freeze(self):
        """It keeps its connections, and answers nothing until thaw()."""
        self.process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self.process.send_signal(signal.SIGCONT)

    def _answers(self):
        try:
            with self.client() as client:
                return client.ping()
        except redis.ConnectionError:
            return False


def _memory_folder():
    """Each test's database is hundreds of files, which a disk is slow to create and delete."""
    memory = Path("/dev/shm")
    return memory if os.access(memory, os.W_OK) and shutil.disk_usage(memory).free > 2**31 else None


@contextmanager
def running_postgres(on_disk=False, **settings):
    # Not under pytest's folder, which only its owner may enter.
    with tempfile.TemporaryDirectory(
        prefix="corehill-postgres-", dir=None if on_disk else _memory_folder()
    ) as folder:
        server = Postgres(folder)
        server.initialise()
        try:
            server.start(**settings)
            yield server
        finally:
            server.stop()


@contextmanager
def running_redis():
    with tempfile.TemporaryDirectory(prefix="corehill-redis-") as folder:
        server = Redis(folder)
        try:
            server.start()
            yield server
        finally:
            server.stop()


@pytest.fixture(scope="session")
def postgres():
    """Shared by all tests. One that stops the server starts its own, with running_postgres()."""
    with running_postgres() as server:
        yield server


@pytest.fixture
def empty_postgres_url(postgres):
    """A database without tables."""
    with postgres.new_database() as url:
        yield url


@pytest.fixture(scope="session")
def migrated_template(postgres):
    postgres.execute("CREATE DATABASE migrated")
    with closing(Database.open(Settings(database_url=postgres.url("migrated")))):
        return "migrated"


@pytest.fixture
def postgres_url(postgres, migrated_template):
    """An empty database of the current schema."""
    with postgres.new_database(migrated_template) as url:
        yield url


@pytest.fixture
def redis_server():
    with running_redis() as server:
        yield server
