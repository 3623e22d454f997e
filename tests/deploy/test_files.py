"""What Compose and systemd themselves say of the deployment files."""

import json
import re
import shutil
import subprocess
import sys
import tomllib

import pytest

from hill.settings import ENV_PREFIX, OTHER_VARIABLES, Settings
from testbed import needs
from tests.support.deployments import DEPLOY, UNITS, compose_config, filled_in
from tests.support.installing import ROOT

REQUIRED = ("POSTGRES_PASSWORD", "REDIS_PASSWORD", "COREHILL_EVOLVER_TOKEN", "COREHILL_PUBLIC_URL")


def config(folder, *given):
    return compose_config(folder, filled_in(DEPLOY / "compose.env", dict.fromkeys(given, "hunter2")))


@pytest.mark.parametrize("name", REQUIRED)
def test_compose_has_no_default_for(tmp_path, name):
    refused = config(tmp_path, *set(REQUIRED) - {name})
    assert refused.returncode != 0
    assert name in refused.stderr


def test_compose_publishes_only_web_and_mail_and_keeps_the_evolver_from_storage(tmp_path):
    services = json.loads(config(tmp_path, *REQUIRED).stdout)["services"]
    published = {name: each["ports"][0]["host_ip"] for name, each in services.items() if "ports" in each}
    assert published == {"web": "127.0.0.1", "mail": "127.0.0.1"}
    assert not any("container_name" in each for each in services.values()), "a named container cannot scale"
    assert not set(services["evolver"]["networks"]) & set(services["postgres"]["networks"])
    assert "COREHILL_DATABASE_URL" not in services["evolver"]["environment"]
    assert services["evolver"]["cpu_shares"] < services["worker"].get("cpu_shares", 1024)


def test_systemd_accepts_the_units(tmp_path):
    shutil.copytree(UNITS, tmp_path, dirs_exist_ok=True)
    units = sorted(tmp_path.glob("*.service"))
    for unit in units:  # it checks that the program exists
        unit.write_text(unit.read_text().replace("/opt/corehill/bin/corehill", sys.executable))
    verified = subprocess.run(
        [needs.program("systemd-analyze"), "verify", *units], capture_output=True, text=True
    )
    assert verified.returncode == 0, verified.stderr
    assert "corehill" not in verified.stderr  # an unknown key is only a warning


def test_the_files_name_only_real_settings():
    files = [ROOT / "docker-compose.yml", *filter(lambda path: path.is_file(), DEPLOY.rglob("*"))]
    named = {name for path in files for name in re.findall(rf"{ENV_PREFIX}(\w+)", path.read_text())}
    assert named <= {name.upper() for name in Settings.model_fields} | OTHER_VARIABLES


def test_the_image_is_built_from_every_package():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    packages = project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    let_in = re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text(), re.MULTILINE)
    assert {*packages, project["project"]["readme"]} <= set(let_in)
