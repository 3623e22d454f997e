"""A real Celery worker in a thread of this process, on a broker in memory. Start at working()."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from kombu.transport import memory

from hill.queue.broker import Broker, celery_app
from worker.dispatcher import dispatching
from worker.known_battle import WrongResultError, replay_known_battle
from worker.loop import Worker
from worker.tasks import new_controller

log = logging.getLogger(__name__)

IDLE_SECONDS = 0.02  # how late an acknowledgement or a request to stop can be noticed
STOP_NOTICE_SECONDS = 3  # Ctrl-C ends the compiler's process a moment before the worker is told to stop

_message_arrived = threading.Event()


class Channel(memory.Channel):  # type: ignore[misc]
    def _put(self, queue: str, message: Any, **options: Any) -> None:
        super()._put(queue, message, **options)
        _message_arrived.set()


class Transport(memory.Transport):  # type: ignore[misc]
    """Kombu's memory transport sleeps between polls. This one wakes when a message arrives."""

    Channel = Channel
    polling_interval = None

    def drain_events(self, connection: Any, timeout: float | None = None) -> None:
        _message_arrived.clear()
        try:
            super().drain_events(connection, timeout=0)
        except TimeoutError:
            _message_arrived.wait(IDLE_SECONDS)
            raise


@contextmanager
def working(worker: Worker) -> Iterator[Broker]:
    """Run the worker and a dispatcher. This returns at once, while the simulator still loads."""
    app = celery_app(
        "memory://localhost",
        broker_transport=f"{__name__}:Transport",
        broker_transport_options={},
        worker_enable_remote_control=False,
    )
    consuming = threading.Event()
    controller = new_controller(app, worker, ready_callback=lambda _consumer: consuming.set())

    def run() -> None:
        try:
            replay_known_battle()
        except WrongResultError as error:
            log.critical(str(error))
            return
        except Exception:
            if not worker.stopping.wait(STOP_NOTICE_SECONDS):
                log.exception("The simulator could not be prepared")  # each challenge then fails visibly
        if not worker.stopping.is_set():
            controller.start()

    # A daemon, because nothing can interrupt the compiler and Ctrl-C should not wait for it.
    threading.Thread(target=run, name="embedded worker", daemon=True).start()
    broker = Broker(app)
    try:
        with worker.heartbeat(), dispatching(worker.database, broker):
            yield broker
    finally:
        if consuming.is_set():
            controller.stop()
