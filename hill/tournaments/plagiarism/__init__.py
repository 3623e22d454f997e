"""Find entries that look copied. Start at copies.py."""
