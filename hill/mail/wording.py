"""The texts of the first reply to a message. They never quote source, because From can be forged."""

from collections.abc import Sequence

from sqlalchemy.orm import Session

import mars
from hill.errors import BadWarriorError
from hill.koth.hills import list_hills
from hill.koth.submit import Prepared
from hill.mail.reader import Content
from hill.mail.reports import mailed_by, table
from hill.mail.stray_text import may_be_wrapped
from hill.mail.subscribers import LinkAction
from hill.reports.standings import standings_of
from hill.rules.assembling import stored_name
from hill.settings import Settings
from hill.storage.models import Challenge, Hill, Kind, Warrior
from hill.storage.site_url import site_url

MAX_DIAGNOSTICS = 20
ACTION_DONE = {
    LinkAction.CONFIRM: "Your address is confirmed. You will hear how your warriors fare.",
    LinkAction.UNSUBSCRIBE: "You will get no more follow-ups, only answers to your own messages.",
}
LAST_ANSWER = (
    "This is the last answer to your address for up to an hour. Until then your messages are still "
    "acted on, but only some that have a warrior's ;password are answered."
)
SEND_AGAIN_WITH_CODE = (
    " To show that this address is yours, send your message again\n"
    "by tomorrow, with this in its subject: {code}"
)
KILL_WITHOUT_ITS_CODE = (
    "Your ;kill has no code below it, but the message also holds a second ;redcode line, a line\n"
    "that may be misspelt code, or an attachment that is no .red file. To replace a warrior, use one\n"
    ";redcode line and close the warrior with END. To only kill, send nothing else."
)
NOTHING_TO_TAKE_OVER = "No imported warrior waits for your address. The operator can give you a link instead."
TAKEOVER_OFFER = """\
These warriors were imported for your address: {names}.
To add them to an account on the site, open
{url}
To manage them by mail instead, send these two lines, with a password of your own:

    ;takeover {code}
    ;password choose-one

If you did not ask for this, do nothing."""
EXAMPLE = """\
    ;redcode-{key}
    ;name Imp
    ;author Your Name
    ;password choose-one
    ;assert 1
    mov.i 0, 1
    end"""
COMMANDS = """\
;redcode-KEY        Picks the hill, and begins the program. After it may come:
    verbose           follow-up mail after every challenge
    (nothing)         after successful challenges
    quiet             only when your warrior leaves the hill
    test              fight the hill, and change nothing
;test               Only assemble
;name ;author ;strategy ;url ;date
                    Public facts about the warrior
;assert EXPR        Refuse the warrior where this is false
;password X         Ties a secret to the warrior. Kills and changes need it
;kill NAME          Removes your warriors whose names start so; alone, all yours.
                    With code below it, the kill and the challenge are one step
;newpasswd X        Changes the secret. Give ;redcode-KEY, ;name and ;password
;newredcode WORD    Changes to verbose, quiet or (no word) normal. Give the same
;show source        Publishes the source, except from ;show off to ;show on
;takeover           Makes the warriors that were imported for your address yours
;status [KEY]       The standings
;help               This text"""


def short_help(session: Session, settings: Settings) -> str:
    return (
        "There is no warrior in your message. Attach a .red file, or write one like this:\n\n"
        f"{EXAMPLE.format(key=settings.default_hill)}\n\n"
        f"Hills: {', '.join(hill.key for hill in list_hills(session))}\nSend ;help for all commands."
    )


def full_help(session: Session, settings: Settings) -> str:
    hills = "\n".join(f"{hill.key:<19} {hill.title}" for hill in list_hills(session))
    return (
        f"Send one warrior in a message, as its text or as an attached .red file.\n\n{COMMANDS}\n\n"
        f"The hills' keys (a bare ;redcode means {settings.default_hill}):\n{hills}\n\n"
        f"Rules and standings: {site_url(session, settings)}/"
    )


def status(session: Session, settings: Settings, hill: Hill, reader: str | None) -> str:
    standings = standings_of(session, hill)
    rows = table(standings, mailed_by(session, hill, reader), site_url(session, settings))
    return f"The current {hill.title} hill:\n\n{rows}"


def assembled(warrior: mars.Warrior, hill: Hill) -> str:
    return (
        f'Program "{stored_name(warrior.name)}" (length {len(warrior.code)}) '
        f'by "{stored_name(warrior.author)}" has assembled for the {hill.key} hill.'
    )


def queued(site: str, challenge: Challenge, prepared: Prepared) -> str:
    is_trial = challenge.kind is Kind.TRIAL
    lines = [
        f"Its {'test, which changes nothing,' if is_trial else 'challenge'} is queued. The result follows.",
        f"{site}/challenges/{challenge.public_id}",
    ]
    if prepared.victims:
        lines.append(f"It {'fights without' if is_trial else 'kills'} {names(prepared.victims)}.")
    if not (prepared.directives.password or is_trial):
        lines.append("Warning: it has no ;password line, so you cannot kill or change it.")
    return "\n".join(lines)


def not_assembled(error: BadWarriorError, content: Content) -> str:
    lines = [str(error), *(f"Error: {each}" for each in error.errors[:MAX_DIAGNOSTICS])]
    lines += [f"Warning: {each}" for each in error.warnings[:MAX_DIAGNOSTICS]]
    source = content.text.split("\n")
    blamed = {each.line for each in (*error.errors, *error.warnings) if each.line}
    blamed |= {line for line in content.wrapped if source[line - 1].lower().split()[0] == "end"}
    if suspects := [line for line in blamed if line in content.wrapped or may_be_wrapped(source, line - 1)]:
        lines += ["", wrapped_comment(min(suspects))]
    return "\n".join(lines)


def wrapped_comment(line: int) -> str:
    return (
        f"Line {line} looks like the rest of the comment above it, wrapped by your mail program.\n"
        "Send the warrior as an attachment, or shorten its comments."
    )


def names(warriors: Sequence[Warrior]) -> str:
    return ", ".join(f'"{warrior.name}"' for warrior in warriors)
