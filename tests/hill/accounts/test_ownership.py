import pytest

from hill.accounts import accounts, guessing
from hill.accounts.ownership import Identity, find_warrior, require_code, source_for
from hill.accounts.quotas import Quota
from hill.errors import (
    BadWarriorError,
    ConflictError,
    ForbiddenError,
    InvalidError,
    NotFoundError,
    TryLaterError,
    TwinError,
)
from hill.koth.kill import kill_warrior
from hill.koth.submit import Channel
from hill.rules.directives import read_directives
from hill.storage.models import Base
from tests.support.hills import (
    bomber,
    challenge,
    configure,
    fill,
    imp,
    make_hill,
    names,
    redcode,
    send,
    work_off,
)

pytestmark = pytest.mark.both_databases

STRANGER = Identity(network_address="elsewhere")


@pytest.fixture(autouse=True)
def hill(database):
    make_hill(database)


def everything_stored(database):
    with database.read() as session:
        return str([session.execute(table.select()).all() for table in Base.metadata.sorted_tables])


def by_mail(database, source, address):
    receipt = send(database, source, identity=Identity(mail_address=address), channel=Channel.MAIL)
    work_off(database)
    return receipt


def test_a_secret_a_password_or_an_account_kills_and_nothing_else_does(database):
    account = Identity(accounts.register(database, "Tester", "long enough", "here").id)
    by_secret, by_password = fill(database, [imp(1), imp(2, ";password sesame")])
    (by_account,) = fill(database, [imp(3)], identity=account)
    assert by_password.secret is by_account.secret is None
    owners = [Identity(password=by_secret.secret), Identity(password="sesame"), account]
    for receipt, owner in zip((by_secret, by_password, by_account), owners, strict=True):
        for other in (STRANGER, Identity(password=""), *(each for each in owners if each != owner)):
            with pytest.raises(ForbiddenError):
                kill_warrior(database, other, receipt.warrior.id)
        kill_warrior(database, owner, receipt.warrior.id)
        work_off(database)
        assert receipt.warrior.name not in names(database)


def test_a_replacement_that_does_not_assemble_or_is_a_trial_kills_nothing(database):
    (first,) = fill(database, [imp(1)])
    options = {"identity": Identity(password=first.secret), "replaces": [first.warrior.id]}
    with pytest.raises(BadWarriorError):
        send(database, "mvo 0, 1", **options)
    challenge(database, imp(2), trial=True, **options)
    assert names(database) == ["Imp 1"]
    challenge(database, imp(1).replace("Imp 1", "Renamed"), **options)
    assert names(database) == ["Renamed"]


def test_replacing_a_replacement_that_still_waits_leaves_only_the_last(database):
    owner = Identity(password="sesame")
    (first,) = fill(database, [imp(1)], identity=owner)
    send(database, bomber(1)), send(database, bomber(2))
    second = send(database, imp(2), identity=owner, replaces=[first.warrior.id])
    challenge(database, imp(3), identity=owner, replaces=[second.warrior.id])
    assert sorted(names(database)) == ["Bomber 1", "Bomber 2", "Imp 3"]


def test_a_mailed_kill_needs_the_password_and_the_address(database):
    by_mail(database, imp(1, ";password same"), "a@example.org")
    by_mail(database, bomber(1, ";password same"), "a@example.org")
    assert by_mail(database, imp(2, ";password same", ";kill"), "b@example.org").warnings
    assert by_mail(database, imp(3, ";kill"), "a@example.org").warnings
    assert not by_mail(database, imp(4, ";password same", ";kill Imp"), "A@example.org").warnings
    assert sorted(names(database)) == ["Bomber 1", "Imp 2", "Imp 3", "Imp 4"]


@pytest.mark.parametrize("channel", [Channel.WEB, Channel.IMPORT])
def test_only_mail_acts_on_kill_and_test(database, channel):
    fill(database, [imp(1, ";password same")])
    source = imp(2, ";password same", ";kill Imp").replace(";redcode", ";redcode-94 test")
    (receipt,) = fill(database, [source], channel=channel)
    assert [warning.text for warning in receipt.warnings] == [";kill", "test"]
    assert names(database) == ["Imp 1", "Imp 2"]
    assert by_mail(database, source.replace("#2", "#3"), "a@example.org").challenge.kind == "trial"


@pytest.mark.parametrize("channel", Channel)
def test_a_missing_assert_is_one_warning_on_every_way_in(database, channel):
    (warning,) = send(database, ";assert 1\n;redcode\njmp 0\nend\n;assert 1", channel=channel).warnings
    assert "no ;assert line" in warning.message


def test_an_imported_files_password_owns_nothing(database):
    (receipt,) = fill(database, [imp(1, ";password known")], channel=Channel.IMPORT)
    with pytest.raises(ForbiddenError):
        kill_warrior(database, Identity(password="known"), receipt.warrior.id)


def test_commands_are_whole_words():
    directives = read_directives(
        imp(1, ";killed, it was", "; kill the imps", ";tested", ";passwords are bad")
    )
    assert (directives.kills, directives.assemble_only, directives.password) == ([], False, None)


@pytest.mark.parametrize(
    "source",
    [
        imp(1, ";password hunter2"),
        imp(1, "  ; PASSWORD:\thunter2 ").replace("\n", "\r\n"),
        imp(1, ";password\xa0hunter2", ";newpasswd hunter3").replace("\n", "\r"),
        imp(1, ";password = hunter2"),
        imp(1).replace("#1, 1", "#1, 1 ;password hunter2"),
        "Dear hunter,\n;password hunter2\n" + imp(1),
        imp(1) + ";password hunter2\n-- \nThe hunter\n" + imp(2, "; another hunter"),
    ],
)
def test_no_password_and_no_text_from_outside_the_program_is_stored(database, source):
    (receipt,) = fill(database, [source], identity=Identity(network_address="192.0.2.7"), publish=True)
    stored = everything_stored(database)
    assert "mov.i #1, 1" in stored
    assert "hunter" not in stored
    assert "192.0.2.7" not in stored
    kill_warrior(database, Identity(password="hunter2"), receipt.warrior.id)


@pytest.mark.parametrize(
    ("comments", "shows_top", "is_open"),
    [
        ([], False, False),
        ([";show source"], True, True),
        ([";show source", ";show off", "step equ 1234", ";show on"], True, False),
        ([";show source", "; SHOW OFF", "step equ 1234"], True, False),
        ([";show source", "step equ 1234 ;show off", ";show on"], True, False),
    ],
)
def test_source_is_private_unless_published(database, comments, shows_top, is_open):
    (receipt,) = fill(database, [redcode("Mine", "jmp 0", "; top", *comments)])
    shown = source_for(database, STRANGER, receipt.warrior) or ""
    assert ("; top" in shown, "1234" in shown) == (shows_top, False)
    owner = Identity(password=receipt.secret)
    assert "jmp 0" in source_for(database, owner, receipt.warrior)
    require_code(database, owner, [receipt.warrior])
    if is_open:
        require_code(database, STRANGER, [receipt.warrior])
    else:
        with pytest.raises(ForbiddenError):
            require_code(database, STRANGER, [receipt.warrior])


@pytest.mark.parametrize("publish", [False, True])
def test_show_off_hides_strategy_lines_too(database, publish):
    source = imp(1, ";strategy a stone", ";show off", ";strategy step 1234", ";show on", ";strategy and imp")
    assert send(database, source, publish=publish).warrior.strategy == "a stone\nand imp"


def test_a_trials_warrior_cannot_be_looked_up(database):
    (receipt,) = fill(database, [imp()], trial=True)
    with database.read() as session, pytest.raises(NotFoundError):
        find_warrior(session, receipt.warrior.id)


def test_guessing_is_limited_for_each_warrior_and_a_new_account_does_not_help(database, monkeypatch):
    monkeypatch.setattr(guessing, "WRONG_PASSWORDS", Quota("wrong passwords", 2))
    guessed, other = fill(database, [imp(1), imp(2)])
    for guess in "abcde":
        with pytest.raises(ForbiddenError):
            kill_warrior(database, Identity(password=guess), guessed.warrior.id)
    for account_id in (None, 7):
        with pytest.raises(TryLaterError):
            kill_warrior(database, Identity(account_id, guessed.secret), guessed.warrior.id)
    kill_warrior(database, Identity(password=other.secret), other.warrior.id)
    kill_warrior(database, Identity(password=guessed.secret, network_address="home"), guessed.warrior.id)


def test_a_folder_of_a_hundred_from_one_address_is_accepted(database):
    assert len([send(database, bomber(number)) for number in range(100)]) == 100


def test_quotas_count_each_submitter_and_trials_leave_room_for_challenges(database):
    configure(database, submissions_per_hour=1, waiting_in_all=1)
    send(database, imp(1), trial=True)
    send(database, imp(2), identity=STRANGER, trial=True)
    with pytest.raises(TryLaterError, match="queue is full"):
        send(database, imp(2), identity=Identity(network_address="a third"), trial=True)
    fill(database, [imp(3)])
    with pytest.raises(TryLaterError, match="submissions") as refusal:
        send(database, imp(4))
    assert 3000 < refusal.value.retry_after_seconds <= 3600
    send(database, imp(4), identity=STRANGER)


def test_refused_warriors_count_against_the_quota_but_not_in_an_import(database):
    configure(database, submissions_per_hour=3)
    send(database, imp(1))
    for source, error in [("mvo 0, 1", BadWarriorError), (imp(1), TwinError), (imp(2), TryLaterError)]:
        with pytest.raises(error):
            send(database, source)
    with pytest.raises(BadWarriorError):
        send(database, "mvo 0, 1", channel=Channel.IMPORT)


def test_accounts_sign_in_and_hold_revocable_tokens(database):
    account = accounts.register(database, "Red Coder", "long enough", "here")
    other = accounts.register(database, "Other", "long enough", "here")
    assert accounts.sign_in(database, "red coder", "long enough", "here").id == account.id
    with pytest.raises(ForbiddenError):
        accounts.sign_in(database, "Red Coder", "wrong", "here")
    with pytest.raises(ConflictError):
        accounts.register(database, "red_coder", "long enough", "here")
    with pytest.raises(InvalidError):
        accounts.register(database, "R\N{CYRILLIC SMALL LETTER IE}d Coder", "long enough", "here")
    with database.write() as session:
        token = accounts.issue_token(session, account.id, "script")
    assert token not in everything_stored(database)
    with database.write() as session:
        (stored,) = accounts.list_tokens(session, account.id)
        with pytest.raises(NotFoundError):
            accounts.revoke_token(session, other.id, stored.id)
        assert accounts.account_for_token(session, token).id == account.id
        accounts.revoke_token(session, account.id, stored.id)
        assert accounts.account_for_token(session, token) is None
    accounts.set_password(database, account.id, "another one")
    with database.read() as session:
        assert accounts.account_for_login(session, account.login_id) is None


def test_the_operators_link_works_once_and_a_refusal_does_not_spend_it(database):
    accounts.register(database, "Taken", "long enough", "here")
    with database.write() as session:
        token = accounts.issue_setup_token(session)
        assert accounts.cookie_key(session) == accounts.cookie_key(session)
        assert not accounts.has_operator(session)
    with pytest.raises(ConflictError):
        accounts.register(database, "Taken", "long enough", "here", token)
    assert accounts.register(database, "Boss", "long enough", "here", token).is_operator
    for spent in (token, ""):
        with pytest.raises(ForbiddenError):
            accounts.register(database, "Late", "long enough", "here", spent)
