"""Put the web application behind waitress, at the path of its public URL. Start at site_server()."""

import socket
from typing import Any

import waitress
from flask import Response, request

from corehill.server.connections import close_idle_connections_when_full, connection_limit
from hill.settings import Settings
from hill.storage.database import Database
from hill.web.api.limits import GATED_THREADS
from hill.web.app import create_app
from hill.web.request_time import StampingChannel

WEB_THREADS = 8 + GATED_THREADS  # checks, replays and trials can never take the first eight
MAX_REQUEST_BYTES = 64 * 2**20  # what is buffered at all; each route has its own, lower limit


class SiteResponse(Response):
    """Keeps every cookie to the site's own path, so that no other site on the host is sent it."""

    def set_cookie(self, *arguments: Any, **options: Any) -> None:
        if options.get("path", "/") == "/":
            options["path"] = request.script_root or "/"
        super().set_cookie(*arguments, **options)


def site_server(database: Database, listener: socket.socket) -> Any:
    """A waitress server, ready to run()."""
    app = create_app(database)
    app.response_class = SiteResponse
    if database.settings.site_path:
        app.servers = [{"url": database.settings.site_path}]  # or the API's docs would call the host's root
    server = waitress.create_server(
        app,
        sockets=[listener],
        url_prefix=database.settings.site_path,  # a request without it is served too
        threads=WEB_THREADS,
        connection_limit=connection_limit(),
        asyncore_use_poll=True,
        max_request_body_size=MAX_REQUEST_BYTES,
        ident="Corehill",
        **_proxy_options(database.settings),
    )
    server.channel_class = StampingChannel
    close_idle_connections_when_full(server)
    return server


def _proxy_options(settings: Settings) -> dict[str, object]:
    """Tell waitress which proxy to trust. Otherwise it drops every forwarded header."""
    if settings.trusted_proxy is None:
        return {}
    headers = {"x-forwarded-for", "x-forwarded-proto"}
    return {"trusted_proxy": settings.trusted_proxy, "trusted_proxy_headers": headers}
