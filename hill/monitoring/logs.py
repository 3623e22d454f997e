"""Write logs as text or as JSON lines, without secrets. Start at configure_logging().

To add fields to a line: `log.info("Ranked", extra={"fields": {"hill": key}})`.
"""

import json
import logging
import sys
import threading
import time
import traceback
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from datetime import UTC, datetime
from typing import Any

from redis import ConnectionError as RedisConnectionError
from redis import TimeoutError as RedisTimeoutError

import mars
from hill.monitoring.redaction import HIDDEN, describe, redact
from hill.settings import Settings
from hill.storage.outages import is_database_down, is_disk_failure

OUR_PACKAGES = ("corehill", "evolver", "hill", "worker")
LIBRARY_LEVELS = {
    "waitress.queue": logging.ERROR,  # it warns whenever a request waits
    "mail.log": logging.CRITICAL,  # aiosmtpd quotes what strangers send
}
OUTAGE_REMINDER_SECONDS = 60


def configure_logging(settings: Settings, default_level: str = "info") -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter() if settings.log_format == "json" else TextFormatter())
    handler.addFilter(OutageFilter())
    level = logging.getLevelNamesMapping()[(settings.log_level or default_level).upper()]
    # Below WARNING, libraries log URLs, SQL parameters and whole mail sessions.
    logging.basicConfig(level=max(level, logging.WARNING), handlers=[handler], force=True)
    for name, its_level in (dict.fromkeys(OUR_PACKAGES, level) | LIBRARY_LEVELS).items():
        logging.getLogger(name).setLevel(its_level)
    logging.captureWarnings(True)
    sys.excepthook = lambda _type, error, _traceback: _log_crash(error)
    threading.excepthook = lambda crash: _log_crash(crash.exc_value)


class OutageFilter(logging.Filter):
    """Log each kind of outage as one line a minute, however many threads and requests run into it."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        super().__init__()
        self._clock = clock
        self._lock = threading.Lock()
        self._quiet_until: dict[str, float] = {}
        self._left_out: Counter[str] = Counter()

    def filter(self, record: logging.LogRecord) -> bool:
        # A crash is no passing trouble, so it keeps its traceback.
        if record.levelno >= logging.CRITICAL or not (found := _outage_in(record)):
            return True
        outage, error = found
        with self._lock:
            if (now := self._clock()) < self._quiet_until.get(outage, now):
                self._left_out[outage] += 1
                return False
            self._quiet_until[outage] = now + OUTAGE_REMINDER_SECONDS
            fields = {"outage": outage, "repeats": self._left_out.pop(outage, 0)}
        if record.exc_info:
            record.exc_info, fields["error"] = None, describe(error)
        record.fields = getattr(record, "fields", {}) | fields
        return True


def _outage_in(record: logging.LogRecord) -> tuple[str, BaseException] | None:
    """What is out, and the error that shows it, if the entry is about such an error."""
    given = [record.exc_info and record.exc_info[1], *(record.args if isinstance(record.args, tuple) else ())]
    for error in (cause for each in given if isinstance(each, BaseException) for cause in _causes(each)):
        if is_disk_failure(error):
            return "disk", error
        if is_database_down(error):
            return "database", error
        if isinstance(error, RedisConnectionError | RedisTimeoutError):
            return "redis", error
    return None


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return json.dumps(_entry(record), default=str)


class TextFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = _entry(record)
        head = " ".join(entry.pop(name) for name in ("time", "level", "logger"))
        message, trace = entry.pop("message"), entry.pop("traceback", "")
        line = " ".join([f"{head}: {message}", *(f"{name}={value}" for name, value in entry.items())])
        # Indented, so that no text passes for an entry of its own.
        return "\n  ".join(map(mars.printable, [*line.splitlines(), *trace.splitlines()]))


def _entry(record: logging.LogRecord) -> dict[str, Any]:
    entry = {
        "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
        "level": record.levelname,
        "logger": record.name,
        "message": _message(record),
        **getattr(record, "fields", {}),
    }
    if record.exc_info and record.exc_info[1]:
        entry["traceback"] = "\n".join(map(_trace, reversed(list(_causes(record.exc_info[1])))))
    return {name: redact(value) if isinstance(value, str) else value for name, value in entry.items()}


def _message(record: logging.LogRecord) -> str:
    def safe(value: object) -> object:
        return describe(value) if isinstance(value, BaseException) else value

    message = str(safe(record.msg))
    if isinstance(record.args, Mapping) and record.args:
        message %= {name: safe(value) for name, value in record.args.items()}
    elif record.args:
        message %= tuple(map(safe, record.args))
    if record.name == "waitress":  # it names the path of a request, which may hold a token
        before, serving, _path = message.partition(" serving ")
        return f"{before}{serving}{HIDDEN}" if serving else message
    return message


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)


def _trace(error: BaseException) -> str:
    frames = "".join(traceback.format_tb(error.__traceback__))
    return f"Traceback (most recent call last):\n{frames}{describe(error)}"


def _log_crash(error: BaseException | None) -> None:
    if not isinstance(error, SystemExit):
        logging.getLogger(__name__).critical("An error ended a thread", exc_info=error)
