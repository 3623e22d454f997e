"""The API for operators: hills, moderation, accounts and the queue."""

from datetime import datetime
from typing import Any, Literal

from apiflask import APIBlueprint
from pydantic import Field, create_model

from hill.accounts import accounts, takeovers
from hill.accounts.ownership import find_warrior
from hill.koth import admin, closing
from hill.koth.hills import create_hill, find_hill, lock_hill
from hill.monitoring.status import ServerStatus, status_of
from hill.reports.base import Documented
from hill.reports.standings import HillSummary, summary_of
from hill.rules.hill_settings import SETTINGS, Setting, apply_changes
from hill.rules.terms import Terms
from hill.storage.models.base import utc_now
from hill.web.api.challenges import Queued, queued
from hill.web.api.paging import Asked, Paged, Paging
from hill.web.context import current_database, require_operator

blueprint = APIBlueprint("operating_api", __name__, url_prefix="/api", tag="Operating")
blueprint.before_request(require_operator)


def _field(setting: Setting) -> Any:
    shape: Any = Literal[setting.choices] if setting.choices else setting.type
    hint = setting.explained("Null" if setting.unset_word else "0")
    described = Field(default_factory=setting.type, description=f"{setting.label}. {hint}".strip())
    return shape | None if setting.unset_word else shape, described


class GivenSettings(Asked):
    """What is left out stays as it is."""

    is_paused: bool = False

    def applied_to(self, terms: Terms) -> tuple[Terms, dict[str, Any]]:
        return apply_changes(terms, self.model_dump(include=set(HillFields.model_fields), exclude_unset=True))


HillFields: Any = create_model(
    "HillFields", __base__=GivenSettings, **{each.name: _field(each) for each in SETTINGS}
)


class NewHill(HillFields):  # type: ignore[misc]
    key: str
    rules: str
    """The classic hill that gives whatever is left out, such as `nano`."""


class Confirmation(Asked):
    confirm: bool = False
    """Agrees to whatever is lost. Without it the answer is 409, and its `errors` name the losses."""


class HillChange(HillFields, Confirmation):  # type: ignore[misc]
    fight_again: bool = False
    """The same as `confirm`."""
    key: str | None = None
    """A new key. The old one still leads to the hill."""
    is_archived: bool | None = None
    """An archived hill is frozen and paused, and is left out of the list of hills."""


class ChangedHill(HillSummary):
    challenges: list[Queued]
    """The new standings are in when these are done. Their reports say who left."""
    dropped: list[int]
    """Warriors that do not assemble under the new rules, or have become another's twin."""


class TakeoverRequest(Asked):
    author: str
    """Exactly as the standings show it."""


class Takeover(Documented):
    url: str
    """Whoever opens it can take over these warriors, once."""
    warrior_ids: list[int]


class AccountQuery(Paging):
    name: str = ""
    """A part of the name."""


class AccountChange(Asked):
    is_suspended: bool


class AccountRow(Documented):
    id: int
    name: str
    is_operator: bool
    is_suspended: bool
    created_at: datetime


class Accounts(Paged):
    items: list[AccountRow]


@blueprint.post("/hills")
@blueprint.input(NewHill, arg_name="given")
@blueprint.output(HillSummary, status_code=201)
def create(given: NewHill) -> HillSummary:
    """Make an empty hill."""
    terms, details = given.applied_to(Terms.named(given.rules))
    with current_database().write() as session:
        return summary_of(create_hill(session, given.key, terms, **details))


@blueprint.patch("/hills/<key>")
@blueprint.input(HillChange, arg_name="given")
@blueprint.output(ChangedHill)
def change(key: str, given: HillChange) -> ChangedHill:
    """Change, rename, pause, resume, archive or reopen a hill."""
    with current_database().write() as session:
        hill = lock_hill(session, find_hill(session, key).id)
        if given.is_archived is False:
            closing.set_archived(session, hill.id, False)
        if given.key is not None:
            closing.rename_hill(session, hill.id, given.key)
        terms, details = given.applied_to(hill.terms)
        admin.change_details(session, hill.id, **details)
        outcome = admin.change_terms(session, hill.id, terms, given.confirm or given.fight_again)
        if given.is_archived:
            closing.set_archived(session, hill.id, True)
        return ChangedHill(
            **dict(summary_of(hill)),
            challenges=[queued(challenge) for challenge in outcome.challenges],
            dropped=[warrior.id for warrior in outcome.dropped],
        )


@blueprint.post("/hills/<key>/deletion")
@blueprint.input(Confirmation, location="json_or_form", arg_name="given")
@blueprint.output({}, status_code=204)
def delete(key: str, given: Confirmation) -> None:
    """Delete a hill for good, with its warriors and its history."""
    closing.delete_hill(current_database(), key, given.confirm)


@blueprint.post("/hills/<key>/takeover-links")
@blueprint.input(TakeoverRequest, arg_name="given")
@blueprint.output(Takeover, status_code=201)
def takeover_link(key: str, given: TakeoverRequest) -> Takeover:
    """Make a link with which an author takes over their imported warriors."""
    database = current_database()
    with database.write() as session:
        warriors = takeovers.written_by(session, find_hill(session, key), given.author)
        token = takeovers.issue_takeover(session, warriors, utc_now())
        url = takeovers.takeover_url(session, database.settings, token)
    return Takeover(url=url, warrior_ids=[each.id for each in warriors])


@blueprint.post("/warriors/<int:warrior_id>/removal")
@blueprint.input(Confirmation, location="json_or_form", arg_name="given")
@blueprint.output(Queued, status_code=202)
def remove(warrior_id: int, given: Confirmation) -> Queued:
    """Take a warrior off its hill."""
    with current_database().write() as session:
        return queued(admin.remove_warrior(session, find_warrior(session, warrior_id).id, given.confirm))


@blueprint.post("/warriors/<int:warrior_id>/erasure")
@blueprint.input(Confirmation, location="json_or_form", arg_name="given")
@blueprint.output({}, status_code=204)
def erase(warrior_id: int, given: Confirmation) -> None:
    """Take a warrior's name, author, strategy and source off every page. Its results stay."""
    with current_database().write() as session:
        admin.erase_texts(session, find_warrior(session, warrior_id).id, given.confirm)


@blueprint.get("/accounts")
@blueprint.input(AccountQuery, location="query", arg_name="query")
@blueprint.output(Accounts)
def list_accounts(query: AccountQuery) -> dict[str, Any]:
    """Accounts, newest first."""
    with current_database().read() as session:
        return query.page(accounts.search_accounts(session, query.name, query.offset, query.fetch_limit))


@blueprint.patch("/accounts/<int:account_id>")
@blueprint.input(AccountChange, arg_name="given")
@blueprint.output(AccountRow)
def suspend(account_id: int, given: AccountChange) -> AccountRow:
    """Suspend an account, or let it back in."""
    with current_database().write() as session:
        return AccountRow.model_validate(accounts.set_suspended(session, account_id, given.is_suspended))


@blueprint.get("/operator/queue")
@blueprint.output(ServerStatus)
def queue() -> ServerStatus:
    """The queue, the workers and failed jobs. It needs an operator's API token."""
    return current_status()


def current_status() -> ServerStatus:
    database = current_database()
    with database.read() as session:
        return status_of(session, database.settings.stuck_seconds, utc_now())
