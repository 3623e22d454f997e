"""A client of a Corehill server's JSON API. Start at Client."""

from hillclient.client import Client, Json
from hillclient.errors import ClientError, RefusedError, UnreachableError

__all__ = ["Client", "ClientError", "Json", "RefusedError", "UnreachableError"]
