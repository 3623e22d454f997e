"""Keep breeding for a server's hills, as an ordinary client of its API. Start at loop.Daemon."""
