"""Read the commands and environments that the deployment files name."""

import json
import os
import re
import shlex
import subprocess
from collections import defaultdict
from contextlib import contextmanager
from typing import NamedTuple

from testbed import needs
from testbed.backends import free_port
from testbed.certificates import self_signed_certificate
from testbed.processes import started
from tests.support.installing import ROOT

DEPLOY = ROOT / "deploy"
UNITS = DEPLOY / "systemd"


class Service(NamedTuple):
    command: list
    environment: dict
    check: list = ()


def replaced(text, replacements):
    """In one pass, so that nothing that was put in is replaced again."""
    return re.sub("|".join(map(re.escape, replacements)), lambda found: str(replacements[found[0]]), text)


def filled_in(template, values):
    """An example file of variables, as an operator would complete it. Lines with no value given stay."""
    text = template.read_text()
    for name, value in values.items():
        text = re.sub(
            rf"^#?{name}=(.*)", rf"{name}=\1" if value is None else f"{name}={value}", text, flags=re.M
        )
        assert f"\n{name}=" in text, f"{template.name} does not offer {name}"
    return text


def compose_config(folder, variables):
    (folder / ".env").write_text(variables)
    command = [needs.program("docker-compose"), "--project-directory", folder]
    command += ["--file", ROOT / "docker-compose.yml", "config", "--format", "json"]
    return subprocess.run(command, capture_output=True, text=True, env={"PATH": os.defpath, "HOME": folder})


def compose_services(folder, variables):
    config = compose_config(folder, variables)
    assert config.returncode == 0, config.stderr
    image = dict(re.findall(r"^ENV (\w+)=(.*)", (DEPLOY / "Dockerfile").read_text(), re.MULTILINE))
    image["PATH"] = image["PATH"].replace("$PATH", os.defpath)
    return {
        name: Service(
            service["command"],
            image | service["environment"],
            service.get("healthcheck", {}).get("test", [])[1:],
        )
        for name, service in json.loads(config.stdout)["services"].items()
        if "build" in service
    }


def unit_service(name, variables):
    lines = defaultdict(list)
    for path in (UNITS / f"corehill-{name}.service", *UNITS.glob("corehill-.service.d/*.conf")):
        for key, value in re.findall(r"^(\w+)=(.*)", path.read_text(), re.MULTILINE):
            lines[key] += shlex.split(value)
    environment = dict(each.split("=", 1) for each in lines["Environment"])
    environment |= dict(re.findall(r"^(\w+)=(.*)", variables, re.MULTILINE))
    for unset in lines["UnsetEnvironment"]:
        environment.pop(unset, None)
    return Service(lines["ExecStart"], environment)


@contextmanager
def proxying(folder, web_port, tls_port, path):
    """nginx with deploy/nginx.conf, on loopback. Yields its certificate, which is for localhost."""
    certificate, _ = self_signed_certificate(folder)
    site = replaced(
        (DEPLOY / "nginx.conf").read_text(),
        {
            "listen 80": f"listen 127.0.0.1:{free_port()}",
            "listen 443": f"listen 127.0.0.1:{tls_port}",
            "listen [::]": "# listen [::]",
            "127.0.0.1:8000": f"127.0.0.1:{web_port}",
            "/etc/letsencrypt/live/hill.example.org": folder,
            "/var/log/nginx": folder,
            "location / ": f"location {path}/ ",
        },
    )
    buffers = "".join(
        f"{kind}_temp_path {folder}/{kind};" for kind in ("client_body", "proxy", "fastcgi", "scgi", "uwsgi")
    )
    config = folder / "nginx.conf"
    config.write_text(
        f"daemon off; master_process off; pid {folder}/nginx.pid; events {{}} http {{ {buffers}\n{site} }}"
    )
    with started(folder, [needs.program("nginx", ["/usr/sbin"]), "-e", "stderr", "-c", config]):
        yield certificate
