"""Run the commands that docker-compose.yml and the units name, with their environments, behind nginx.

Only places differ: folders, ports, and loopback for every host.
"""

import email.message
import json
import smtplib
import ssl
import subprocess
from contextlib import ExitStack, closing, suppress

import httpx
import pytest
from sqlalchemy import select

from hill.accounts.ownership import Identity
from hill.settings import Settings
from hill.storage.database import Database
from hill.storage.models import Warrior
from testbed.backends import free_port
from testbed.processes import started
from testbed.servers import PATIENCE_SECONDS, Server, wait_until
from tests.support.deployments import (
    DEPLOY,
    UNITS,
    Service,
    compose_services,
    filled_in,
    proxying,
    replaced,
    unit_service,
)
from tests.support.hills import bomber, problems

TOKEN = "the-evolvers-own-secret-token"
VISITOR = "127.0.0.2"


def from_compose(folder, public_url, postgres, redis):
    values = {"POSTGRES_PASSWORD": postgres.password, "REDIS_PASSWORD": redis.password}
    values |= {"COREHILL_PUBLIC_URL": public_url, "COREHILL_EVOLVER_TOKEN": TOKEN}
    variables = filled_in(DEPLOY / "compose.env", values | {"COREHILL_TRUSTED_PROXY": None})
    return compose_services(folder, f"{variables}COREHILL_CLASSIC_HILLS=nano\n")


def from_units(_folder, public_url, postgres, redis):
    values = dict.fromkeys(["COREHILL_DATABASE_URL", "COREHILL_BROKER_URL", "COREHILL_TRUSTED_PROXY"])
    values |= {"COREHILL_PUBLIC_URL": public_url, "COREHILL_EVOLVER_TOKEN": TOKEN}
    variables = replaced(
        filled_in(UNITS / "corehill.env", values),
        {"corehill:PASSWORD": f"corehill:{postgres.password}", "//:PASSWORD": f"//:{redis.password}"},
    )
    variables += "COREHILL_CLASSIC_HILLS=nano\nCOREHILL_PORT=8000\nCOREHILL_SMTP_PORT=8025\n"
    return {name: unit_service(name, variables) for name in ("web", "worker", "mail", "evolver")}


def moved(service, places):
    return Service(
        [replaced(word, places) for word in service.command],
        {name: replaced(value, places) for name, value in service.environment.items()},
        service.check,
    )


def answers(http, path):
    with suppress(httpx.TransportError):
        return http.get(path).status_code == 200


def send_by_mail(port, source):
    message = email.message.EmailMessage()
    message["From"], message["To"] = "private@example.org", "hill@localhost"
    message.set_content(source)
    with suppress(ConnectionRefusedError), smtplib.SMTP("127.0.0.1", port, "localhost", timeout=60) as smtp:
        return smtp.send_message(message) == {}


@pytest.mark.parametrize(("read_services", "path"), [(from_compose, "/corewar"), (from_units, "")])
def test_the_stack_ranks_by_tls_and_by_mail(
    read_services, path, from_wheel, tmp_path, postgres, empty_postgres_url, redis_server
):
    web_port, smtp_port, tls_port = free_port(), free_port(), free_port()
    public_url = f"https://localhost:{tls_port}{path}"
    our_database = empty_postgres_url.partition("@")[2]
    places = {
        # These stay as they are, whatever digits they hold.
        **{text: text for text in (public_url, postgres.password, redis_server.password)},
        **{f"@{host}:5432/corehill": f"@{our_database}" for host in ("postgres", "127.0.0.1")},
        **{f"@{host}:6379": f"@127.0.0.1:{redis_server.port}" for host in ("redis", "127.0.0.1")},
        "//web:": "//127.0.0.1:",
        "0.0.0.0": "127.0.0.1",
        "8000": web_port,
        "8025": smtp_port,
        "/opt/corehill": from_wheel.prefix,
        "/var/lib/corehill": from_wheel.writable(),
        "/var/cache/corehill": from_wheel.warm_cache(),
    }
    named = read_services(tmp_path, public_url, postgres, redis_server)
    services = {name: moved(service, places) for name, service in named.items()}

    def run(service, command):
        options = from_wheel.options(service.environment)
        return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_SECONDS, **options)

    with ExitStack() as stack:

        def start(name):
            service = services[name]
            return stack.enter_context(
                started(tmp_path, service.command, **from_wheel.options(service.environment))
            )

        if migrate := services.pop("migrate", None):
            assert (done := run(migrate, migrate.command)).returncode == 0, done.stderr
        processes = {"web": start("web")}
        processes["web"].says("is serving")
        processes |= {name: start(name) for name in services if name != "web"}
        trust = ssl.create_default_context(
            cafile=stack.enter_context(proxying(tmp_path, web_port, tls_port, path))
        )
        visitor = httpx.HTTPTransport(verify=trust, local_address=VISITOR)
        http = stack.enter_context(httpx.Client(base_url=public_url, transport=visitor, timeout=60))
        server = Server(processes["web"].process, public_url, http, processes["web"].log)
        wait_until(lambda: answers(http, "/healthz/queue"))
        processes["worker"].says("taking work")

        http.headers["X-Forwarded-For"] = "192.0.2.1"
        accepted = server.send("nano", bomber(1, "; private-comment"))
        assert server.result(accepted)["status"] == "done"
        wait_until(
            lambda: send_by_mail(
                smtp_port, bomber(2, ";password private-word").replace(";redcode", ";redcode-nano", 1)
            )
        )
        wait_until(lambda: "Bomber 2" in [row["name"] for row in server.standings("nano")])
        wait_until(lambda: http.get("/api/evolver").json().get("is_live"))

        assert "max-age" in http.get("/sign-in").headers["Strict-Transport-Security"]
        assert [cookie.secure for cookie in http.cookies.jar] == [True]
        checked = {name: service for name, service in services.items() if service.check}
        for service in checked.values():
            assert (done := run(service, service.check)).returncode == 0, done.stderr
        for name in ("evolver", "mail", "worker", "web"):
            assert processes[name].stop() == 0, processes[name].log.read_text()
        for service in checked.values():
            assert run(service, service.check).returncode == 1

    with closing(Database(Settings(database_url=empty_postgres_url))) as database, database.read() as session:
        submitter = session.scalar(select(Warrior.submitter).where(Warrior.name == "Bomber 1"))
        assert submitter.endswith(Identity(network_address=VISITOR).submitter)
        assert not problems(database)
    logs = "".join(log.read_text() for log in tmp_path.glob("*.log"))
    for secret in (
        TOKEN,
        postgres.password,
        redis_server.password,
        accepted["id"],
        "private",
        "token=",
        "Traceback",
    ):
        assert secret not in logs
    lines = processes["web"].log.read_text().splitlines()
    entries = [json.loads(line) for line in lines]
    assert ("POST", 202) in [(entry.get("method"), entry.get("status")) for entry in entries]
