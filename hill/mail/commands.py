"""Work out what a message asks for. Start at plan()."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from sqlalchemy import update
from sqlalchemy.orm import Session

from hill.accounts import takeovers
from hill.accounts.ownership import Identity
from hill.accounts.passwords import hash_password
from hill.accounts.quotas import admit
from hill.errors import BadWarriorError, ForbiddenError, InvalidError, NotFoundError
from hill.koth.hills import find_hill
from hill.koth.kill import enqueue_kill, victims_by_name
from hill.koth.submit import Channel, Submission, accept, prepare
from hill.mail import subscribers, wording
from hill.mail.reader import Content
from hill.mail.subscribers import LinkAction
from hill.mail.wrapping import changing_line
from hill.rules.assembling import assemble_for, stored_name
from hill.rules.directives import FLAGS, HEADER, SPACE, Directives, read_directives, verbosity_in
from hill.storage.database import Database
from hill.storage.models import Challenge, Hill, Priority, Warrior
from hill.storage.models.base import utc_now
from hill.storage.site_url import site_url

HELP = re.compile(rf"^{SPACE}*+;help{SPACE}*+$", FLAGS)
STATUS = re.compile(rf"^{SPACE}*+;status(?:{SPACE}++([\w-]++))?{SPACE}*+$", FLAGS)
NEW_REDCODE = re.compile(rf"^{SPACE}*+;newredcode(?:-(\S*+))?(?!\S)(.*)", FLAGS)
NAME = re.compile(rf"^{SPACE}*+;{SPACE}*+name\b(.*)", FLAGS)
TAKEOVER = re.compile(rf"^{SPACE}*+;takeover(?:{SPACE}++(\S++))?{SPACE}*+$", FLAGS)
LINK_COMMAND = re.compile(rf"^{SPACE}*+;(confirm|unsubscribe){SPACE}++(\S++){SPACE}*+$", FLAGS)


@dataclass(frozen=True)
class Answer:
    text: str
    challenge: Challenge | None = None
    """Its result is added to the reply, or follows in a second one."""


Step = Callable[[Session], Answer]
"""The quick end of a command, which runs in the transaction that also records the message and the reply."""


def plan(database: Database, identity: Identity, content: Content) -> list[Step]:
    """Do a message's slow work, such as assembling, and return the steps left. A HillError refuses it all."""
    if content.problem:
        raise InvalidError(content.problem)
    text, directives = content.text, read_directives(content.text)
    changes = bool(directives.new_password or NEW_REDCODE.search(text))
    status = STATUS.search(text)
    steps: list[Step] = []
    if content.has_code:
        steps.append(_challenge(database, identity, content, changes))
    elif directives.kills and content.may_hide_code:
        raise InvalidError(wording.KILL_WITHOUT_ITS_CODE)
    elif changes or directives.kills:
        steps += _kills_and_changes(database, identity, text, directives)
    elif codes := TAKEOVER.findall(text):
        steps.append(_takeover(database, identity, max(codes, key=len)))
    elif action := LINK_COMMAND.search(text):
        steps.append(partial(_apply_action, LinkAction(action[1].lower()), action[2]))
    if status and not (content.has_code and status[1]):  # a warrior's comment may say ";status unfinished"
        key = status[1] or directives.hill_key or database.settings.default_hill
        with database.read() as session:
            hill = find_hill(session, key)
            steps.append(_say(wording.status(session, database.settings, hill, identity.mailbox)))
    if HELP.search(text) or not steps:
        with database.read() as session:
            if directives.hill_key:
                find_hill(session, directives.hill_key)
            write = wording.full_help if HELP.search(text) else wording.short_help
            steps.append(_say(write(session, database.settings)))
    return steps


def _say(text: str) -> Step:
    return lambda _: Answer(text)


def _apply_action(action: LinkAction, token: str, session: Session) -> Answer:
    subscribers.apply_action(session, token, action, utc_now())
    return Answer(wording.ACTION_DONE[action])


def _takeover(database: Database, identity: Identity, code: str) -> Step:
    """From can be forged, so an address first gets a code, which only its holder can read."""
    address = identity.mailbox or ""

    def offer(session: Session) -> Answer:
        if not (warriors := takeovers.listed_for(session, address)):
            raise NotFoundError(wording.NOTHING_TO_TAKE_OVER)
        token = takeovers.issue_takeover(session, warriors, utc_now())
        url = takeovers.takeover_url(session, database.settings, token)
        return Answer(wording.TAKEOVER_OFFER.format(names=wording.names(warriors), url=url, code=token))

    if not code:
        return offer
    if not identity.password:
        raise InvalidError("Add a line ;password with a password of your choice, for kills and changes.")
    owner = {"mail_address": address, "password_hash": hash_password(identity.password, salt_from=address)}

    def take(session: Session) -> Answer:
        warriors = takeovers.take_over(session, code, utc_now(), **owner)
        return Answer(f"With this address and password, you now own {wording.names(warriors)}.")

    return take


def _challenge(database: Database, identity: Identity, content: Content, asks_for_changes: bool) -> Step:
    try:
        prepared = prepare(database, Submission(content.text, None, identity, Channel.MAIL))
    except BadWarriorError as error:
        raise InvalidError(wording.not_assembled(error, content)) from None
    assemble = partial(assemble_for, prepared.hill.terms)
    if line := changing_line(content.text, content.wrapped, assemble, prepared.warrior):
        raise InvalidError(wording.wrapped_comment(line))
    notes = [f"Warning: {warning}" for warning in prepared.warnings[: wording.MAX_DIAGNOSTICS]]
    if asks_for_changes:
        notes.append("Warning: ;newpasswd and ;newredcode act only in a message without code.")
    assembled = wording.assembled(prepared.warrior, prepared.hill)
    if prepared.directives.assemble_only:
        return _say("\n".join([assembled, "As ;test asks, it fights nobody.", *notes]))

    def enter(session: Session) -> Answer:
        acceptance = accept(session, database.settings, prepared)
        queued = wording.queued(site_url(session, database.settings), acceptance.challenge, prepared)
        return Answer("\n".join([assembled, queued, *notes]), acceptance.challenge)

    return enter


def _kills_and_changes(
    database: Database, identity: Identity, text: str, directives: Directives
) -> list[Step]:
    """Plan the kills and changes that a message without code asks for."""
    new_redcode = NEW_REDCODE.search(text)
    if not (HEADER.search(text) or new_redcode):
        raise InvalidError("Name the hill first, with a line such as ;redcode-KEY.")
    key = directives.hill_key or (new_redcode and new_redcode[1]) or database.settings.default_hill
    with database.read() as session:
        hill = find_hill(session, key)
    if not identity.password:
        raise ForbiddenError("That needs a line ;password with the password that the warrior was sent with.")
    if directives.trial or directives.assemble_only:
        return [_say("This is a test, so nothing has changed.")]
    steps: list[Step] = []
    if directives.new_password or new_redcode:
        named = _named(database, identity, hill, text)
        if directives.new_password:
            hashed = hash_password(directives.new_password, salt_from=identity.mailbox)
            steps.append(partial(_change, named, "has its new password", {"password_hash": hashed}))
        if new_redcode:
            verbosity = verbosity_in(new_redcode[2])
            steps.append(partial(_change, named, f"is now {verbosity}", {"verbosity": verbosity}))
    if directives.kills:
        victims = _require_any(victims_by_name(database, identity, hill, directives.kills), hill)
        steps.append(partial(_kill, database, identity, victims))
    return steps


def _named(database: Database, identity: Identity, hill: Hill, text: str) -> list[Warrior]:
    names = NAME.findall(text)
    if not names:
        raise InvalidError("Say which warrior to change, with a ;name line.")
    name = stored_name(names[-1])
    return _require_any(
        [each for each in victims_by_name(database, identity, hill, [name]) if each.name == name], hill
    )


def _require_any(warriors: list[Warrior], hill: Hill) -> list[Warrior]:
    """Refuse if no warrior was found. The words are the same for every cause, so a forger learns nothing."""
    if not warriors:
        raise ForbiddenError(f"No warrior on {hill.key} with that name and password came from your address.")
    return warriors


def _change(warriors: list[Warrior], outcome: str, columns: dict[str, str], session: Session) -> Answer:
    session.execute(update(Warrior).where(Warrior.id.in_([each.id for each in warriors])).values(columns))
    return Answer(f'"{warriors[0].name}" {outcome}.')


def _kill(database: Database, identity: Identity, victims: list[Warrior], session: Session) -> Answer:
    admit(session, database.settings, identity.submitter + identity.reserve, Priority.PERSON, utc_now())
    challenge = enqueue_kill(session, victims[0].hill_id, [each.id for each in victims], identity.submitter)
    return Answer(f"{wording.names(victims)} will be killed. The new standings follow.", challenge)
