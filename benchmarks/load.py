"""Readers and a steady flow of challenges on a server that this starts on loopback. Linux only.

It fails if any request gets a 5xx or no answer.
"""

import itertools
import random
import re
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import httpx

from benchmarks.archive import options_parser, warriors_of
from testbed.cluster import WORKER_IS_READY, running_cluster
from testbed.servers import running_server

HILL = "nano"
SAMPLES = 10
READER_PAUSE_SECONDS = 0.5  # on average; a browser that follows a challenge asks about as often
CHALLENGE_SECONDS = 0.5
NO_ANSWER = 599
PATHS = (
    *("/", "/hills/{hill}", "/warriors/{warrior}", "/challenges/{challenge}", "/healthz"),
    *("/api/hills/{hill}", "/api/warriors/{warrior}", "/api/challenges/{challenge}"),
)


class Traffic:
    def __init__(self, url: str) -> None:
        self.url = url
        self.stopping = threading.Event()
        self.statuses: list[int] = []
        self.accepted: list[dict[str, object]] = []

    def read(self, seed: int) -> None:
        rng = random.Random(seed)
        with self.client() as http:
            while not self.stopping.wait(rng.uniform(0, 2 * READER_PAUSE_SECONDS)):
                if self.accepted:
                    self._request(http, "GET", rng.choice(PATHS).format(**rng.choice(self.accepted)))

    def challenge(self, sources: list[str]) -> None:
        with self.client() as http:
            for source in itertools.cycle(sources):
                due = time.monotonic() + CHALLENGE_SECONDS
                response = self._request(http, "POST", f"/api/hills/{HILL}/challenges?publish=true", source)
                if response.status_code == 202:
                    receipt = response.json()
                    self.accepted.append(
                        {"hill": HILL, "challenge": receipt["id"], "warrior": receipt["warrior_id"]}
                    )
                if self.stopping.wait(due - time.monotonic()):
                    return

    def client(self) -> httpx.Client:
        return httpx.Client(base_url=self.url, timeout=30, trust_env=False)

    def _request(self, http: httpx.Client, method: str, path: str, body: str | None = None) -> httpx.Response:
        try:
            response = http.request(method, path, content=body)
        except httpx.TransportError:
            response = httpx.Response(NO_ANSWER)
        self.statuses.append(response.status_code)
        return response


@contextmanager
def server(is_embedded: bool) -> Iterator[tuple[str, dict[str, int]]]:
    """Its address, and its processes by name."""
    settings = {"classic_hills": HILL, "submissions_per_hour": 10**6}
    with tempfile.TemporaryDirectory() as folder:
        if is_embedded:
            with running_server(Path(folder), database_url="", broker_url="", **settings) as single:
                yield single.url, {"serve": single.process.pid}
            return
        with running_cluster(Path(folder), {"on_disk": True, "fsync": "on"}, **settings) as cluster:
            web, worker = cluster.start_web(), cluster.start_worker()
            worker.says(WORKER_IS_READY)
            yield web.url, {"web": web.process.pid, "worker": worker.process.pid}


def megabytes(pid: int) -> float:
    resident = re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
    assert resident, "a process of the server has ended"
    return int(resident[1]) / 1024


def watch(traffic: Traffic, processes: dict[str, int], seconds: float) -> None:
    print("| Seconds | Requests | Challenges | 5xx |", *(f"{name} MB |" for name in processes))
    print("| --- " * (4 + len(processes)) + "|")
    memory = []
    for sample in range(1, SAMPLES + 1):
        time.sleep(seconds / SAMPLES)
        memory.append([megabytes(pid) for pid in processes.values()])
        failures = sum(status >= 500 for status in traffic.statuses)
        counts = round(seconds * sample / SAMPLES), len(traffic.statuses), len(traffic.accepted), failures
        print("|", *(f"{figure:.0f} |" for figure in (*counts, *memory[-1])), flush=True)
    for name, halfway, last in zip(processes, memory[SAMPLES // 2 - 1], memory[-1], strict=True):
        print(f"\nMemory of {name} at the end against halfway: {last / halfway:.3f}", end="")


def main() -> None:
    parser = options_parser(__doc__)
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--readers", type=int, default=50)
    parser.add_argument("--embedded", action="store_true", help="`corehill serve` on SQLite, without Redis")
    options = parser.parse_args()
    sources = [warrior.load_file() for warrior in warriors_of(options.archive, HILL)]
    with server(options.embedded) as (url, processes), ThreadPoolExecutor(options.readers + 1) as pool:
        traffic = Traffic(url)
        clients = [pool.submit(traffic.challenge, sources)]
        clients += [pool.submit(traffic.read, seed) for seed in range(options.readers)]
        try:
            watch(traffic, processes, options.seconds)
        finally:
            traffic.stopping.set()
        for client in clients:
            client.result()
        with traffic.client() as http:
            reports = (http.get(f"/api/challenges/{each['challenge']}").json() for each in traffic.accepted)
            print("\nChallenges by status:", dict(Counter(report["status"] for report in reports)))
    print("Answers by status:", dict(sorted(Counter(traffic.statuses).items())))
    sys.exit(max(traffic.statuses) >= 500)


if __name__ == "__main__":
    main()
