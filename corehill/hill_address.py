"""A hill named by its URL, as `--rules` and a list of opponents accept it. Start at HillAddress.parse()."""

import re
import time
from typing import NamedTuple, Self

import click
import httpx
from pydantic import TypeAdapter

import mars
from corehill.remote import connected
from hill.errors import HillError
from hill.rules.terms import Terms
from hillclient import Client, RefusedError

HILL_URL = re.compile(r"([^?#]+?)(?:/api)?/hills/([^/?#]+)(?:/[^/?#]*)?(?:[?#].*)?")
LONGEST_WAIT_SECONDS = 120


class HillAddress(NamedTuple):
    server: str
    key: str

    @classmethod
    def parse(cls, value: str) -> Self:
        """Any page of a hill will do."""
        if not (found := HILL_URL.fullmatch(value)):
            raise click.UsageError("this URL names no hill. Write it like http://localhost:8000/hills/nano")
        return cls(found[1], found[2].lower())

    def terms(self) -> Terms:
        with connected(self.server) as client:
            answer = client.get(f"/api/hills/{self.key}", limit=1)
        try:
            return TypeAdapter(Terms).validate_python(answer["terms"])
        except (KeyError, ValueError, HillError):
            message = f"the server gave no rules for {self.key} that this version of Corehill can read"
            raise click.ClickException(mars.printable(message)) from None

    def source_url(self, warrior_id: int) -> str:
        """Without any password that the server's address holds, because reports get passed on."""
        return f"{httpx.URL(self.server).copy_with(userinfo=b'')}/api/warriors/{warrior_id}/source"

    def published_sources(self) -> tuple[dict[int, str], int]:
        """The source of each resident that is published whole, by its id, and the number of the others."""
        with connected(self.server) as client:
            residents = client.standings(self.key)["standings"]
            ids = [each["warrior_id"] for each in residents if each["is_open"]]
            return {each: _source(client, each) for each in ids}, len(residents) - len(ids)


def _source(client: Client, warrior_id: int) -> str:
    """A large hill has more warriors than a server's rate limit lets us read at once."""
    try:
        return client.source(warrior_id)
    except RefusedError as error:
        if error.status != 429 or not 0 < (error.retry_after_seconds or 0) <= LONGEST_WAIT_SECONDS:
            raise
        time.sleep(error.retry_after_seconds or 0)
    return client.source(warrior_id)
