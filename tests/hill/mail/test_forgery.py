"""Mail with a forged From neither acts for an address's holder nor stands in their way."""

import re

import pytest

from hill.accounts import guessing
from hill.accounts.quotas import Quota
from hill.mail import allowances
from hill.mail.gateway import receive
from tests.support.hills import configure, imp, make_hill, names
from tests.support.mail import BOB, exchange, for_hill, message, sent

GMAIL = "mx.google.com;\r\n spf=fail (no) smtp.helo=x;\r\n dmarc={} (p=NONE) header.from=example.org"
MICROSOFT = "spf=none (sender IP is 192.0.2.1) smtp.helo=x; example.com;dmarc=fail action=none header.from=;"
FAILED, PASSED = GMAIL.format("fail"), GMAIL.format("pass")


@pytest.fixture(autouse=True)
def hill(database):
    make_hill(database)


def kill(database, password, **options):
    return exchange(database, f";redcode-test\n;password {password}\n;kill Imp 1", **options)


@pytest.mark.parametrize(
    ("provider", "is_from_mailbox", "results", "is_dropped"),
    [
        ("mx.google.com", False, [FAILED, PASSED], True),
        ("Google.com", False, ["other.example; dmarc=pass", FAILED], True),
        ("mx.google.com", False, [FAILED.replace("spf=", "dkim=fail header.d=x; " * 200 + "spf=")], True),
        ("mx.google.com", True, [PASSED, "other.example; dmarc=fail"], False),
        ("mx.google.com", True, [PASSED.replace("(no)", "(i=1 dmarc=fail)")], False),
        ("le.com", True, [FAILED], False),
        (None, True, [FAILED], True),
        (None, True, [MICROSOFT], True),
        (None, True, [PASSED, FAILED], False),
        (None, False, [FAILED], False),
    ],
)
def test_only_the_operators_provider_is_believed(database, provider, is_from_mailbox, results, is_dropped):
    configure(database, mail_provider=provider)
    headers = "".join(f"Authentication-Results: {each}\r\n" for each in results)
    receive(database, headers.encode() + message(for_hill(imp())).as_bytes(), is_from_mailbox)
    assert [len(sent(database)), len(names(database))] == [not is_dropped] * 2


@pytest.mark.both_databases
def test_a_forger_uses_up_neither_the_owners_kill_nor_its_answer(database, monkeypatch):
    monkeypatch.setattr(guessing, "WRONG_PASSWORDS", Quota("wrong passwords", 1))
    configure(database, mail_answers_per_hour=2)
    exchange(database, for_hill(imp(1, ";password sesame")))
    exchange(database, for_hill(imp(2, ";password forgers-own")))
    assert [len(kill(database, "guess")) for _ in range(5)] == [0] * 5
    assert [len(kill(database, "forgers-own")) for _ in range(3)] == [1, 1, 0]
    assert "Imp 1 has been killed" in kill(database, "sesame")[0]


def test_forged_mail_to_others_does_not_silence_an_owner(database, monkeypatch):
    monkeypatch.setattr(allowances, "ALL_UNCONFIRMED", Quota("answers to strangers", 1))
    exchange(database, for_hill(imp(1, ";password sesame")))
    assert exchange(database, ";help", sender=BOB) == []
    assert "Imp 1 has been killed" in kill(database, "sesame")[0]


def test_a_forgers_own_passwords_buy_only_a_few_more_answers(database, monkeypatch):
    monkeypatch.setattr(allowances, "RESERVES", 2)
    configure(database, mail_answers_per_hour=1)
    replies = []
    for number in range(2, 6):
        replies += exchange(database, for_hill(imp(number, f";password p{number}")))
        replies += kill(database, f"p{number}")
    assert len(replies) == 3


def test_past_the_limit_on_guessing_only_a_reader_of_the_mailbox_gets_through(database, monkeypatch):
    monkeypatch.setattr(guessing, "MAILED_GUESSES", Quota("wrong passwords by mail", 1))
    for sender in ("ann@example.org", BOB):
        exchange(database, for_hill(imp(1 if sender != BOB else 12, ";password sesame")), sender=sender)
        kill(database, "guess", sender=sender)
    code, bobs_code = (
        re.search(r"code-\w+", kill(database, "sesame", **each)[0])[0] for each in ({}, {"sender": BOB})
    )
    kill(database, "sesame", subject=bobs_code), kill(database, "guess", subject=code)
    assert len(names(database)) == 2
    assert "Imp 1 has been killed" in kill(database, "sesame", subject=f"Again, {code}")[0]
