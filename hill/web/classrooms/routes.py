"""Put the blueprints of hosted tournaments on the application."""

from collections.abc import Sequence

from flask import Flask, Response

from hill.classrooms.deadlines import published_seed
from hill.classrooms.entries import is_on_time, rule_sets_named
from hill.classrooms.times import time_text, to_local
from hill.rules.seeds import commitment
from hill.storage.models.base import utc_now
from hill.tournaments.model import Setup
from hill.web.classrooms import (
    api,
    class_list,
    confirming,
    course_system,
    desk,
    join,
    marking,
    overview,
    results,
    setup,
)
from mars.score import DEFAULT_FORMULA

AREAS = (api, join, marking, setup, results, class_list, confirming, course_system, desk, overview)
BLUEPRINTS = [each.blueprint for each in AREAS]


def _never_store(response: Response) -> Response:
    """Students share computers, and have no account that would mark their pages as personal."""
    response.headers["Cache-Control"] = "no-store"
    return response


for _blueprint in BLUEPRINTS:
    _blueprint.after_request(_never_store)


def _score_under(tally: Sequence[int], setup: Setup, rule_set_name: str) -> float:
    """The score for one warrior's counts of each outcome, by that rule set's formula."""
    [rule_set] = rule_sets_named(setup, rule_set_name)
    return float(rule_set.outcome_scores(len(tally) - 1) @ tally / sum(tally))


def init_app(app: Flask) -> None:
    app.jinja_env.filters.update(
        time_text=time_text, to_local=to_local, commitment=commitment, score_under=_score_under
    )
    app.jinja_env.tests["late_for"] = lambda hand_in, classroom: not is_on_time(classroom, hand_in)
    app.jinja_env.globals.update(
        utc_now=utc_now, published_seed=published_seed, usual_formula=DEFAULT_FORMULA
    )
    for blueprint in BLUEPRINTS:
        app.register_blueprint(blueprint)
