"""The addresses to give to a class, which must work from other machines. Start at class_url()."""

import socket
from contextlib import suppress
from functools import cache
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from flask import request, url_for

from hill.classrooms.joining import token_of
from hill.storage.models import Classroom, Member
from hill.web.classrooms.request_context import server_key
from hill.web.context import current_database


def is_local_only() -> bool:
    """Whether only this machine can reach the server. Behind a proxy, the request names another host."""
    settings = current_database().settings
    return _is_loopback(settings.host) and _is_loopback(urlsplit(_origin()).hostname or "")


def class_url(endpoint: str, **arguments: Any) -> str:
    return _origin() + url_for(endpoint, **arguments).removeprefix(request.script_root)


def personal_link(classroom: Classroom, member: Member) -> str:
    # In the query string, which the server's log leaves out.
    return class_url("join.link", class_key=classroom.key, key=token_of(member, server_key()))


def _origin() -> str:
    settings = current_database().settings
    if settings.public_url:
        return settings.base_url
    asked_here = _is_loopback(urlsplit(request.host_url).hostname or "")
    if asked_here and settings.host in ("0.0.0.0", "::"):
        return f"http://{_own_address()}:{settings.port}"
    return request.root_url.rstrip("/")


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"


@cache
def _own_address() -> str:
    name = socket.gethostname()
    with suppress(OSError):
        return next((each for each in socket.gethostbyname_ex(name)[2] if not _is_loopback(each)), name)
    return name
