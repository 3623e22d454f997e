"""`corehill serve` from a read-only installation, as its unit starts it."""

import re
import subprocess

import httpx

from hill.koth.starters import starter_sources
from testbed import needs
from testbed.processes import started
from testbed.servers import Server
from tests.support.deployments import replaced, unit_service
from tests.support.hills import bomber
from tests.support.installing import ROOT, installed

NOT_SHIPPED = ("benchmarks", "testbed", "tests")
SMALL = "COREHILL_PORT=0\nCOREHILL_SMTP_PORT=0\nCOREHILL_CLASSIC_HILLS=nano\nCOREHILL_EVOLVER=false"


def git(*arguments):
    if not (ROOT / ".git").exists():
        needs.missing("a git checkout")
    return subprocess.check_output([needs.program("git"), "-C", ROOT, *arguments], text=True)


def check_that_it_ranks_a_warrior(installation, tmp_path):
    places = {
        "/opt/corehill": installation.prefix,
        "/var/lib/corehill": installation.writable(),
        "/var/cache/corehill": installation.warm_cache(),
    }
    unit = unit_service("serve", SMALL)
    command = [replaced(word, places) for word in unit.command]
    options = installation.options(
        {name: replaced(value, places) for name, value in unit.environment.items()}
    )
    assert subprocess.run(["test", "-w", installation.prefix / "lib"], **options).returncode == 1

    with (
        started(tmp_path, command, **options) as serve,
        httpx.Client(base_url=serve.says(r"is serving (\S+) ")[1], timeout=60, trust_env=False) as http,
    ):
        server = Server(serve.process, str(http.base_url), http, serve.log)
        result = server.result(server.send("nano", bomber(1)))
        assert len(result["opponents"]) == len(starter_sources("nano")) > 0
        page = http.get("/hills/nano").text
        assert "Bomber 1" in page
        assets = re.findall(r'"(/static/[^"]+)"', page)
        assert {http.get(asset).status_code for asset in assets} == {200}
        assert serve.stop() == 0
    assert "Traceback" not in serve.log.read_text()


def test_a_wheel_ranks_a_warrior(from_wheel, tmp_path):
    check_that_it_ranks_a_warrior(from_wheel, tmp_path)


def test_a_git_url_ranks_a_warrior(tmp_path):
    with installed(f"git+{ROOT.as_uri()}@{git('rev-parse', 'HEAD').strip()}") as installation:
        check_that_it_ranks_a_warrior(installation, tmp_path)


def test_a_wheel_holds_every_file_of_every_package(from_wheel):
    packages = [
        path.parent.name for path in ROOT.glob("*/__init__.py") if path.parent.name not in NOT_SHIPPED
    ]
    [site_packages] = from_wheel.prefix.glob("lib/*/site-packages")
    tracked = git("ls-files", *packages).splitlines()
    assert [name for name in tracked if (ROOT / name).exists() and not (site_packages / name).exists()] == []
