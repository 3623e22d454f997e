"""Breed for a server's hills without end, as an ordinary client of its API. Start at loop.Daemon."""
