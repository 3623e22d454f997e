"""A new server on an empty cache: how soon pages answer, and how soon a bred warrior enters the nano hill."""

import argparse
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import httpx

POLL_SECONDS = 0.25
PATIENCE_SECONDS = 600
LIMIT_SECONDS = 120  # for the first bred warrior


def residents(http: httpx.Client, origin: str) -> bool:
    return any(row["origin"] == origin for row in http.get("/api/hills/nano").json()["standings"])


MILESTONES: dict[str, Callable[[httpx.Client], bool]] = {
    "`/healthz` answers": lambda http: http.get("/healthz").is_success,
    "The home page answers": lambda http: http.get("/").is_success,
    "A starter is ranked on nano": lambda http: residents(http, "starter"),
    "A bred warrior enters nano": lambda http: residents(http, "evolved"),
}


def watch(server: "subprocess.Popen[bytes]", port: int, began: float) -> dict[str, float]:
    """Seconds from the start to each milestone, and the slowest page on the way."""
    seconds, slowest = {}, 0.0
    with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False) as http:
        for label, is_reached in MILESTONES.items():
            while label not in seconds:
                if server.poll() is not None or time.monotonic() > began + PATIENCE_SECONDS:
                    sys.exit(f"This did not happen: {label}.")
                with suppress(httpx.ConnectError):
                    slowest = max(slowest, http.get("/hills/nano").elapsed.total_seconds())
                    if is_reached(http):
                        seconds[label] = time.monotonic() - began
                        break
                time.sleep(POLL_SECONDS)
    return seconds | {"The slowest standings page meanwhile": slowest}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--warm", action="store_true", help="use this machine's compiled simulator")
    is_warm = parser.parse_known_args()[0].warm
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        environment = {name: value for name, value in os.environ.items() if not name.startswith("COREHILL_")}
        environment |= {} if is_warm else {"MARS_CACHE_DIR": str(Path(folder, "cache"))}
        command = [sys.executable, "-m", "corehill", "serve", "--data", folder, "--port", str(port)]
        began = time.monotonic()
        with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as server:
            try:
                seconds = watch(server, port, began)
            finally:
                server.terminate()
    print(f"| From `corehill serve` | Seconds | Share of {LIMIT_SECONDS} s |\n| --- | --- | --- |")
    for label, taken in seconds.items():
        print(f"| {label} | {taken:.2f} | {taken / LIMIT_SECONDS:.3f} |")


if __name__ == "__main__":
    main()
