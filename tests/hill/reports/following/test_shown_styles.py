import pytest
from sqlalchemy import select

from hill.koth.admin import erase_texts
from hill.reports.following.styling import find_styles
from hill.storage.models import Warrior
from hill.storage.models.base import utc_now
from testbed.following import catch_up
from tests.support.hills import challenge, fill, imp, loser, make_hill, send, work_off
from tests.support.imports import arrive

pytestmark = pytest.mark.both_databases


def mixes(client):
    return [
        ({style: count for style, count in mix["styles"].items() if count}, mix["not_shown"])
        for mix in client.get("/api/hills/test/styles").json["items"]
    ]


def test_only_warriors_that_are_published_whole_have_a_style(database, client):
    make_hill(database)
    assert mixes(client) == []
    hidden = ";show source", ";show off", "; mine", ";show on"
    sources = imp(1, ";show source"), imp(2), imp(3, *hidden), loser(4, ";show source")
    ids = [challenge(database, source).warrior.warrior_id for source in sources]
    catch_up(database)
    assert [client.get(f"/api/warriors/{each}").json["style"] for each in ids] == ["imp", None, None, "other"]
    assert mixes(client) == [({"imp": 1}, 0), ({"imp": 1}, 1), ({"imp": 1}, 2), ({"imp": 1, "other": 1}, 2)]
    assert client.get("/hills/test").text.count(">imp</span>") == 1
    assert "Published warriors of each style" in client.get("/hills/test/styles").text

    with database.write() as session:
        erase_texts(session, ids[0], True)
    assert mixes(client) == [({}, 1), ({}, 2), ({}, 3), ({"other": 1}, 3)]
    catch_up(database)
    with database.read() as session:
        assert session.scalars(select(Warrior.style).order_by(Warrior.id)).all() == [
            None,
            None,
            None,
            "other",
        ]


def test_no_style_is_worked_out_while_a_challenge_runs(database):
    make_hill(database)
    fill(database, [imp(1), imp(2)], publish=True)
    send(database, imp(3), publish=True)
    assert find_styles(database, utc_now()) == 0
    work_off(database)
    assert find_styles(database, utc_now()) == 3


def test_an_import_that_was_killed_holds_up_no_style(database):
    make_hill(database)
    fill(database, [imp(1)], publish=True)
    arrive(database, imp(2))
    work_off(database)
    assert find_styles(database, utc_now()) == 1
