"""Take mail for the hill's address over SMTP, and for no other but the postmaster's. Start at listening()."""

import asyncio
import logging
import socket
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from aiosmtpd.smtp import SMTP, Envelope, Session

from hill.errors import ConflictError
from hill.mail import postmaster
from hill.mail.gateway import receive
from hill.mail.mime import MAX_MESSAGE_BYTES, UnreadableMailError
from hill.settings import Settings
from hill.storage.database import Database

log = logging.getLogger(__name__)

DEFAULT_PORT = 8025
MAX_CONNECTIONS = 50  # each may hold a whole message in memory
IDLE_SECONDS = 120
HANDLERS = 2  # threads, so that one slow message does not hold up the next


@contextmanager
def listening(database: Database) -> Iterator[int]:
    """Run an SMTP server in a thread, and yield its port."""
    loop, connections = asyncio.new_event_loop(), set[_Connection]()
    with _bind(database.settings) as listener, ThreadPoolExecutor(HANDLERS, "smtp") as pool:
        handler = _Handler(database, pool)
        serve = loop.create_server(lambda: _Connection(handler, loop, connections), sock=listener)
        server = loop.run_until_complete(serve)
        thread = threading.Thread(target=loop.run_forever, name="smtp", daemon=True)
        thread.start()
        try:
            yield listener.getsockname()[1]
        finally:
            asyncio.run_coroutine_threadsafe(_hang_up(server, connections), loop).result()
            loop.call_soon_threadsafe(loop.stop)
            thread.join()
    loop.close()


def _bind(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.smtp_host else socket.AF_INET
    # A port that nobody asked for must not keep a second server from starting.
    for port in (DEFAULT_PORT, 0) if settings.smtp_port is None else (settings.smtp_port,):
        try:
            return socket.create_server((settings.smtp_host, port), family=family)
        except OSError as error:
            reason = error.strerror
    raise ConflictError(f"Cannot listen for mail: {reason}. Give another --smtp-port.")


class _Handler:
    def __init__(self, database: Database, pool: ThreadPoolExecutor) -> None:
        self.database, self.pool = database, pool

    async def handle_RCPT(  # noqa: N802
        self, server: SMTP, session: Session, envelope: Envelope, address: str, options: list[str]
    ) -> str:
        settings = self.database.settings
        if address.lower() != settings.mail_address.lower() and not postmaster.is_postmaster(
            address, settings
        ):
            return "550 5.1.1 No such recipient here, and nothing is relayed"
        envelope.rcpt_tos = list({*envelope.rcpt_tos, address.lower()})
        return "250 OK"

    async def handle_DATA(self, server: SMTP, session: Session, envelope: Envelope) -> str:  # noqa: N802
        try:
            await server.loop.run_in_executor(self.pool, self._deliver, envelope)
        except UnreadableMailError as error:
            return f"554 5.6.0 {error}"
        except Exception:
            log.exception("A message could not be taken. Its sender will try again")
            return "451 4.3.0 The hill cannot take this now. Try again later"
        return "250 OK"

    def _deliver(self, envelope: Envelope) -> None:
        settings, raw = self.database.settings, envelope.original_content or b""
        own = settings.mail_address.lower()
        if own in envelope.rcpt_tos and envelope.mail_from != "<>":  # which marks a bounce
            receive(self.database, raw)
        if any(address != own for address in envelope.rcpt_tos):
            postmaster.keep(settings, raw)


class _Connection(SMTP):
    line_length_limit = MAX_MESSAGE_BYTES  # scripts send HTML as one line, whatever RFC 5321 says

    def __init__(
        self, handler: _Handler, loop: asyncio.AbstractEventLoop, others: set["_Connection"]
    ) -> None:
        super().__init__(
            handler,
            data_size_limit=MAX_MESSAGE_BYTES,
            hostname=handler.database.settings.mail_address.partition("@")[2],
            ident="Corehill",
            timeout=IDLE_SECONDS,
            loop=loop,
        )
        self.others = others

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self.others.add(self)
        if len(self.others) > MAX_CONNECTIONS and isinstance(transport, asyncio.WriteTransport):
            transport.write(b"421 4.3.2 Too many connections. Try again later\r\n")
            transport.close()

    def connection_lost(self, error: Exception | None) -> None:
        self.others.discard(self)
        super().connection_lost(error)


async def _hang_up(server: asyncio.Server, connections: set[_Connection]) -> None:
    """Close every connection. A sender that misses its 250 delivers again, which does no harm."""
    server.close()
    for connection in list(connections):
        if isinstance(connection.transport, asyncio.WriteTransport):
            connection.transport.abort()
    await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()}, return_exceptions=True)
