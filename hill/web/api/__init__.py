"""The JSON API, with a blueprint for each area."""
