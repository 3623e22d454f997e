import pytest

from hill.accounts import guessing
from tests.support.hills import bomber, configure, fill, make_hill, names
from tests.support.mail import exchange, for_hill

MINE = ";password mine"


def mail(database, number, *comments, options=""):
    return "\n".join(exchange(database, for_hill(bomber(number, *comments), options)))


@pytest.mark.both_databases
def test_a_forger_cannot_spend_the_quota_of_an_owner_who_gives_the_password(database):
    make_hill(database)
    configure(database, submissions_per_hour=3)
    mail(database, 1, MINE)
    replies = [mail(database, number, ";password forged") for number in range(2, 9)]
    assert "Too many submissions" in replies[-1]
    mail(database, 9, MINE)
    assert "Bomber 9" in names(database)


def test_nor_the_tries_against_private_warriors(database):
    make_hill(database)
    fill(database, [bomber(0)])
    configure(database, private_tries_per_day=2)
    mail(database, 1, MINE)
    assert "Too many tries" in [mail(database, number, options="test") for number in (2, 3)][-1]
    assert '"Bomber 0" by' in mail(database, 4, MINE, options="test")


def test_a_spent_quota_is_no_free_way_to_guess_passwords(database, monkeypatch):
    monkeypatch.setattr(guessing, "MAILED_GUESSES", guessing.MAILED_GUESSES._replace(limit=1))
    make_hill(database)
    configure(database, submissions_per_hour=1)
    mail(database, 1, MINE)
    mail(database, 2, ";password guess")
    assert "code-" in mail(database, 3, MINE) and names(database) == ["Bomber 1"]


def test_a_forger_under_another_tag_has_not_the_reserve_of_an_owner_with_a_tag(database):
    def mail_from(tag, number, options=""):
        text = for_hill(bomber(number, f";password {tag}"), options)
        return "\n".join(exchange(database, text, sender=f"ann+{tag}@example.org"))

    make_hill(database)
    fill(database, [bomber(0)])
    configure(database, private_tries_per_day=2)
    mail_from("hill", 1)
    mail_from("forged", 2)
    assert '"Bomber 0" by' not in [mail_from("forged", number, "test") for number in (3, 4, 5)][-1]
    assert '"Bomber 0" by' in mail_from("hill", 6, "test")
