"""Each command of the mail protocol, from the message to its replies."""

import re

import pytest
from sqlalchemy import select

from hill.mail.gateway import receive
from hill.storage.models import Challenge, Warrior
from tests.support.hills import bomber, configure, fill, imp, loser, make_hill, names, problems, report
from tests.support.mail import ANN, BOB, attach, exchange, for_hill, message, sent

PASSWORD = ";password sesame"


@pytest.fixture(autouse=True)
def hill(database):
    return make_hill(database, size=4)


def stored(database, column):
    with database.read() as session:
        return session.scalars(select(column).order_by("id")).all()


def order(database, *lines, sender=ANN):
    return exchange(database, "\n".join([";redcode-test", *lines]), sender=sender)


def test_a_challenge_gets_the_classic_report(database):
    fill(database, [loser(1), imp(1), imp(2), imp(3)])
    (result,) = exchange(database, for_hill(bomber(1, PASSWORD)))
    assert 'Program "Bomber 1" (length 3) by "Test" has assembled for the test hill.' in result
    truth = report(database, stored(database, Challenge)[-1])
    assert len(truth.opponents) == 4
    for each in truth.opponents:
        assert f"Bomber 1 wins: {each.wins}\n{each.name} wins: {each.losses}\nTies: {each.ties}\n" in result
    assert f"Your overall score: {truth.score:.6f}" in result
    assert "Loser 1 has been pushed off" in result
    header, *rows = result[result.index(" #  %W") :].split("\n\n")[0].split("\n")
    assert header.split() == ["#", "%W/", "%L/", "%T", "Name", "Author", "Score", "Age"]
    assert all(name in row for name, row in zip(names(database), rows, strict=True))
    assert problems(database) == []


def test_a_large_hills_report_has_the_king_and_the_senders_own_rows(database, monkeypatch):
    monkeypatch.setattr("hill.mail.reports.MAX_ROWS", 2)
    make_hill(database, "large", size=None)
    exchange(database, loser(1).replace(";redcode", ";redcode-large"))
    fill(database, [loser(2), loser(3), imp(1), imp(2)], "large")
    (result,) = exchange(database, loser(4).replace(";redcode", ";redcode-large"))
    matches, _, rows = result.partition(" #  %W")
    assert re.findall(r'Program "(.*)" by "Test":', matches) == names(database, "large")[:2]
    (status,) = exchange(database, ";status large")
    for table in (rows, status):
        shown = [(int(rank), name) for rank, name in re.findall(r"(?m)^ (\d) .* (\w+ \d) +Test", table)]
        ranked = list(enumerate(names(database, "large"), 1))
        assert shown == [each for each in ranked if each[1] not in ("Loser 2", "Loser 3")]


def test_a_trial_says_who_would_leave_and_that_it_is_sampled(database):
    fill(database, [loser(1), imp(1), imp(2), imp(3)])
    (result,) = exchange(database, for_hill(imp(4), "test"))
    assert "Loser 1 would leave the test hill." in result
    assert report(database, stored(database, Challenge)[-1]).note in result


def test_a_melee_hill_reports_the_one_battle(database):
    make_hill(database, "melee", size=2, melee=True, permute=False, rounds=10)
    fill(database, [imp(1), imp(2)], "melee")
    (result,) = exchange(database, imp(3).replace(";redcode", ";redcode-melee"))
    assert "All 3 fought in one core." in result
    assert "Imp 1 wins" not in result


def test_a_bare_header_means_the_default_hill(database):
    configure(database, default_hill="test")
    (result,) = exchange(database, imp())
    assert names(database) == ["Imp 0"]
    assert "no ;password line" in result


def test_a_second_header_ends_the_program(database):
    (result,) = exchange(database, for_hill(imp(1)).replace("end", "") + for_hill(imp(2)))
    assert stored(database, Warrior.length) == [1]
    assert "second ;redcode" in result


def test_test_on_the_header_fights_and_changes_nothing(database):
    order(database, ";name Mine", PASSWORD, "jmp 0")
    (result,) = exchange(database, for_hill(imp(1, PASSWORD, ";kill"), "test"))
    assert "would enter at rank 1" in result
    assert names(database) == ["Mine"]


def test_test_on_its_own_line_only_assembles(database):
    (reply,) = exchange(database, for_hill(imp(1, ";test")))
    assert "has assembled" in reply
    assert stored(database, Warrior) == []


def test_a_false_assertion_refuses_and_a_missing_one_warns(database):
    assert "does not assemble" in order(database, ";assert ROUNDS == 1", "jmp 0")[0]
    assert "Warning" not in order(database, ";assert ROUNDS == 142", ";test", "jmp 0")[0]
    assert ";assert" in order(database, ";test", "jmp 0")[0].partition("Warning")[2]


def test_an_error_gives_its_line_but_no_source(database):
    (reply,) = order(database, PASSWORD, "bomb mov -1234, bmob ; private")
    assert "line 3: unknown label 'bmob'" in reply
    assert not any(secret in reply for secret in ("mov -1234", "private", "sesame"))


def test_show_source_publishes_all_but_what_is_hidden(database):
    order(database, PASSWORD, ";show source", "spl 0", ";show off", "mov 7, 7", ";show on", "jmp 0")
    (published,) = stored(database, Warrior.published_source)
    assert "spl 0" in published
    assert "mov 7" not in published
    assert "sesame" not in stored(database, Warrior.source)[0]


@pytest.fixture
def residents(database):
    for source, sender in ((imp(1, PASSWORD), ANN), (bomber(1, PASSWORD), ANN), (imp(2, PASSWORD), BOB)):
        exchange(database, for_hill(source), sender=sender)


@pytest.mark.usefixtures("residents")
class TestUpkeep:
    def test_kill_removes_ones_own_by_the_start_of_the_name(self, database):
        (result,) = order(database, PASSWORD, ";kill Im", "", "Thanks,", "Ann")
        assert '"Imp 1" will be killed' in result
        assert "Imp 1 has been killed" in result
        assert set(names(database)) == {"Bomber 1", "Imp 2"}

    def test_a_bare_kill_removes_all_ones_own(self, database):
        order(database, PASSWORD, ";kill", "Ann Lee, Oslo", sender=ANN.upper())
        assert names(database) == ["Imp 2"]

    def test_kill_with_code_is_one_step(self, database):
        (result,) = exchange(database, for_hill(imp(3, PASSWORD, ";kill Imp")))
        assert 'kills "Imp 1"' in result
        assert "Imp 1 wins" not in result
        assert set(names(database)) == {"Bomber 1", "Imp 2", "Imp 3"}

    def test_a_kill_does_not_go_ahead_without_the_warrior_sent_along(self, database):
        kill, before = f";redcode-test\n;kill\n{PASSWORD}\n", names(database)
        for built in (message(kill + imp()), attach(message(kill), b"PK\3\4", "new.zip")):
            receive(database, built.as_bytes())
            (reply,) = sent(database)
            assert "has no code below it" in reply.get_content()
        assert names(database) == before
        signed = message(kill)
        signed.add_attachment(b"x", "application", "pgp-signature", filename="signature.asc")
        receive(database, signed.as_bytes())
        assert "will be killed" in sent(database)[0].get_content()

    def test_nothing_else_kills(self, database):
        for lines in (
            [";kill"],
            [";password wrong", ";kill"],
            [PASSWORD, ";kill Imp 2"],
            [PASSWORD, ";killed, it was"],
            [PASSWORD, ";kill", ";test"],
            [PASSWORD, ";kill", "mov 0, nowhere"],
            [PASSWORD, ";kill", "mvo 0, 1"],
            [PASSWORD, ";kill", "mvo ptr, ptr"],
            [PASSWORD, "> ;kill"],
        ):
            assert len(order(database, *lines)) == 1, lines
            assert len(names(database)) == 3, lines

    @pytest.mark.parametrize("command", [";newpasswd", ";newpassword"])
    def test_a_new_password_replaces_the_old(self, database, command):
        assert ";name" in order(database, PASSWORD, f"{command} fresh")[0]
        assert "Nothing has changed" in order(database, ";name Imp 1", ";password wrong", f"{command} x")[0]
        assert "Nothing has changed" in order(database, ";name Imp", PASSWORD, f"{command} x")[0]
        (reply,) = order(database, ";name Imp 1", PASSWORD, f"{command} fresh")
        assert "has its new password" in reply
        assert "fresh" not in reply
        order(database, PASSWORD, ";kill")
        assert set(names(database)) == {"Imp 1", "Imp 2"}
        order(database, ";password fresh", ";kill")
        assert names(database) == ["Imp 2"]

    def test_newredcode_changes_the_verbosity(self, database):
        order(database, ";name Imp 1", PASSWORD, ";newredcode quiet")
        exchange(database, f";newredcode-test verbose\n;name Bomber 1\n{PASSWORD}")
        order(database, ";name Imp 2", PASSWORD, ";newredcode quiet")
        assert stored(database, Warrior.verbosity) == ["quiet", "verbose", "normal"]

    def test_status_gives_the_table_and_no_address(self, database):
        replies = exchange(database, ";redcode-test\n;status") + exchange(database, ";status test")
        configure(database, default_hill="test")
        for reply in replies + exchange(database, ";STATUS"):
            assert all(name in reply for name in names(database))
            assert "@" not in reply


def test_help_lists_the_commands_and_hills(database):
    (reply,) = exchange(database, ";help")
    assert all(word in reply for word in (";kill", ";newpasswd", ";newredcode", ";status", "\ntest  "))


@pytest.mark.parametrize("text", ["", "How does this work?", "mov 0, 1"])
def test_mail_with_no_warrior_gets_short_help(database, text):
    (reply,) = exchange(database, text)
    assert "no warrior" in reply
    assert "Hills: test" in reply


@pytest.mark.parametrize("rest", ["mov 0, 1", ";status", ";kill", ""])
def test_an_unknown_key_gets_the_list_of_hills(database, rest):
    (reply,) = exchange(database, f";redcode-class\n{rest}")
    assert "There is no hill 'class'. Choose from test." in reply


def test_a_refusal_at_the_last_step_is_answered_and_changes_nothing(database):
    exchange(database, for_hill(imp(1)))
    (reply,) = exchange(database, for_hill(imp(1)))
    assert "twin" in reply
    assert len(stored(database, Challenge)) == 1
