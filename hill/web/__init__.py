"""The site and the JSON API: thin edges over the domain. Start at app.create_app()."""
