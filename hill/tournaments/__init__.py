"""Tournaments as pure functions of a set-up, a seed and the entries. Start at judging.py."""
