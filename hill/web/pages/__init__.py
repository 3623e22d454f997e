"""The pages, with a blueprint for each area."""
