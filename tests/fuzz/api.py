"""Fuzz the JSON API with schemathesis, on a server of its own: `python -m tests.fuzz.api`."""

import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import httpx

from testbed.servers import running_server, wait_until
from tests.support.hills import bomber

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
SETTINGS = {"classic_hills": "nano", "default_hill": "nano", "mail": False, "worker_cores": 1}
OPERATOR = {"name": "Fuzzer", "password": "long enough"}
# Most requests name things that exist, or they would all end at a 404.
CONFIGURATION = """
[dictionaries]
hills = {{ values = ["nano"] }}
ids = {{ values = [1, 2, 3, {warrior_id}] }}
challenges = {{ values = ["{id}"] }}
rounds = {{ values = [1, 2, 142] }}
names = {{ values = ["Fuzzer", "nano", "other"] }}
passwords = {{ values = ["long enough"] }}
sources = {{ values = ["jmp 0", "mov 0, 1", "x equ x\\ndat x"] }}

[parameters]
"path.key" = {{ dictionary = "hills", probability = 0.8 }}
"path.warrior_id" = {{ dictionary = "ids", probability = 0.8 }}
"path.match_id" = {{ dictionary = "ids", probability = 0.8 }}
"path.challenge_id" = {{ dictionary = "challenges", probability = 0.8 }}
"body.hill" = {{ dictionary = "hills", probability = 0.8 }}
"body.rules" = {{ dictionary = "hills", probability = 0.8 }}
"body.round" = {{ dictionary = "rounds", probability = 0.8 }}
"body.name" = {{ dictionary = "names", probability = 0.5 }}
"body.key" = {{ dictionary = "names", probability = 0.8 }}
"body.password" = {{ dictionary = "passwords", probability = 0.5 }}
"body.source" = {{ dictionary = "sources", probability = 0.5 }}
"body.first" = {{ dictionary = "sources", probability = 0.8 }}
"body.second" = {{ dictionary = "sources", probability = 0.8 }}
"""


def operator_token(server):
    link = wait_until(lambda: re.search(r"/setup\?token=\w+", server.log.read_text()))[0]
    with httpx.Client(base_url=server.url, timeout=60, trust_env=False) as browser:
        csrf_token = re.search(r'name="csrf_token"[^>]* value="([^"]+)"', browser.get(link).text)[1]
        assert browser.post(link, data=OPERATOR | {"csrf_token": csrf_token}).status_code == 303
    return server.http.post("/api/tokens", json=OPERATOR).json()["token"]


@click.command()
@click.option("--seconds", default=120, show_default=True, help="Half as a stranger, half as an operator.")
@click.option("--seed", default=1, show_default=True)
def main(seconds, seed):
    """Fails on any 5xx, and on any answer that the OpenAPI document does not describe."""
    with (
        TemporaryDirectory() as folder,
        running_server(Path(folder, "data"), **SETTINGS) as server,
    ):
        accepted = server.send("nano", bomber(1))
        server.result(accepted)
        Path(folder, "schemathesis.toml").write_text(CONFIGURATION.format(**accepted))
        run = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json"]
        run += [f"--checks={CHECKS}", f"--max-time={seconds // 2}", f"--seed={seed}", "--warnings=off"]
        run += ["--phases=coverage,fuzzing", "--suppress-health-check=all", "--max-redirects=0"]
        operator = [
            f"--header=Authorization: Bearer {operator_token(server)}",
            "--exclude-path=/api/me/tokens/{token_id}",  # it would revoke its own token
        ]
        statuses = [subprocess.run([*run, *role], cwd=folder).returncode for role in ([], operator)]
        if any(statuses):
            sys.exit(f"The server's log:\n{server.log.read_text()}")


if __name__ == "__main__":
    main()
