"""The small site behind `corehill debug`: the workbench for local files. Start at debugger_site().

It opens no database. Every route lies under a secret path, which is all that keeps other local users and
other sites out. A cookie would not do, because browsers send one to every port of a host.
"""

import hashlib
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask, Response, render_template, request
from werkzeug.exceptions import NotFound
from werkzeug.wsgi import get_path_info

from corehill.warrior_files import read_source
from hill.errors import BadWarriorError, HillError, InvalidError
from hill.reports.duels import play_duel
from hill.rules.chosen_rules import ChosenRules
from hill.rules.matchups import Fighter, Matchup
from hill.web import security, templating
from hill.web.api.replays import recording_of
from hill.web.errors import Problem, Refusal

LOOPBACK = "127.0.0.1"


@dataclass(frozen=True)
class WatchedFiles:
    paths: Sequence[Path]
    chosen: ChosenRules
    position: int
    """Fixed for the whole session, so that each round keeps its placement after an edit."""

    def version(self) -> str:
        """Changes whenever a file's contents do. Its time may stay the same over a quick save."""
        try:
            return hashlib.sha256(repr([self._read(path) for path in self.paths]).encode()).hexdigest()
        except InvalidError as error:
            return str(error)

    def matchup(self) -> Matchup:
        count = len(self.paths)
        fighters = [Fighter.assembled(self._read(path), self.chosen, count, str(path)) for path in self.paths]
        return Matchup(fighters, self.chosen, self.position)

    @staticmethod
    def _read(path: Path) -> bytes:
        try:
            return read_source(path)
        except OSError as error:  # many editors remove a file for a moment as they save it
            raise InvalidError(f"{path} cannot be read: {error.strerror}.") from None


def debugger_site(files: WatchedFiles, secret: str, first_round: int = 1) -> WSGIApplication:
    """Serves the workbench at /SECRET/, and nothing anywhere else."""
    app = Flask("hill.web", root_path=str(Path(security.__file__).parent))
    app.config["TRUSTED_HOSTS"] = [LOOPBACK, "localhost"]  # against a site that points its own name here
    templating.init_app(app)

    @app.get("/")
    def page() -> str:
        names = [path.name for path in files.paths]
        return render_template(
            "learn/debug.html", names=names, rules=files.chosen.summary(), round=first_round
        )

    @app.get("/version")
    def version() -> dict[str, str]:
        return {"version": files.version()}

    @app.get("/report")
    def report() -> dict[str, Any]:
        return play_duel(files.matchup(), request.args.get("seat", 1, type=int)).model_dump()

    @app.get("/replay")
    def replay() -> Response:
        return recording_of(files.matchup(), request.args.get("round", 1, type=int))

    @app.errorhandler(HillError)
    def refuse(error: HillError) -> tuple[dict[str, Any], int]:
        problems = list(map(Problem.of, error.errors)) if isinstance(error, BadWarriorError) else []
        return Refusal(message=str(error), errors=problems).model_dump(), error.status

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(security.HEADERS | {"Cache-Control": "no-store"})
        return response

    return _under_secret_path(app, secret)


def _under_secret_path(app: WSGIApplication, secret: str) -> WSGIApplication:
    prefix = f"/{secret}"

    def guarded(environ: WSGIEnvironment, start_response: StartResponse) -> Any:
        if not secrets.compare_digest(get_path_info(environ)[: len(prefix)].encode(), prefix.encode()):
            return NotFound("Open the whole address that the command printed.")(environ, start_response)
        environ["SCRIPT_NAME"], environ["PATH_INFO"] = prefix, environ["PATH_INFO"][len(prefix) :]
        return app(environ, start_response)

    return guarded
