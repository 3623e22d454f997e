"""Run `corehill` as a real process, or a WSGI app in a thread."""

import os
import re
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
from werkzeug.serving import make_server

PATIENCE_SECONDS = 180  # the first run on a machine compiles the simulator


def corehill(*arguments, **options):
    command = [sys.executable, "-m", "corehill", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_SECONDS, **options)


def wait_until(condition):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return value


@dataclass
class Server:
    process: subprocess.Popen
    url: str
    http: httpx.Client
    log: Path

    def send(self, key, source, **params):
        response = self.http.post(f"/api/hills/{key}/challenges", content=source, params=params)
        assert response.status_code == 202, response.text
        return response.json()

    def result(self, accepted):
        def finished():
            report = self.http.get(self.http.base_url.join(accepted["url"])).json()
            return report["status"] in ("done", "failed") and report

        return wait_until(finished)

    def standings(self, key):
        return self.http.get(f"/api/hills/{key}").json()["standings"]


@contextmanager
def running_server(data, *options, prelude="", **settings):
    """`corehill serve` on a free port. It opens no classic hill unless `classic_hills="nano"` or so.

    The prelude is Python that the process runs first, to plant a fault.
    """
    settings = {"classic_hills": "none", "evolver": False} | settings
    environment = os.environ | {f"COREHILL_{name.upper()}": str(value) for name, value in settings.items()}
    data.mkdir(exist_ok=True)
    log = data / "serve.log"
    with log.open("w") as output:
        program = f"{prelude}\nfrom corehill.cli import main; main()"
        command = [sys.executable, "-c", program, "serve", "--data", str(data), "--port", "0", *options]
        process = subprocess.Popen(command, stdout=output, stderr=output, env=environment)

    def address():
        assert process.poll() is None, log.read_text()
        return re.search(r"is serving (http://\S+) ", log.read_text())

    try:
        url = wait_until(address)[1]
        with httpx.Client(base_url=url, timeout=60, trust_env=False) as http:
            yield Server(process, url, http, log)
    finally:
        process.kill()
        process.wait()


@contextmanager
def serving(app):
    """Serve a WSGI app on a free local port, and give its address."""
    server = make_server("127.0.0.1", 0, app, threaded=True)
    thread = threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.02})
    thread.start()
    try:
        yield f"http://127.0.0.1:{server.port}"
    finally:
        server.shutdown()
        thread.join()
