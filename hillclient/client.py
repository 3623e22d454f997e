"""Call a server's API, for the commands and the evolver. Answers are JSON, as /openapi.json describes."""

import math
import time
import uuid
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Self
from urllib.parse import quote

import httpx

from hillclient.errors import ClientError, RefusedError, UnreachableError

Json = dict[str, Any]

TIMEOUT_SECONDS = 60
PAGE_ROWS = 1000  # the most that the server gives
PROGRESS_SECONDS = 2  # between two reports of an unfinished challenge
OUTAGE_SECONDS = 60  # outlasts a restart of the server
RESEND_SECONDS = 1
KEYED_METHODS = ("POST", "PATCH", "DELETE")  # a GET or a PUT does no harm twice
LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Client:
    """Every method raises a ClientError if it fails."""

    def __init__(self, url: str, token: str | None = None, headers: Mapping[str, str] | None = None) -> None:
        self.url = url.rstrip("/")
        try:
            base = httpx.URL(self.url)
        except httpx.InvalidURL:
            base = httpx.URL()
        if base.scheme not in ("http", "https") or not base.host:
            raise ClientError(f"{url!r} is no server's address. Write it like http://localhost:8000.")
        if token and not (token.isascii() and token.isprintable()):
            raise ClientError("The API token holds characters that no token has.")
        self._http = httpx.Client(
            base_url=base,
            headers={**(headers or {}), **({"Authorization": f"Bearer {token.strip()}"} if token else {})},
            timeout=TIMEOUT_SECONDS,
            trust_env=base.host not in LOOPBACK,  # a proxy cannot reach this machine's own server
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def request(self, method: str, path: str, **options: Any) -> httpx.Response:
        """Send a request. If a write's answer is lost, it is sent again under the same Idempotency-Key."""
        if method not in KEYED_METHODS:
            return self._send(method, path, **options)
        options["headers"] = headers = httpx.Headers(options.get("headers"))
        headers.setdefault("Idempotency-Key", str(uuid.uuid4()))
        lost_at = None
        while True:
            try:
                return self._send(method, path, **options)
            except ClientError as error:
                if lost_at is None and error.may_have_acted:
                    lost_at = time.monotonic()
                is_outage = error.is_passing and not (isinstance(error, RefusedError) and error.status == 429)
                if lost_at is None or not is_outage or time.monotonic() - lost_at > OUTAGE_SECONDS:
                    raise
                time.sleep(RESEND_SECONDS)

    def _send(self, method: str, path: str, **options: Any) -> httpx.Response:
        """Redirects are not followed: one could take private source to another host."""
        try:
            response = self._http.request(method, path, **options)
        except httpx.RequestError as error:
            was_sent = not isinstance(error, httpx.ConnectError | httpx.ConnectTimeout)
            raise UnreachableError(f"Cannot reach {self.url}: {error}", was_sent) from None
        if not response.is_success:
            raise RefusedError(response)
        return response

    def get(self, path: str, **query: Any) -> Json:
        return _json(self.request("GET", path, params=_given(query)))

    def hills(self) -> list[Json]:
        hills: list[Json] = []
        offset = 0
        while offset is not None:
            page = self.get("/api/hills", offset=offset, limit=PAGE_ROWS)
            hills, offset = hills + page["items"], page["next_offset"]
        return hills

    def standings(self, key: str, after: int | None = None) -> Json:
        """A hill with every row, now or after the challenge of that number."""
        return self.get(f"{_hill(key)}/standings.json", after=after)

    def export(self, key: str, kind: str, after: int | None = None) -> bytes:
        """The standings as "txt", "csv" or "json"."""
        return self.request("GET", f"{_hill(key)}/standings.{kind}", params=_given({"after": after})).content

    def source(self, warrior_id: int) -> str:
        return self.request("GET", f"/api/warriors/{warrior_id}/source").text

    def load_file(self, warrior_id: int) -> str:
        return self.request("GET", f"/api/warriors/{warrior_id}/load-file").text

    def submit(
        self,
        key: str | None,
        source: str | bytes,
        *,
        trial: bool = False,
        publish: bool = False,
        evolved: bool = False,
        replaces: Sequence[int] = (),
        password: str | None = None,
    ) -> Json:
        """Send a warrior. Without a key, its `;redcode` line picks the hill."""
        fields = {"trial": trial, "publish": publish, "evolved": evolved, "replaces": list(replaces)}
        path = f"{_hill(key) if key else '/api'}/challenges"
        form = _given(fields | {"password": password})
        return _json(self.request("POST", path, data=form, files={"source": ("warrior.red", source)}))

    def report(self, challenge_id: str, wait_seconds: float | None = None) -> Json:
        """A challenge's report, with all pages of its opponents. The server can wait 30 s for its end."""
        path = f"/api/challenges/{quote(challenge_id, safe='')}"
        waiting = {"Prefer": f"wait={math.ceil(wait_seconds or 0)}"}  # a server may ignore it (RFC 7240)
        report = page = _json(self.request("GET", path, params={"limit": PAGE_ROWS}, headers=waiting))
        while page["next_offset"] is not None:
            page = self.get(path, offset=page["next_offset"], limit=PAGE_ROWS)
            report["opponents"] += page["opponents"]
        return report

    def watch(self, challenge_id: str) -> Iterator[Json]:
        """Yield a challenge's report until it is done or failed. Rate limits and restarts are waited out."""
        last_heard = time.monotonic()
        while True:
            asked_at = time.monotonic()
            try:
                report = self.report(challenge_id, PROGRESS_SECONDS)
            except ClientError as error:
                if not error.is_passing or time.monotonic() - last_heard > OUTAGE_SECONDS:
                    raise
                time.sleep(min(error.retry_after_seconds or RESEND_SECONDS, OUTAGE_SECONDS))
                continue
            yield report
            if report["status"] in ("done", "failed"):
                return
            last_heard = time.monotonic()
            time.sleep(max(asked_at + PROGRESS_SECONDS - last_heard, 0))  # a busy server does not wait


def _hill(key: str) -> str:
    return f"/api/hills/{quote(key, safe='')}"


def _given(values: Json) -> Json:
    return {name: value for name, value in values.items() if value is not None}


def _json(response: httpx.Response) -> Json:
    try:
        return dict(response.json())
    except (ValueError, TypeError):
        raise RefusedError(response) from None
