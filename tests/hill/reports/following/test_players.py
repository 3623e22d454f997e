from contextlib import closing
from datetime import timedelta

import pytest
from sqlalchemy import select, update

from hill.koth.admin import erase_texts
from hill.koth.closing import delete_hill, rename_hill, set_archived
from hill.reports.following import records
from hill.settings import Settings
from hill.storage.database import Database
from hill.storage.models import SearchWord, Snapshot, Warrior
from hill.storage.models.base import utc_now
from hill.storage.snapshots import unpack_ids
from hill.web.app import create_app
from testbed.following import catch_up
from tests.support.hills import account_at, bomber, challenge, fill, imp, loser, make_hill, send, work_off
from tests.support.imports import arrive, close
from tests.support.released import released_data_folder


def by(author, source):
    return source.replace("author Test", f"author {author}")


def space_snapshots_an_hour_apart(database):
    with database.write() as session:
        serials, now = session.scalars(select(Snapshot.serial)).all(), utc_now()
        for serial in serials:
            at = now - timedelta(hours=max(serials) + 1 - serial)
            session.execute(update(Snapshot).where(Snapshot.serial == serial).values(created_at=at))


@pytest.mark.both_databases
def test_a_league_follows_accounts_through_their_replacements(database, client):
    make_hill(database, details={"max_per_submitter": 1}, size=2)
    ann, bob, cy = (account_at(database, name, name=name) for name in ("Ann", "Bob", "Cy"))
    first = challenge(database, imp(1), identity=ann).warrior.warrior_id  # king for two hours
    second = challenge(database, loser(1), identity=bob).warrior.warrior_id
    challenge(database, loser(2), identity=ann, replaces=[first])
    challenge(database, imp(2), identity=bob, replaces=[second])
    challenge(database, imp(3), identity=cy)
    space_snapshots_an_hour_apart(database)
    catch_up(database)
    rows = {row["account"]: row for row in client.get("/api/hills/test/players").json["items"]}
    shown = [(name, row["place"], row["entries"], row["best_rank"]) for name, row in rows.items()]
    assert shown == [("Bob", 1, 2, 1), ("Cy", 2, 1, 2), ("Ann", None, 2, 1)]
    assert rows["Bob"]["highest"]["name"] == "Imp 2"
    assert [round(row["king_seconds"] / 3600) for row in rows.values()] == [3, 0, 2]
    (record,) = client.get("/api/players/bob").json["records"]
    assert (record["is_king"], round(record["king_seconds"] / 3600), record["best_rank"]) == (True, 3, 1)
    assert [each["name"] for each in client.get("/api/players/Bob?residents=true").json["warriors"]] == [
        "Imp 2"
    ]
    assert "3 hours" in client.get("/players/Bob").text
    assert "off the hill" in client.get("/hills/test/players").text


@pytest.mark.both_databases
def test_an_author_line_never_passes_for_an_account(database, client):
    for key in ("test", "other"):
        make_hill(database, key)
    zoe = account_at(database, "home", name="Zoe")
    challenge(database, by("Zoe", loser(1)), identity=zoe)
    challenge(database, by("Zoë", imp(1)))
    challenge(database, by("ZOE", imp(2)), "other")
    send(database, by("Zoe", imp(3)), identity=zoe, trial=True)
    work_off(database)
    catch_up(database)
    account, author = client.get("/api/players/Zoe").json, client.get("/api/authors?name=zoe").json
    assert [each["name"] for each in account["warriors"]] == ["Loser 1"]
    assert [each["name"] for each in author["warriors"]] == ["Imp 2", "Imp 1"]
    assert [(each["hill"], each["is_king"]) for each in account["records"]] == [("test", False)]
    assert {(each["hill"], each["is_king"]) for each in author["records"]} == {
        ("test", True),
        ("other", True),
    }
    assert (account["is_account"], author["is_account"]) == (True, False)
    page = client.get("/authors?name=Zoe").text
    assert "unverified author" in page and "✓" not in page
    assert [row["residents"] for row in client.get("/api/hills/test/players").json["items"]] == [1]


def test_an_account_with_nothing_public_looks_like_none(database, client):
    make_hill(database)
    tried, erased = (account_at(database, name, name=name) for name in ("Tried", "Erased"))
    send(database, imp(1), identity=tried, trial=True)
    sent = [challenge(database, imp(2), identity=erased), challenge(database, by("Rude", imp(3)))]
    catch_up(database)
    with database.write() as session:
        for each in sent:
            erase_texts(session, each.warrior.warrior_id, True)
    answers = [client.get(f"/api/players/{name}") for name in ("Tried", "Erased", "Nobody")]
    assert {(each.status_code, each.text) for each in answers} == {(404, answers[2].text)}
    for name in ("Rude", "(removed)", "", "%00"):
        assert client.get(f"/authors?name={name}").status_code == 404


@pytest.mark.both_databases
def test_an_imported_hill_is_followed_until_it_is_deleted(database, client, monkeypatch):
    hill = make_hill(database)
    arrive(database, imp(1), publish=True, author="Zoë", age=40)
    arrive(database, loser(1), author="Zoë")
    close(database)
    work_off(database)
    with database.write() as session:
        rename_hill(session, hill.id, "moved")
    catch_up(database)
    author = client.get("/api/authors?name=zoe").json
    assert [(each["hill"], each["best_rank"], each["reign"]) for each in author["records"]] == [
        ("moved", 1, 0)
    ]
    assert [(each["style"], each["age"]) for each in author["warriors"]] == [(None, 1), ("imp", 40)]
    assert "/api/hills/moved/sources.zip" in client.get("/hills/moved").text
    with database.write() as session:
        set_archived(session, hill.id, True)
    assert client.get("/api/hills/moved").json["is_archived"]
    assert ">archived<" in client.get("/hills/moved").text
    assert len(client.get("/api/search?q=zoe").json["items"]) == 2

    with monkeypatch.context() as interrupted:
        interrupted.setattr("hill.koth.closing._delete_rows", lambda *_: None)
        delete_hill(database, "moved", True)
    assert client.get("/api/search?q=zoe").json["items"] == []
    assert client.get("/api/authors?name=zoe").status_code == 404
    make_hill(database)
    delete_hill(database, "test", True)
    with database.read() as session:
        assert not session.scalars(select(SearchWord)).all()


def assert_best_ranks_match_the_history(database):
    best = {}
    with database.read() as session:
        for order in session.scalars(select(Snapshot.warrior_ids)):
            for rank, warrior_id in enumerate(unpack_ids(order).tolist(), start=1):
                best[warrior_id] = min(rank, best.get(warrior_id, rank))
        ranked = select(Warrior.id, Warrior.best_rank).where(Warrior.best_rank.is_not(None))
        assert dict(session.execute(ranked).all()) == best != {}


def test_records_are_the_same_however_they_are_cut_into_writes(database, monkeypatch):
    monkeypatch.setattr(records, "SNAPSHOTS_PER_WRITE", 3)
    make_hill(database, size=4)
    for first in (0, 5, 10):
        fill(database, map(bomber, range(first, first + 5)), publish=True)
        catch_up(database)
    assert_best_ranks_match_the_history(database)
    with database.read() as session:
        times = session.scalars(select(Snapshot.created_at).order_by(Snapshot.serial)).all()
        seconds = sum(session.scalars(select(Warrior.king_seconds)))
    assert seconds == pytest.approx((times[-1] - times[0]).total_seconds())


@pytest.mark.parametrize("name", ["hills", "erased"])
def test_warriors_that_the_first_release_stored_get_styles_records_and_words(tmp_path, name):
    with closing(Database.open(Settings(data=released_data_folder(name, tmp_path / "old")))) as database:
        work_off(database)
        catch_up(database)
        assert_best_ranks_match_the_history(database)
        client = create_app(database).test_client()
        with database.read() as session:
            warriors = session.scalars(select(Warrior).where(Warrior.first_serial.is_not(None))).all()
        for warrior in warriors:
            assert bool(warrior.style) == warrior.is_open
            hits = client.get("/api/search", query_string={"q": warrior.name}).json["items"]
            is_listed = (
                warrior.name != "(removed)" and warrior.state != "removed" and not warrior.successor_id
            )
            assert (warrior.id in [each["warrior_id"] for each in hits]) == is_listed
            if is_listed and not warrior.account_id:
                assert client.get("/authors", query_string={"name": warrior.author}).status_code == 200
