"""A server with something behind every route, and secrets planted in it. Start at build_scene().

Each area of the site adds a function to PARTS. tests/hill/web/test_privacy.py then walks its routes.
"""

from collections import defaultdict
from dataclasses import dataclass, field

from sqlalchemy import select

from hill.accounts import accounts
from hill.accounts.evolver import enrol
from hill.accounts.ownership import Identity
from hill.koth.submit import Channel
from hill.mail import subscribers
from hill.notices.targets import add_target
from hill.reports import evolver_store
from hill.reports.evolver import Progress
from hill.storage.models import Account, Match, Warrior
from hill.storage.models.base import utc_now
from testbed.following import catch_up
from tests.support.classrooms import hosted_class
from tests.support.hills import bomber, make_hill, redcode, send, work_off
from tests.support.routes import PASSWORD, make_account

MARKUP = "<script>alert(1)</script>\"'><img src=x onerror=alert(1)>"
FORMULA = "=1+1"
SCRIPT_URL = "javascript:alert(1)"


@dataclass
class Scene:
    owner: Account
    other: Account
    operator: Account
    values: dict = field(default_factory=lambda: defaultdict(list))
    """For tests.support.routes.walk()."""
    secrets: list = field(default_factory=list)
    """Texts that only their owner may ever be shown."""


def build_scene(database):
    people = [
        make_account(database, name, operator=name == "Operator") for name in ("Owner", "Other", "Operator")
    ]
    scene = Scene(*people)
    scene.values["static.filename"].append("logo.svg")
    for part in PARTS:
        part(database, scene)
    return scene


def public_hill(database, scene):
    make_hill(database, details={"title": MARKUP, "description": MARKUP})
    private, hidden = "; private-comment", (";show source", ";show off", "; private-comment", ";show on")
    texts = f";author {MARKUP}", f";strategy {MARKUP}", f";date {MARKUP}", f";url {SCRIPT_URL}", f"; {MARKUP}"
    by_mail = Identity(mail_address="private@example.org")
    receipts = [
        send(database, redcode(MARKUP, "mov 0, 1", *texts), publish=True),
        send(database, redcode(FORMULA, "jmp 0", f";author {FORMULA}"), publish=True),
        send(database, bomber(1, private), identity=Identity(scene.owner.id)),
        send(database, bomber(2, *hidden), identity=Identity(network_address="192.0.2.77")),
        send(database, bomber(3, private, ";password private-word"), identity=by_mail, channel=Channel.MAIL),
        send(database, bomber(4, private), identity=Identity(scene.owner.id), trial=True),
    ]
    work_off(database)
    with database.write() as session:
        scene.secrets += [accounts.issue_token(session, scene.owner.id, "private-label"), "private-label"]
        scene.values["token_id"] += [token.id for token in accounts.list_tokens(session, scene.owner.id)]
        scene.values["match_id"] += session.scalars(select(Match.id))
        for warrior in session.scalars(select(Warrior)):
            scene.secrets += [warrior.submitter, *filter(None, [warrior.password_hash])]
    scene.secrets += ["private-comment", "private-word", "private@example.org", "192.0.2.77", PASSWORD]
    scene.secrets += [scene.owner.password_hash, scene.owner.login_id]
    scene.secrets += [receipt.secret for receipt in receipts if receipt.secret]
    scene.values["key"].append("test")
    scene.values["hills_api.kind"] += ["txt", "csv", "json"]
    scene.values["account_id"].append(scene.owner.id)
    scene.values["warrior_id"] += [receipt.warrior.id for receipt in receipts]
    ids = [receipt.warrior.id for receipt in receipts]
    scene.values["?challenges.submit"] += [{name: each} for name in ("copy", "replaces") for each in ids]
    scene.values["?learn.playground"] += [{side: each} for side in ("first", "second") for each in ids]
    scene.values["?hills.standings"].append({"after": 3})
    scene.values["challenge_id"] += [receipt.challenge.public_id for receipt in receipts]


def evolver_reports(database, scene):
    sent = {"at": 0, "name": MARKUP, "outcome": "failed", "expected": 1, "note": MARKUP}
    birth = {"id": 1, "parents": [], "operator": MARKUP, "generation": 0, "score": 1}
    hill = {"key": "test", "status": "waiting", "note": MARKUP, "sent": [sent], "family": [birth]}
    with database.write() as session:
        enrol(session, "private-evolver-token")
        evolver_store.store_progress(session, Progress(hills=[hill], world=MARKUP), utc_now())
    scene.secrets.append("private-evolver-token")


def mail_links(database, scene):
    with database.write() as session:
        subscribers.offer(session, "private@example.org", utc_now())
        subscriber = subscribers.subscriber_at(session, "private@example.org")
        scene.values["mail.token"] += [
            subscribers.token_for(session, subscriber, action) for action in subscribers.LinkAction
        ]


def following(database, scene):
    """Comes after the parts that store warriors, so that the chores see them all."""
    catch_up(database)
    words = ["private", "comment", "word", "bomber", "test", "alert", MARKUP]
    authors = ["Test", MARKUP, FORMULA]
    for area in ("following", "following_api"):
        scene.values[f"{area}.name"] += [scene.owner.name, scene.other.name]
        scene.values[f"?{area}.find"] += [{"q": word} for word in words]
        scene.values[f"?{area}.author"] += [{"name": name} for name in authors]


def notice_targets(database, scene):
    target = add_target(database, "json://127.0.0.1:9/private-webhook", MARKUP)
    scene.values["target_id"].append(target.id)
    scene.secrets.append("private-webhook")


PARTS = [
    public_hill,
    hosted_class,
    evolver_reports,
    mail_links,
    following,
    notice_targets,
]
