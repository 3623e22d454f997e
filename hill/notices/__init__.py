"""Tell chat rooms and webhooks of new kings and entrants.

An operator sets the targets. Ranking only adds rows to an outbox, and a chore sends them.
"""
