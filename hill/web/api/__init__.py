"""The JSON API, with a blueprint for each area. Start at routes.init_app()."""
