"""An operator's pages: hills, moderation, accounts and the queue."""

from apiflask import APIBlueprint
from flask import flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from hill.accounts import accounts, takeovers
from hill.accounts.ownership import find_warrior
from hill.errors import ConflictError
from hill.koth import admin, closing
from hill.koth.hills import create_hill, find_hill, list_hills, lock_hill
from hill.koth.losses import listed
from hill.rules.hill_settings import DETAILS
from hill.rules.terms import CLASSICS, Terms
from hill.storage.models import Hill
from hill.storage.models.base import utc_now
from hill.web.api.operating import current_status
from hill.web.context import current_database
from hill.web.forms import posted_agreement
from hill.web.login import operator_required
from hill.web.pages.hill_form import HillForm
from hill.web.pages.paging import requested_page

# With a before_request hook, a plain Blueprint breaks APIFlask's OpenAPI document.
blueprint = APIBlueprint("operator", __name__, url_prefix="/operator", enable_openapi=False)

NAMES_IN_COOKIE = 5  # a flashed message travels in the cookie, which holds 4 KB


@blueprint.before_request
@operator_required
def only_operators() -> None:
    """Guards every route here, so that none can forget to."""


@blueprint.get("")
def hills() -> str:
    with current_database().read() as session:
        return render_template("operator/hills.html", hills=list_hills(session, archived_too=True))


@blueprint.route("/new-hill", methods=["GET", "POST"])
def create() -> ResponseReturnValue:
    like = request.args.get("like", "94nop")
    form = HillForm.showing(Terms.named(like))
    if "start_from" in request.form:
        form.refusal = None  # where the visitor and the new classic both differ, what was typed stays
    elif form.validate_on_submit():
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
        authors = takeovers.unowned_authors(session, hill)
    form = HillForm.showing(hill.terms, hill)
    if form.validate_on_submit():
        with form.catching():
            terms, details = form.settings()
            with current_database().write() as session:
                _check_unchanged(hill, lock_hill(session, hill.id))
                admin.change_details(session, hill.id, **details)
                outcome = admin.change_terms(session, hill.id, terms, posted_agreement())
            return _show_outcome(hill, outcome)
    return form.render("operator/hill.html", hill=hill, authors=authors)


def _check_unchanged(read: Hill, locked: Hill) -> None:
    """The form was merged with the hill as it was read. Saving it must not undo a save since then."""
    if any(getattr(read, name) != getattr(locked, name) for name in ("terms", *DETAILS)):
        raise ConflictError("Nothing was saved, because the hill was changed just now. Save again.")


def _show_outcome(hill: Hill, outcome: admin.TermsOutcome) -> ResponseReturnValue:
    flash("The hill is changed.", "success")
    if dropped := [each.name for each in outcome.dropped]:
        flash(
            f"These do not fit the new rules, and have left: {listed(dropped, NAMES_IN_COOKIE)}.", "warning"
        )
    if outcome.step and posted_agreement():  # its report says who left
        return redirect(url_for("challenges.report", challenge_id=outcome.step.public_id), 303)
    return redirect(url_for("hills.standings", key=hill.key), 303)


@blueprint.post("/hills/<key>/pause")
def pause(key: str) -> ResponseReturnValue:
    with current_database().write() as session:
        admin.change_details(session, find_hill(session, key).id, is_paused=_is_switched_on())
    return redirect(url_for(".hills"), 303)


@blueprint.post("/hills/<key>/rename")
def rename(key: str) -> ResponseReturnValue:
    with current_database().write() as session:
        hill = closing.rename_hill(
            session, find_hill(session, key).id, request.form.get("new_key", "").strip()
        )
    flash(f"The hill's key is now {hill.key}.", "success")
    return redirect(url_for(".change", key=hill.key), 303)


@blueprint.post("/hills/<key>/archive")
def archive(key: str) -> ResponseReturnValue:
    with current_database().write() as session:
        hill = closing.set_archived(session, find_hill(session, key).id, _is_switched_on())
    flash(f"The hill {hill.key} is {'archived' if hill.is_archived else 'open again'}.", "success")
    return redirect(url_for(".hills"), 303)


@blueprint.post("/hills/<key>/delete")
def delete(key: str) -> ResponseReturnValue:
    closing.delete_hill(current_database(), key, posted_agreement())
    flash("The hill is deleted.", "success")
    return redirect(url_for(".hills"), 303)


@blueprint.post("/hills/<key>/takeover-link")
def takeover_link(key: str) -> str:
    database, author = current_database(), request.form.get("author", "")
    with database.write() as session:
        hill = find_hill(session, key)
        warriors = takeovers.written_by(session, hill, author)
        token = takeovers.issue_takeover(session, warriors, utc_now())
        link = takeovers.takeover_url(session, database.settings, token)
    return render_template(
        "operator/takeover_link.html",
        hill=hill,
        author=author,
        names=listed([each.name for each in warriors]),
        link=link,
        days=takeovers.TAKEOVER_DAYS,
    )


@blueprint.post("/warriors/<int:warrior_id>/remove")
def remove(warrior_id: int) -> ResponseReturnValue:
    with current_database().write() as session:
        step = admin.remove_warrior(session, find_warrior(session, warrior_id).id, posted_agreement())
    return redirect(url_for("challenges.report", challenge_id=step.public_id), 303)


@blueprint.post("/warriors/<int:warrior_id>/erase")
def erase(warrior_id: int) -> ResponseReturnValue:
    with current_database().write() as session:
        admin.erase_texts(session, find_warrior(session, warrior_id).id, posted_agreement())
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
