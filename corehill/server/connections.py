"""Keep the site answering when browsers hold many connections open. Start at connection_limit()."""

import sys
import time
from typing import Any

MAX_CONNECTIONS = 500  # a class's browsers keep several open each; Windows can watch 512 sockets
FILES_PER_CONNECTION = 2  # its socket, and a file that is sent or buffered
OTHER_FILES = 128  # the database's connections, mail and libraries
MIN_CONNECTIONS = 16
IDLE_SECONDS = 1


def connection_limit() -> int:
    """Raise this process's limit on open files, which macOS sets to 256. Return the connections that fit."""
    if sys.platform == "win32":
        return MAX_CONNECTIONS
    import resource

    wanted = OTHER_FILES + FILES_PER_CONNECTION * MAX_CONNECTIONS
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    if soft != resource.RLIM_INFINITY and soft < allowed:
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
    return max(MIN_CONNECTIONS, (allowed - OTHER_FILES) // FILES_PER_CONNECTION)


def close_idle_connections_when_full(server: Any) -> None:
    """At its limit, waitress would keep newcomers waiting until an idle connection times out, in minutes."""
    close_timed_out = server.maintenance

    def maintenance(now: float) -> None:
        close_timed_out(now)
        if server.in_connection_overflow:
            for channel in server.active_channels.values():
                is_busy = channel.request or channel.requests or channel.total_outbufs_len
                if not is_busy and time.time() - channel.last_activity > IDLE_SECONDS:
                    channel.will_close = True

    server.maintenance = maintenance
    server.adj.cleanup_interval = IDLE_SECONDS
