"""A warrior's page, and what its owner can do there."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from hill.accounts.ownership import find_warrior, owned_by, source_for
from hill.accounts.takeovers import awaits_takeover
from hill.koth.kill import kill_warrior
from hill.reports.history import lineage_of, profile_of, rank_history
from hill.reports.matches import last_melee_of, results_against
from hill.reports.standings import standings_of
from hill.rules.states import State
from hill.web.context import current_database
from hill.web.forms import posted_agreement
from hill.web.login import browser_identity, remember_warrior
from hill.web.pages.paging import page_of_rank, requested_page

blueprint = Blueprint("warriors", __name__, url_prefix="/warriors/<int:warrior_id>")


@blueprint.get("")
def profile(warrior_id: int) -> ResponseReturnValue:
    database, identity = current_database(), browser_identity()
    with database.read() as session:
        warrior = find_warrior(session, warrior_id, identity)
        about, hill = profile_of(session, warrior), warrior.hill
        if warrior.state is State.TRIAL:
            return redirect(url_for("challenges.report", challenge_id=about.challenge_id))
        page = requested_page(hill.population)
        rivals = {row.warrior_id: row.rank for row in standings_of(session, hill, **page.rows).standings}
        results = results_against(session, hill, warrior.id, list(rivals))
        ranks = rank_history(session, warrior)
        melee, lineage = last_melee_of(session, warrior), lineage_of(session, warrior)
        is_unowned_import = awaits_takeover(session, warrior)
    return render_template(
        "warriors/profile.html",
        warrior=about,
        hill=hill,
        page=page,
        rivals=rivals,
        results=results,
        ranks=ranks,
        melee=melee,
        lineage=lineage,
        standings_page=page_of_rank(about.rank or 1),
        source=source_for(database, identity, warrior),
        is_unowned_import=is_unowned_import,
        is_own=identity.holds(warrior),
    )


@blueprint.post("/claim")
def claim(warrior_id: int) -> ResponseReturnValue:
    """Prove with its password or secret that a warrior is one's own."""
    database = current_database()
    with database.read() as session:
        warrior = find_warrior(session, warrior_id)
    if owned_by(database, browser_identity(request.form.get("password", "").strip()), [warrior]):
        remember_warrior(warrior)
        flash("It is yours. This browser remembers that until you close it or sign out.", "success")
    else:
        flash("That is not this warrior's password or secret.", "error")
    return redirect(url_for(".profile", warrior_id=warrior_id), 303)


@blueprint.post("/kill")
def kill(warrior_id: int) -> ResponseReturnValue:
    step = kill_warrior(current_database(), browser_identity(), warrior_id, posted_agreement())
    return redirect(url_for("challenges.report", challenge_id=step.public_id), 303)
