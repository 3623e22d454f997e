"""Tell workers that work waits. A message carries nothing, so a lost or doubled one does no harm."""

import ssl
from typing import Any

from celery import Celery

DRAIN_TASK = "corehill.drain"
QUEUE = "corehill"
MAX_MESSAGES = 64
SOCKET_SECONDS = 5  # without a timeout, publishing to a frozen Redis hangs for good


def celery_app(broker_url: str, **settings: Any) -> Celery:
    """The configuration that publishers and workers share."""
    app = Celery("corehill", set_as_current=False)
    app.conf.update(
        broker_url=broker_url,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_transport_options={
            "socket_timeout": SOCKET_SECONDS,
            "socket_connect_timeout": SOCKET_SECONDS,
            # Acknowledge in memory. One that Redis fails to take would hold its worker's slot for good.
            "ack_emulation": False,
        },
        task_default_queue=QUEUE,
        task_ignore_result=True,
        task_publish_retry=False,
        # Together these keep a busy worker from holding messages that would wake an idle one.
        task_acks_late=True,
        worker_prefetch_multiplier=1,
        worker_hijack_root_logger=False,
    )
    if broker_url.lower().startswith("rediss://"):
        # Left to itself, kombu accepts any certificate. The URL's own ssl_ options replace this.
        app.conf.broker_use_ssl = {"ssl_cert_reqs": ssl.CERT_REQUIRED}
    app.conf.update(settings)
    return app


class Broker:
    def __init__(self, app: Celery) -> None:
        self.app = app

    def wake(self, slots: int) -> None:
        """Top the queue up to this many messages."""
        with self.app.producer_or_acquire() as producer:
            producer.connection.ensure_connection(max_retries=0)
            outstanding = self.app.amqp.queues[QUEUE].bind(producer.channel).queue_declare().message_count
            for _ in range(slots - outstanding):
                self.app.send_task(DRAIN_TASK, producer=producer, ignore_result=True)
