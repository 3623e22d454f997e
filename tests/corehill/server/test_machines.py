"""A real server on a machine with few files, a full disk, or odd file types."""

import re
import resource
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import pytest

from testbed import needs
from testbed.servers import running_server, wait_until
from tests.support.hills import bomber, make_hill, problems


@pytest.mark.parametrize(("hard_limit", "connections"), [(4096, 300), (256, 150)])
def test_many_idle_browsers_keep_nobody_out_when_few_files_may_be_open(tmp_path, hard_limit, connections):
    if resource.getrlimit(resource.RLIMIT_NOFILE)[0] < 2 * connections:
        needs.missing(f"`ulimit -n` of {2 * connections}")
    prelude = f"import resource; resource.setrlimit(resource.RLIMIT_NOFILE, (256, {hard_limit}))"
    with running_server(tmp_path, prelude=prelude) as server, ExitStack() as kept_open:
        for _ in range(connections):
            connection = HTTPConnection(server.url.removeprefix("http://"), timeout=30)
            kept_open.enter_context(closing(connection)).request("GET", "/static/logo.svg")
            answer = connection.getresponse()
            assert (answer.status, answer.read()[:1]) == (200, b"<")
    assert ("reached the connection limit" in server.log.read_text()) == (hard_limit == 256)
    assert "Traceback" not in server.log.read_text()


def test_scripts_keep_their_type_whatever_the_system_calls_them(tmp_path):
    prelude = "import mimetypes; mimetypes.add_type('text/plain', '.js')"
    with running_server(tmp_path, prelude=prelude) as server:
        scripts = re.findall(r'"(/static/[^"]+\.js)"', server.http.get("/playground").text)
        types = {server.http.get(script).headers["Content-Type"] for script in scripts}
    assert types == {"text/javascript; charset=utf-8"}


def test_health_fails_while_the_disk_is_full_and_recovers_by_itself(database):
    if not hasattr(resource, "prlimit"):
        needs.missing("Linux's prlimit")
    make_hill(database)
    with running_server(database.settings.data) as server:
        server.result(server.send("test", bomber(1)))
        usual = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
        # The log is shorter than this, but the database's files are not.
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (4000, usual[1]))
        for number in range(2, 12):
            refused = server.http.post("/api/hills/test/challenges", content=bomber(number))
            assert (refused.status_code, "disk" in refused.json()["message"]) == (503, True)
            assert {server.http.get(path).status_code for path in ("/healthz", "/healthz/queue")} == {503}
        assert server.http.get("/hills/test").status_code == 200

        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, usual)
        wait_until(lambda: server.http.get("/healthz").status_code == 200)
        assert server.result(server.send("test", bomber(2)))["status"] == "done"
    assert server.log.read_text().count("outage=disk") == 1
    assert "Traceback" not in server.log.read_text()
    assert not problems(database)
