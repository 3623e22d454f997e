"""Sending a warrior, and following it to its result."""

from contextlib import nullcontext
from random import Random
from typing import NamedTuple

from flask import Blueprint, Response, flash, make_response, redirect, render_template, request, url_for
from flask import session as cookie
from flask.typing import ResponseReturnValue
from sqlalchemy import select
from wtforms import BooleanField, TextAreaField

from hill.accounts.ownership import find_warrior, source_for
from hill.errors import BadWarriorError
from hill.koth.hills import find_hill
from hill.koth.kill import victims_by_id
from hill.koth.private_tries import sampled_note
from hill.koth.starters.first_warrior import first_warrior, hill_for_newcomers
from hill.koth.submit import Acceptance, Submission
from hill.koth.submit import submit as submit_warrior
from hill.reports.challenges import find_challenge, report_of
from hill.rules.directives import SHOW_SOURCE
from hill.rules.sampling import sample_rounds
from hill.rules.verdict import SHARE_NOTE
from hill.storage.models import Challenge, Hill, Kind, Warrior
from hill.web.api.limits import gate
from hill.web.context import current_database
from hill.web.forms import Form
from hill.web.login import browser_identity, remember_warrior
from hill.web.pages.paging import page_of_rank, requested_page

blueprint = Blueprint("challenges", __name__)

# Warnings travel to the next page in the cookie, which holds 4 KB.
MAX_WARNINGS = 4
MAX_WARNING_CHARACTERS = 160


class EarlierChoices(NamedTuple):
    kills: list[int]
    was_ticked: bool


class WarriorForm(Form):
    source = TextAreaField()
    publish = BooleanField("Publish the source", description="Anyone can then read it and watch its replays.")
    trial = BooleanField()


@blueprint.route("/hills/<key>/submit", methods=["GET", "POST"])
def submit(key: str) -> ResponseReturnValue:
    """`replaces` names one's own warrior to kill in the same step, and `copy` one to start from."""
    database, identity, form = current_database(), browser_identity(), WarriorForm()
    with database.read() as session:
        hill = find_hill(session, key)
    replaces = request.args.getlist("replaces", type=int)[:1]
    if form.validate_on_submit():
        with form.catching(), gate("trials").turn() if form.trial.data else nullcontext():
            options = {"trial": form.trial.data, "publish": form.publish.data, "replaces": replaces}
            submission = Submission(form.source.data or "", key, identity, **options)
            return _to_report(submit_warrior(database, submission), hill)
    victim, to_copy = None, None if form.is_submitted() else _to_copy()
    if to_copy and (tried := _earlier_choices(to_copy, hill)):
        if tried.kills and not replaces:
            return redirect(url_for(".submit", key=key, replaces=tried.kills[0], copy=to_copy.id))
        form.publish.data = tried.was_ticked
    with form.catching():
        victim = next(iter(victims_by_id(database, identity, replaces)), None)
    has_example = hill_for_newcomers([hill]) is not None
    if not form.is_submitted():
        if original := to_copy or victim:
            form.source.data = _editable_source(original)
        elif has_example and "example" in request.args:
            form.source.data = first_warrior(hill, Random())
    errors = form.refusal.errors if isinstance(form.refusal, BadWarriorError) else ()
    return form.render(
        "challenges/submit.html", hill=hill, victim=victim, errors=errors, has_example=has_example
    )


@blueprint.get("/challenges/<challenge_id>")
def report(challenge_id: str) -> Response:
    with current_database().read() as session:
        challenge = find_challenge(session, challenge_id)
        hill = find_hill(session, challenge.hill.key)
        page = requested_page(challenge.job.matches_total if challenge.job else 0)
        result = report_of(session, challenge, **page.rows)
        warrior = challenge.warrior
    secret = cookie.pop("secret")[1] if cookie.get("secret", [None])[0] == challenge_id else None
    is_just_accepted = cookie.get("accepted") == challenge_id and bool(cookie.pop("accepted"))
    document = render_template(
        "challenges/report.html",
        hill=hill,
        report=result,
        page=page,
        secret=secret,
        is_just_accepted=is_just_accepted,
        is_own=warrior is not None and browser_identity().holds(warrior),
        state=warrior and warrior.state,
        standings_page=page_of_rank(result.rank or 1),
    )
    return make_response(document, {"Cache-Control": "no-store"} if secret or is_just_accepted else {})


def _to_copy() -> Warrior | None:
    if (warrior_id := request.args.get("copy", type=int)) is None:
        return None
    with current_database().read() as session:
        return find_warrior(session, warrior_id, browser_identity())


def _earlier_choices(warrior: Warrior, hill: Hill) -> EarlierChoices | None:
    """How the visitor sent this warrior, if that was a trial or it failed, and so changed nothing."""
    if warrior.hill_id != hill.id or not browser_identity().holds(warrior):
        return None
    with current_database().read() as session:
        sent = session.scalar(select(Challenge).where(Challenge.warrior_id == warrior.id))
        if sent is None or sent.warrior is None or (sent.kind is not Kind.TRIAL and sent.error is None):
            return None
        is_published = sent.warrior.published_source is not None
        return EarlierChoices(sent.kills, is_published and not SHOW_SOURCE.search(sent.warrior.source or ""))


def _editable_source(warrior: Warrior) -> str:
    identity = browser_identity()
    source = source_for(current_database(), identity, warrior) or ""
    # Another author's choice to publish must not publish what the visitor makes of it.
    return source if identity.holds(warrior) else SHOW_SOURCE.sub("", source)


def _to_report(acceptance: Acceptance, hill: Hill) -> ResponseReturnValue:
    if acceptance.warrior.account_id is None:
        remember_warrior(acceptance.warrior)
    if acceptance.challenge.kind is not Kind.TRIAL:
        cookie["accepted"] = acceptance.challenge.public_id  # its page then drops the editor's draft
        if acceptance.secret:
            cookie["secret"] = acceptance.challenge.public_id, acceptance.secret
    in_the_report = sampled_note(hill.terms, sample_rounds(hill.terms)), SHARE_NOTE
    warnings = [each for each in acceptance.warnings if each.message not in in_the_report]
    for warning in warnings[:MAX_WARNINGS]:
        flash(f"Warning: {warning}"[:MAX_WARNING_CHARACTERS], "warning")
    return redirect(url_for(".report", challenge_id=acceptance.challenge.public_id), 303)
