"""Tournaments that a teacher hosts on the server. The rules of play are in hill.tournaments."""
