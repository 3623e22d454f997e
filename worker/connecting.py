"""Connect to Redis when a process starts, and explain a wrong address."""

import logging

from kombu.exceptions import OperationalError
from redis import AuthenticationError, RedisError, ResponseError

from hill.errors import InvalidError
from hill.monitoring.redaction import redact
from hill.queue.broker import Broker, celery_app
from hill.settings import Settings

log = logging.getLogger(__name__)


def connect_broker(settings: Settings, *, must_answer: bool) -> Broker:
    """A refusal is an error. No answer is one only if `must_answer`: work waits safely in the database."""
    if not settings.broker_url:
        raise InvalidError(
            "COREHILL_BROKER_URL: set it to the Redis that web and workers share, "
            "or run everything in one process with `corehill serve`."
        )
    app = celery_app(settings.broker_url)
    try:
        with app.connection_for_write() as connection:
            connection.connect()
    except (OperationalError, RedisError, OSError, ValueError, TypeError) as error:
        cause = error.__cause__ or error
        is_refusal = isinstance(cause, AuthenticationError | ResponseError | ValueError | TypeError)
        if must_answer or is_refusal:
            raise InvalidError(f"COREHILL_BROKER_URL: cannot use Redis: {redact(str(cause))}") from None
        log.warning("COREHILL_BROKER_URL: Redis does not answer, so matches wait until it does: %s", cause)
    return Broker(app)
