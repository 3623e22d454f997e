"""The site and the JSON API. Views only parse, call the rest of `hill`, and render. Start at app.py."""
