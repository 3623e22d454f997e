"""An operator's pages: hills, moderation, accounts and the queue."""

from apiflask import APIBlueprint
from flask import flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from hill.accounts import accounts
from hill.accounts.ownership import find_warrior
from hill.errors import ConflictError, UnconfirmedError
from hill.koth import admin
from hill.koth.hills import create_hill, find_hill, list_hills
from hill.rules.terms import CLASSICS, Terms
from hill.web.api.operating import current_status
from hill.web.context import current_database
from hill.web.login import operator_required
from hill.web.pages.hill_form import HillForm
from hill.web.pages.paging import requested_page

# With a before_request hook, a plain Blueprint breaks APIFlask's OpenAPI document.
blueprint = APIBlueprint("operator", __name__, url_prefix="/operator", enable_openapi=False)


@blueprint.before_request
@operator_required
def only_operators() -> None:
    """Guards every route here, so that none can forget to."""


@blueprint.get("")
def hills() -> str:
    with current_database().read() as session:
        return render_template("operator/hills.html", hills=list_hills(session))


@blueprint.route("/new-hill", methods=["GET", "POST"])
def create() -> ResponseReturnValue:
    like = request.args.get("like", "94nop")
    form = HillForm.showing(Terms.named(like))
    if form.validate_on_submit():
        with form.catching():
            terms, details = form.settings()
            with current_database().write() as session:
                hill = create_hill(session, form.key.data or "", terms, **details)
            flash("The hill is open.", "success")
            return redirect(url_for("hills.standings", key=hill.key), 303)
    return form.render("operator/hill.html", hill=None, like=like, classics=CLASSICS)


@blueprint.route("/hills/<key>", methods=["GET", "POST"])
def change(key: str) -> ResponseReturnValue:
    with current_database().read() as session:
        hill = find_hill(session, key)
    form = HillForm.showing(hill.terms, hill)
    must_fight_again = agreed = form.fight_again.data
    if form.validate_on_submit():
        with form.catching():
            terms, details = form.settings()
            try:
                with current_database().write() as session:
                    admin.change_details(session, hill.id, **details)
                    dropped = admin.change_terms(session, hill.id, terms, fight_again=agreed).dropped
            except UnconfirmedError:
                must_fight_again = True
                raise ConflictError(
                    "These rules change the matches. Confirm that below, and save again."
                ) from None
            flash("The hill is changed.", "success")
            if dropped:
                flash(f"Warriors that do not fit the new rules and have left: {len(dropped)}.", "warning")
            return redirect(url_for("hills.standings", key=hill.key), 303)
    return form.render("operator/hill.html", hill=hill, must_fight_again=must_fight_again)


@blueprint.post("/hills/<key>/pause")
def pause(key: str) -> ResponseReturnValue:
    with current_database().write() as session:
        admin.change_details(session, find_hill(session, key).id, is_paused=_is_switched_on())
    return redirect(url_for(".hills"), 303)


@blueprint.post("/warriors/<int:warrior_id>/remove")
def remove(warrior_id: int) -> ResponseReturnValue:
    with current_database().write() as session:
        step = admin.remove_warrior(session, find_warrior(session, warrior_id).id)
    return redirect(url_for("challenges.report", challenge_id=step.public_id), 303)


@blueprint.post("/warriors/<int:warrior_id>/erase")
def erase(warrior_id: int) -> ResponseReturnValue:
    with current_database().write() as session:
        admin.erase_texts(session, find_warrior(session, warrior_id).id)
    flash("Everything that its author wrote is off the site.", "success")
    return redirect(url_for("warriors.profile", warrior_id=warrior_id), 303)


@blueprint.get("/accounts")
def people() -> str:
    page, search = requested_page(), request.args.get("name", "")
    with current_database().read() as session:
        found = accounts.search_accounts(session, search, **page.rows)
    return render_template(
        "operator/accounts.html", accounts=found, search=search, page=page.holding(len(found))
    )


@blueprint.post("/accounts/<int:account_id>/suspend")
def suspend(account_id: int) -> ResponseReturnValue:
    with current_database().write() as session:
        account = accounts.set_suspended(session, account_id, _is_switched_on())
    return redirect(url_for(".people", name=account.name), 303)


@blueprint.get("/queue")
def queue() -> str:
    return render_template("operator/queue.html", status=current_status())


def _is_switched_on() -> bool:
    return request.form.get("switch") == "on"
