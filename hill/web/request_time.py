"""Stamp each request with the time of its arrival, so that waiting for a thread misses no deadline."""

from datetime import datetime
from typing import Any

from flask import request
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.task import WSGITask

from hill.storage.models.base import utc_now

ARRIVED_AT = "corehill.arrived_at"  # no header can set a key of this form


def arrival_time() -> datetime:
    """When this request arrived. Under a server that does not stamp requests, the present moment."""
    arrived_at: datetime = request.environ.get(ARRIVED_AT) or utc_now()
    return arrived_at


class _StampingParser(HTTPRequestParser):  # type: ignore[misc]
    arrived_at: datetime | None = None

    def received(self, data: bytes) -> Any:
        # The last byte counts, or a request could be opened in time and written afterwards.
        self.arrived_at = utc_now()
        return super().received(data)


class _StampingTask(WSGITask):  # type: ignore[misc]
    def get_environment(self) -> Any:
        environ = super().get_environment()
        environ[ARRIVED_AT] = self.request.arrived_at
        return environ


class StampingChannel(HTTPChannel):  # type: ignore[misc]
    """Set it as a waitress server's `channel_class`."""

    parser_class = _StampingParser
    task_class = _StampingTask
