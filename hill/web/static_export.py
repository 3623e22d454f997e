"""Write a hill as pages that work from a folder. Start at export_hill().

The pages are the site's own, fetched as a stranger, so they hold nothing that the site would not show.
"""

import re
from collections import deque
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from posixpath import normpath
from urllib.parse import parse_qsl, urlencode, urljoin, urlsplit

from werkzeug import Response

from hill.errors import ConflictError, InvalidError
from hill.koth.hills import find_hill
from hill.storage.database import Database
from hill.storage.site_url import site_url
from hill.web.app import create_app
from hill.web.static_page import StaticPage

CSS_URL = re.compile(r'url\("([^":]+)"\)')


def export_hill(database: Database, key: str, folder: Path) -> int:
    """Returns the number of files written."""
    with database.read() as session:
        key = find_hill(session, key).key
        # An app records its address for links in mail, which must stay that of the real site.
        settings = database.settings.model_copy(update={"public_url": site_url(session, database.settings)})
    if folder.exists() and any(folder.iterdir()):
        raise ConflictError(f"{folder} is not empty. Name a new folder.")
    try:
        with closing(Database(settings)) as own:
            return Export(own, key).write_to(folder)
    except OSError as error:
        raise InvalidError(f"Cannot write {error.filename or folder}: {error.strerror}.") from None


class Export:
    """Follows the links from a hill's standings, as far as they are about that hill."""

    def __init__(self, database: Database, key: str) -> None:
        self._key = key
        self._client = create_app(database).test_client(use_cookies=False)
        self._waiting: deque[tuple[str, str]] = deque()
        self._files: set[str] = set()
        self._file_by_url: dict[str, str | None] = {}

    def write_to(self, folder: Path) -> int:
        self.file_for(f"/hills/{self._key}")
        self.file_for(f"/api/hills/{self._key}/sources.zip")
        while self._waiting:
            url, name = self._waiting.popleft()
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with self._client.get(url) as response, (folder / name).open("wb") as file:
                file.writelines(self._content(url, response))
        return len(self._files)

    def _content(self, url: str, response: Response) -> Iterable[bytes]:
        # A page may say, with 404, that some old standings are no longer kept.
        if response.status_code not in ((200, 404) if response.mimetype == "text/html" else (200,)):
            raise ConflictError(f"The export stopped, because {url} answered {response.status}.")
        if response.mimetype == "text/html":
            return [StaticPage(self.file_for).rewrite(response.get_data(as_text=True), url).encode()]
        if response.mimetype == "text/css":
            for asset in CSS_URL.findall(response.get_data(as_text=True)):
                self.file_for(urljoin(url, asset))
        return response.iter_encoded()

    def file_for(self, url: str) -> str | None:
        """The file that will hold this address of the site, or None if it is left out."""
        if url.startswith("/matches/"):  # most links are these, so they are refused at once
            return None
        if url not in self._file_by_url:
            self._file_by_url[url] = self._new_file_for(url)
        return self._file_by_url[url]

    def _new_file_for(self, url: str) -> str | None:
        parts = urlsplit(url)
        query = {
            name: value for name, value in sorted(parse_qsl(parts.query)) if (name, value) != ("page", "1")
        }
        name = self._name(normpath(parts.path), query)
        if name and name not in self._files:
            self._files.add(name)
            self._waiting.append(
                (f"{parts.path}?{urlencode(query)}" if name != "index.html" else self._home, name)
            )
        return name

    @property
    def _home(self) -> str:
        return f"/hills/{self._key}"

    def _name(self, path: str, query: dict[str, str]) -> str | None:
        if path.startswith("/static/"):
            return None if path.endswith(".js") else path.removeprefix("/")
        if found := re.fullmatch(rf"/api{self._home}/(\w+\.(?:txt|csv|json|zip))", path):
            return None if "after" in query else found[1]
        if found := re.fullmatch(r"/(warrior|challenge)s/([0-9a-f]+)", path):
            return None if query else f"{found[1]}-{found[2]}.html"
        if path == "/":
            return "index.html"
        found = re.fullmatch(rf"{self._home}(?:/([\w-]+))?", path)
        if not found or found[1] == "submit" or not all(map(str.isdecimal, query.values())):
            return None
        if {"after", "page"} <= query.keys():  # or the export would grow as the square of the hill
            return None
        words = [found[1] or ("standings" if query else "index"), *(each + query[each] for each in query)]
        return f"{'-'.join(words)}.html" if all(map(str.isidentifier, query)) else None
