"""Filters that every template can use."""

from datetime import datetime

from flask import Flask
from markupsafe import Markup

from hill.rules.margins import margin_text
from hill.rules.rankings import RANKINGS


def init_app(app: Flask) -> None:
    app.jinja_env.filters.update(
        moment=moment, score="{:.1f}".format, grouped="{:,}".format, margin=margin_text
    )
    app.jinja_env.filters.update(ranking_title=lambda name: RANKINGS[name].title)


def moment(at: datetime) -> Markup:
    return Markup('<time datetime="{}">{} UTC</time>').format(
        at.isoformat(timespec="seconds"), f"{at.day} {at:%b %Y, %H:%M}"
    )
