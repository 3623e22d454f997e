"""Accept a warrior for a hill, from the web, by mail or from the command line. Start at submit()."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import Session

import mars
from hill.accounts.ownership import Identity
from hill.accounts.passwords import hash_password, hash_secret, new_secret
from hill.accounts.quotas import admit, check_room, check_unspent, spend, submission_quota
from hill.accounts.senders import Sender, sender_of
from hill.errors import ConflictError, ForbiddenError, InvalidError, TryLaterError, TwinError
from hill.koth.contenders import residents_of
from hill.koth.hills import find_hill, lock_open_hill, refuse_if_archived
from hill.koth.kill import victims_by_id, victims_by_name, withdraw
from hill.koth.private_tries import TryPlan, plan_try
from hill.koth.schedule import enqueue, start_trial
from hill.koth.warriors import store_warrior
from hill.rules.assembling import assemble_for, source_text, warnings_for
from hill.rules.directives import Directives, missing_assert, read_directives, without_passwords
from hill.rules.states import ALIVE, State
from hill.rules.terms import Terms
from hill.rules.verdict import SHARE_NOTE, holds_share
from hill.settings import Settings
from hill.storage.database import Database
from hill.storage.models import Challenge, Hill, Kind, Origin, Priority, Warrior
from hill.storage.models.base import utc_now

PRIORITIES = {
    Origin.PERSON: Priority.PERSON,
    Origin.EVOLVED: Priority.EVOLVER,
    Origin.STARTER: Priority.STARTER,
}
TWINS = select(Warrior.id, Warrior.name, Warrior.author, Warrior.state).where(
    Warrior.hill_id == bindparam("hill_id"), Warrior.digest == bindparam("digest"), Warrior.state.in_(ALIVE)
)


class Channel(Enum):
    WEB = auto()
    MAIL = auto()
    """Only mail acts on `;kill` and `test`, because archived files still hold such lines."""
    IMPORT = auto()
    """An operator's import. No quota, cap or pause applies, and nobody owns the warrior."""


@dataclass(frozen=True)
class Submission:
    source: str | bytes = field(repr=False)
    hill_key: str | None
    """None leaves the choice to the `;redcode` line."""
    identity: Identity = field(default_factory=Identity)
    channel: Channel = Channel.WEB
    origin: Origin = Origin.PERSON
    trial: bool = False
    publish: bool = False
    replaces: Sequence[int] = ()
    """One's own warriors, to be killed in the same step."""

    @property
    def submitter(self) -> str:
        """Who sent it. It has the origin, so that one's evolver does not use up one's quota."""
        return f"{self.origin} at {self.identity.submitter}"

    @property
    def quota_key(self) -> str:
        return self.submitter + self.identity.reserve


@dataclass(frozen=True)
class Prepared:
    """A submission that assembles, with everything slow already done."""

    submission: Submission
    hill: Hill
    directives: Directives
    warrior: mars.Warrior = field(repr=False)
    source: str = field(repr=False)
    warnings: list[mars.Diagnostic]
    victims: list[Warrior]
    password_hash: str | None
    secret: str | None = field(repr=False)


@dataclass(frozen=True)
class Acceptance:
    challenge: Challenge
    warrior: Warrior
    warnings: list[mars.Diagnostic]
    secret: str | None = field(repr=False)
    """Proves ownership where no account or password does. It is shown this once."""


def submit(database: Database, submission: Submission) -> Acceptance:
    """Assemble a warrior and queue its challenge. If a HillError is raised, no hill has changed."""
    prepared = prepare(database, submission)
    with _counting_refusals(database, submission), database.write() as session:
        return accept(session, database.settings, prepared)


def prepare(database: Database, submission: Submission, hill: Hill | None = None) -> Prepared:
    """The slow half of submit(): assemble, and check passwords. It takes no lock and stores no warrior."""
    with _counting_refusals(database, submission):
        whole_text = source_text(submission.source)
    directives = read_directives(whole_text)
    if submission.channel is Channel.MAIL:
        submission = replace(submission, trial=submission.trial or directives.trial)
    if hill is None:
        key = submission.hill_key or directives.hill_key or database.settings.default_hill
        hill = _find_hill_within_quota(database, submission, key)
    text = without_passwords(whole_text)  # first, so that no error can quote one
    with _counting_refusals(database, submission):
        warrior = assemble_for(hill.terms, text)
    warnings = [*missing_assert(text), *warnings_for(whole_text, warrior)]

    identity = replace(submission.identity, password=submission.identity.password or directives.password)
    victims = victims_by_id(database, identity, submission.replaces)
    if any(victim.hill_id != hill.id for victim in victims):
        raise InvalidError(f"A warrior sent to {hill.key} can replace only warriors of that hill.")
    if submission.channel is Channel.MAIL:
        victims += victims_by_name(database, identity, hill, directives.kills)
        if directives.kills and not victims:
            warnings.append(
                _warning(";kill", "no warrior with that name and password came from your address")
            )
    else:
        warnings += _mail_only_warnings(directives)

    password_hash, secret = _proof_of_ownership(submission, directives.password or identity.password, victims)
    source = mars.program_text(text)
    return Prepared(submission, hill, directives, warrior, source, warnings, victims, password_hash, secret)


def accept(session: Session, settings: Settings, prepared: Prepared) -> Acceptance:
    """The writing half of submit(), in the caller's transaction. Roll that back if this raises."""
    submission, identity = prepared.submission, prepared.submission.identity
    priority = max(PRIORITIES[submission.origin], Priority.TRIAL if submission.trial else Priority.PERSON)
    is_limited = submission.channel is not Channel.IMPORT
    submitter = submission.submitter if is_limited else import_submitter(submission.origin, prepared.hill)
    sender = sender_of(session, identity, utc_now()) if is_limited else Sender(submitter)
    if is_limited:
        admit(session, settings, submission.quota_key, priority, utc_now())
        check_room(session, settings, sender.key, priority, submission.trial)
    prepared_for = prepared.hill.terms
    hill = lock_open_hill(session, prepared.hill.id)
    check_rules_unchanged(hill, prepared_for)
    if is_limited:
        _check_hill_is_open(hill, submission)

    kills = [victim.id for victim in prepared.victims]
    if not submission.trial:
        kills += withdraw(session, kills, State.KILLED)
        check_no_twin(session, hill, prepared.warrior, kills)
        if is_limited:
            _check_cap(session, hill, identity, kills)
    publish = submission.publish or prepared.directives.show_source or submission.origin is not Origin.PERSON
    warrior = store_warrior(
        session,
        hill,
        prepared.warrior,
        prepared.source,
        publish,
        origin=submission.origin,
        state=State.TRIAL if submission.trial else State.WAITING,
        submitter=submitter,
        account_id=identity.account_id,
        password_hash=prepared.password_hash,
        mail_address=identity.mailbox or _kept_mail_address(prepared),
        verbosity=prepared.directives.verbosity,
    )
    kind = Kind.TRIAL if submission.trial else Kind.CHALLENGE
    challenge = Challenge(
        hill=hill, kind=kind, warrior=warrior, kills=kills, submitter=sender.key, priority=priority
    )
    is_rationed = is_limited and not sender.is_own_evolver
    notes = _schedule(session, settings, challenge, submission, is_rationed)
    warnings = [*(_warning("", note) for note in notes), *prepared.warnings]
    return Acceptance(challenge, warrior, warnings, prepared.secret)


def import_submitter(origin: Origin, hill: Hill) -> str:
    return f"{origin} imported to {hill.key}"


def check_rules_unchanged(hill: Hill, prepared_for: Terms) -> None:
    if not hill.terms.fights_like(prepared_for):
        raise TryLaterError("The hill's rules have just changed. Send the warrior again.", 1)


def _schedule(
    session: Session, settings: Settings, challenge: Challenge, submission: Submission, is_rationed: bool
) -> list[str]:
    """Queue a challenge or start a trial. Returns what its sender should know about the result to come."""
    hill, plan, notes = challenge.hill, TryPlan([]), []
    residents = residents_of(session, hill.id) if is_rationed or submission.trial else {}
    staying = [each for each in residents if each.id not in challenge.kills]
    if is_rationed:
        per_day = settings.private_tries_per_day
        plan = plan_try(session, challenge, submission.identity, residents, per_day, utc_now())
        if holds_share(hill.terms, staying, submission.identity.submitter):
            notes.append(SHARE_NOTE)
    if submission.trial:
        opponents = sorted(each.id for each in staying if each.id not in plan.left_out)
        start_trial(session, hill, challenge, opponents, plan.sampled_rounds)
    else:
        enqueue(session, hill, challenge)
    return [*plan.warnings, *notes]


def _find_hill_within_quota(database: Database, submission: Submission, key: str) -> Hill:
    """Find the hill, but first refuse a sender whose quota is spent, before any slow work."""
    with database.read() as session:
        if submission.channel is not Channel.IMPORT:
            quota = submission_quota(database.settings, submission.trial)
            check_unspent(session, quota, submission.quota_key, utc_now())
        return find_hill(session, key)


@contextmanager
def _counting_refusals(database: Database, submission: Submission) -> Iterator[None]:
    """Count a refused warrior against the quota, because it costs as much work as an accepted one."""
    try:
        yield
    except (ConflictError, ForbiddenError, InvalidError):
        if submission.channel is not Channel.IMPORT:
            quota = submission_quota(database.settings, submission.trial)
            with database.write(redoable=True) as session:
                spend(session, quota, submission.quota_key, utc_now())
        raise


def _proof_of_ownership(
    submission: Submission, password: str | None, victims: Sequence[Warrior]
) -> tuple[str | None, str | None]:
    """The password hash to store, and the new secret to show if nothing else would prove ownership."""
    if submission.channel is Channel.IMPORT:  # an archived file's password is known to all who have the file
        return None, None
    if password:
        return hash_password(password, salt_from=submission.identity.mailbox), None
    if protected := [victim for victim in victims if victim.password_hash]:
        return max(protected, key=lambda victim: victim.id).password_hash, None
    if submission.identity.account_id:
        return None, None
    secret = new_secret()
    return hash_secret(secret), secret


def _kept_mail_address(prepared: Prepared) -> str | None:
    """A kept password works by mail only from the address that it came from, so that is kept too."""
    kept_from = (victim for victim in prepared.victims if victim.password_hash == prepared.password_hash)
    return next((victim.mail_address for victim in kept_from), None)


def _mail_only_warnings(directives: Directives) -> list[mars.Diagnostic]:
    warnings = []
    if directives.kills:
        warnings.append(_warning(";kill", ";kill works only by mail, so this line kills nothing"))
    if directives.trial or directives.assemble_only:
        warnings.append(_warning("test", "'test' works only by mail. Here, ask for a trial instead"))
    return warnings


def _warning(text: str, message: str) -> mars.Diagnostic:
    return mars.Diagnostic(line=None, text=text, message=message)


def _check_hill_is_open(hill: Hill, submission: Submission) -> None:
    refuse_if_archived(hill)
    if hill.is_paused:
        raise ConflictError(f"The hill {hill.key} is paused, and takes no warriors for now.")
    if submission.origin is Origin.EVOLVED and not hill.takes_evolved:
        raise ForbiddenError(f"The hill {hill.key} takes no evolved warriors.")


def check_no_twin(session: Session, hill: Hill, warrior: mars.Warrior, kills: Sequence[int]) -> None:
    for twin in session.connection().execute(TWINS, {"hill_id": hill.id, "digest": warrior.digest}).all():
        if twin.id not in kills:
            where = "on" if twin.state is State.RESIDENT else "waiting for"
            raise TwinError(
                f"Its exact twin, {twin.name!r} by {twin.author}, is {where} this hill already.", twin.id
            )


def _check_cap(session: Session, hill: Hill, identity: Identity, kills: Sequence[int]) -> None:
    if hill.max_per_submitter is None:
        return
    of_any_origin = [Submission("", None, identity, origin=origin).submitter for origin in Origin]
    own = Warrior.hill_id == hill.id, Warrior.state.in_(ALIVE), Warrior.submitter.in_(of_any_origin)
    staying = session.execute(select(func.count()).where(*own, Warrior.id.not_in(kills))).scalar_one()
    if staying >= hill.max_per_submitter:
        raise ConflictError(
            f"This hill takes {hill.max_per_submitter} from each submitter. Kill or replace one of yours."
        )
