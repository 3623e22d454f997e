"""Filters that every template can use, and the types of the files that pages load."""

import mimetypes
from datetime import datetime

from flask import Flask
from markupsafe import Markup

from hill.rules.rankings import RANKINGS
from mars.analysis.margins import margin_text

# Python takes types from the Windows registry, where .js may be text/plain. Browsers then run no script.
STATIC_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def init_app(app: Flask) -> None:
    for extension, mime_type in STATIC_TYPES.items():
        mimetypes.add_type(mime_type, extension)
    app.jinja_env.filters.update(
        moment=moment, score="{:.1f}".format, grouped="{:,}".format, margin=margin_text
    )
    app.jinja_env.filters.update(ranking_title=lambda name: RANKINGS[name].title)


def moment(at: datetime) -> Markup:
    return Markup('<time datetime="{}">{} UTC</time>').format(
        at.isoformat(timespec="seconds"), f"{at.day} {at:%b %Y, %H:%M}"
    )
