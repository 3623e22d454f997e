"""Fight the queued matches, and hand the results to their owners. Start at loop.py and wiring.py."""
