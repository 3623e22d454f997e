"""Pages, API calls, mail and commands at a usual size and at ten times that, in processor time.

All run in this process, so starting Python is left out. Stored matches have made-up results.
"""

import io
import re
import tempfile
import threading
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import count
from pathlib import Path

from click.testing import CliRunner
from flask.testing import FlaskClient
from sqlalchemy import func, select

import mars
from benchmarks import classes
from benchmarks.archive import entrants, options_parser
from benchmarks.hill_growth import KEY, TERMS, grow, open_database, seconds_for
from corehill.cli import main as corehill
from hill.classrooms import deadlines
from hill.classrooms.roles import editing
from hill.classrooms.scoring import keep_score
from hill.koth.hills import create_hill
from hill.mail.gateway import receive
from hill.mail.sending import send_due
from hill.notices.sending import send_notices
from hill.notices.targets import add_target
from hill.storage.database import Database
from hill.storage.models import Match, Warrior
from hill.storage.models.base import utc_now
from hill.web.app import create_app
from testbed.following import catch_up
from worker.loop import Worker
from worker.settling import settle_complete_jobs
from worker.wiring import connect_listeners

QUICK_SECONDS = 0.3  # quicker work is done three times, and its best time counts

HILL_PAGES = (
    *(f"/hills/{KEY}/{page}" for page in ("players", "styles", "matrix", "history")),
    *(f"/api/hills/{KEY}{part}" for part in ("", "/players", "/styles", "/matrix", "/sources.zip")),
    *("/search?q=unknown", "/authors?name=Anonymous", "/llms.txt", "/warriors/{warrior}"),
    *("/matches/{match}", "/api/matches/{match}/explanation?seat=1", "/operator", f"/operator/hills/{KEY}"),
)
CLASS_PAGES = (
    *("overview", "students", "to-confirm", "projector", "copies", "results", "marks", "sources", "record"),
    *(f"files/{file}" for file in ("grades.csv", "matches.csv", "bundle.json", "report.html")),
)

Works = Iterator[tuple[str, Callable[[], object]]]
"""Each piece of work with its name. It is done before the next is made ready."""


def command(*arguments: object) -> None:
    result = CliRunner().invoke(corehill, list(map(str, arguments)), catch_exceptions=False)
    if result.exit_code:
        raise SystemExit(result.output)


def request(client: FlaskClient, url: str, method: str = "GET", **options: object) -> None:
    with client.open(url, method=method, buffered=True, follow_redirects=True, **options) as response:
        if response.status_code != 200:
            raise SystemExit(f"{url} answered {response.status_code}: {response.text[:500]}")


def form_token(client: FlaskClient) -> str:
    return re.findall(r'name="csrf-token" content="(.+?)"', client.get("/").text)[0]


def signed_in(database: Database) -> FlaskClient:
    client = create_app(database).test_client()
    form = {"csrf_token": form_token(client), "name": classes.TEACHER, "password": classes.PASSWORD}
    request(client, "/sign-in", "POST", data=form)
    return client


def moodle_download(students: int) -> bytes:
    with zipfile.ZipFile(data := io.BytesIO(), "w") as download:
        for number in range(students):
            name = f"Student {number}_{9000 + number}_assignsubmission_file/mine.red"
            download.writestr(name, classes.warrior(number))
    return data.getvalue()


@contextmanager
def webhook() -> Iterator[str]:
    """A local server that takes any notice."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            self.send_response_only(204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"json://127.0.0.1:{server.server_port}"
        server.shutdown()


def play_by_mail(database: Database, number: int) -> None:
    heading = f"From: player{number}@example.org\nTo: hill@localhost\nMessage-ID: <{number}@example.org>\n\n"
    source = f";redcode-{KEY}\n;name Mailed {number}\nspl #0, <{number}\nmov.i -20, <-1\njmp -1\nend\n"
    receive(database, (heading + source).encode())
    worker = Worker(database)
    settle_complete_jobs(database)
    while worker.fight_next():
        settle_complete_jobs(database)
    later = utc_now() + timedelta(minutes=10 * (1 + number))  # past any pause between two notices
    notices = send_notices(database, later)
    for notice in notices:
        notice.join()
    if not (send_due(database, later) and notices):
        raise SystemExit("A mailed challenge got no reply, or no notice.")


def on_a_server(folder: Path, warriors: list[mars.Warrior]) -> Works:
    """A class with as many students as the hill has warriors."""
    data, numbers, mails = folder / "data", count(), count()
    with open_database(data) as database:
        classroom = classes.open_class(database, len(warriors), rounds=1)
        client, pages = signed_in(database), f"/classes/{classroom.key}"
        download, token = moodle_download(len(warriors)), form_token(client)

        def upload() -> None:
            form = {"csrf_token": token, "download": (io.BytesIO(download), "download.zip")}
            request(client, f"{pages}/download", "POST", data=form)

        yield "A class takes a Moodle download", upload
        classes.store_ties(database, classroom, left_to_fight=0)
        with editing(database, classroom.id, classes.TEACHER, utc_now(), agreed=True) as edit:
            deadlines.end_now(edit)
        for _ in range(3):  # it starts, fights what is left, and judges
            keep_score(database, utc_now() + timedelta(minutes=10))
            Worker(database).drain()
            settle_complete_jobs(database)
        for page in CLASS_PAGES:
            yield f"A class's `{page}`", partial(request, client, f"{pages}/{page}")
        with database.write() as session:
            create_hill(session, KEY, TERMS)
        grow(database, warriors, by_import=True)
        catch_up(database)
        with database.read() as session:
            warrior, match = (session.scalar(select(func.min(each.id))) for each in (Warrior, Match))
        for page in HILL_PAGES:
            yield f"`{page}`", partial(request, client, page.format(warrior=warrior, match=match))
        with webhook() as url:
            add_target(database, url)
            yield (
                "A mailed challenge, its reply and its notice",
                lambda: play_by_mail(database, next(mails)),
            )
    on_server = "--data", data
    yield "`hill export`", lambda: command("hill", "export", KEY, folder / f"{next(numbers)}", *on_server)
    yield "`hill erase`", lambda: command("hill", "erase", warrior + next(numbers), "--yes", *on_server)
    yield "`backup`", lambda: command("backup", folder / f"{next(numbers)}.backup", *on_server)
    backup = next(folder.glob("*.backup"))
    yield "`restore`", lambda: command("restore", backup, "--data", folder / f"{next(numbers)}")


def with_files(folder: Path, warriors: list[mars.Warrior]) -> Works:
    """As many opponents or students as warriors, and ten times as many rounds."""
    size, opponents = len(warriors), folder / "opponents"
    opponents.mkdir()
    for number, warrior in enumerate(warriors):
        (opponents / f"{number}.red").write_text(warrior.load_file())
    first, second, nano = opponents / "0.red", opponents / "1.red", ("--rules", "nano")
    yield "`bench --baseline`", partial(command, "bench", first, opponents, "--baseline", second, *nano)
    yield "`explain`", partial(command, "explain", first, second, "--rounds", 10 * size, *nano)
    (imp := folder / "imp.red").write_text("mov 0, 1")
    yield (
        "`trace`, of 100 cycles times the size",
        partial(command, "trace", imp, imp, "--max-cycles", 100 * size),
    )
    with open_database(folder / "data") as database:
        duel = {"rules": "nano", "first": first.read_text(), "second": second.read_text(), "explain": 1}
        client, duel = create_app(database).test_client(), duel | {"rounds": 10 * size}
        yield "`POST /api/duels`", partial(request, client, "/api/duels", "POST", json=duel)
    (download := folder / "download.zip").write_bytes(moodle_download(size))
    (roster := folder / "roster.csv").write_text(
        "ID,Name\n" + "".join(f"{number},Student {number}\n" for number in range(size))
    )
    files = [f"--{name}={folder / name}" for name in ("csv", "html", "grades", "bundle")]
    run = "tournament", "run", download, "--roster", roster, "--rounds", 1, *nano, *files
    yield "`tournament run --roster`, one round", partial(command, *run)


def best_seconds(work: Callable[[], object]) -> float:
    seconds = seconds_for(work)
    return seconds if seconds > QUICK_SECONDS else min(seconds_for(work), seconds_for(work))


def main() -> None:
    parser = options_parser(__doc__)
    parser.add_argument("--size", type=int, default=50, help="of the usual hill, class or folder")
    options = parser.parse_args()
    mars.warm_up()
    connect_listeners()
    columns = []
    for size in (options.size, 10 * options.size):
        warriors = entrants(options.archive / "nano", TERMS.rules, size)
        with tempfile.TemporaryDirectory() as name:
            works = (each for part in (on_a_server, with_files) for each in part(Path(name), warriors))
            columns.append({label: best_seconds(work) for label, work in works})
    usual, large = columns
    print(f"| Work | ms at {options.size} | ms at {10 * options.size} | Ratio |\n" + "| --- " * 4 + "|")
    for label in sorted(large, key=lambda label: -large[label]):
        times = f"{1000 * usual[label]:,.0f} | {1000 * large[label]:,.0f}"
        print(f"| {label} | {times} | {large[label] / usual[label]:.1f} |")


if __name__ == "__main__":
    main()
