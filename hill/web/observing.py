"""Log and measure each request by its route, because a path or a query may hold a secret."""

import logging
import time
from typing import Any

from flask import Flask, Response, g, request
from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector

from hill.monitoring.metrics import ServerCollector
from hill.storage.database import Database

log = logging.getLogger(__name__)

POLLED = {"/healthz", "/healthz/queue", "/metrics"}


def init_app(app: Flask, database: Database) -> None:
    registry = app.extensions["metrics"] = CollectorRegistry()  # health.metrics() serves it
    registry.register(ServerCollector(database))
    ProcessCollector(registry=registry)
    answers = Counter("corehill_http_requests", "Requests answered.", ["route", "status"], registry=registry)
    durations = Histogram("corehill_http_request_seconds", "The time to answer.", registry=registry)

    @app.before_request
    def start_clock() -> None:
        g.started_at = time.perf_counter()

    @app.after_request
    def record(response: Response) -> Response:
        seconds, route, status = time.perf_counter() - g.started_at, _route(), response.status_code
        answers.labels(route, status).inc()
        durations.observe(seconds)
        level = logging.DEBUG if route in POLLED and status == 200 else logging.INFO
        fields = {"method": request.method, "route": route, "status": status, "ms": round(seconds * 1000, 1)}
        log.log(level, "Request", extra={"fields": fields})
        return response

    def log_exception(exc_info: Any) -> None:
        log.error("A request failed", exc_info=exc_info, extra={"fields": {"route": _route()}})

    app.log_exception = log_exception  # type: ignore[method-assign]  # Flask's own names the path


def _route() -> str:
    return request.url_rule.rule if request.url_rule else "unknown"
