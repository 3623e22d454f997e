import io
from contextlib import closing

import pytest
from sqlalchemy import event, func, select

from hill.errors import InvalidError
from hill.koth.admin import change_terms, erase_texts, remove_warrior
from hill.reports.following.search import search
from hill.settings import Settings
from hill.storage.backups.restoring import restore
from hill.storage.backups.saving import back_up
from hill.storage.database import Database
from hill.storage.models import SearchWord
from hill.web.app import create_app
from testbed.following import URLS, catch_up, store_many
from tests.support.hills import bomber, fill, make_hill, send, work_off


def warrior(number, name, author="Test", *comments):
    return (
        bomber(number, *comments).replace(f"Bomber {number}", name).replace("author Test", f"author {author}")
    )


def found(database, query, **paging):
    with database.read() as session:
        return [each.name for each in search(session, query, **{"limit": 50} | paging)]


@pytest.mark.both_databases
def test_every_word_must_match_whatever_its_case_and_accents(database):
    make_hill(database)
    fill(
        database,
        [
            warrior(1, "Żółć Straße", "Zoë Møller"),
            warrior(2, "Dwarf II", "Łukasz", ";strategy Beats 100% of imps, says Zoe"),
            warrior(3, "Гном", "Dwarf Fan"),
            warrior(4, ":-)", "Test", ";strategy a dwarf"),
        ],
    )
    catch_up(database)
    for query in ("zolc", "ŻÓŁĆ", "strasse", "moller zoe", "Zoe\u0308 stra"):
        assert found(database, query) == ["Żółć Straße"], query
    assert found(database, "dwarf") == ["Dwarf II", "Гном", ":-)"]  # name, then author, then strategy
    assert found(database, "dwarf", limit=1, offset=1) == found(database, "ГНОМ") == ["Гном"]
    assert found(database, "lukasz, IMPS") == found(database, "100%") == ["Dwarf II"]
    assert found(database, ":-)") == [":-)"]
    for query in ("dwarf moller", "", "%", "_", "\0", "\ud800", "' OR 1=1 --"):
        assert found(database, query) == []
    with pytest.raises(InvalidError, match="300 characters"):
        found(database, "x" * 301)


@pytest.mark.both_databases
def test_nothing_hidden_erased_removed_or_on_trial_is_found(database):
    make_hill(database)
    hidden = ";strategy shown", ";show off", ";strategy unseen", ";show on", "; remark"
    sent = fill(database, [warrior(1, "Partly", "Ann", *hidden), warrior(2, "Rude"), warrior(3, "Spam")])
    send(database, warrior(4, "Secret"), trial=True, publish=True)
    work_off(database)
    catch_up(database)
    assert [found(database, word) for word in ("shown", "rude", "spam")] == [["Partly"], ["Rude"], ["Spam"]]
    with database.write() as session:
        erase_texts(session, sent[1].warrior.id, True)
        remove_warrior(session, sent[2].warrior.id, True)
    work_off(database)
    for _ in ("at once", "after the chores"):
        for word in ("unseen", "remark", "spl", "rude", "removed", "spam", "secret", "test"):
            assert found(database, word) == [], word
        catch_up(database)
    with database.read() as session:
        assert not session.scalar(select(func.count()).where(SearchWord.word.in_(["rude", "secret"])))


def test_a_warrior_is_found_once_after_new_rules(database):
    hill = make_hill(database)
    fill(database, [bomber(1)])
    catch_up(database)
    with database.write() as session:
        change_terms(session, hill.id, hill.terms.changed(rounds=3, permute=False), True)
    work_off(database)
    catch_up(database)
    assert found(database, "bomber") == ["Bomber 1"]


@pytest.mark.both_databases
def test_search_survives_backup_and_restore(database, tmp_path):
    make_hill(database)
    fill(database, [warrior(1, "Café")])
    catch_up(database)
    back_up(database, backup := io.BytesIO())
    with closing(Database.open(Settings(data=tmp_path / "restored", database_url=None))) as restored:
        restore(restored, io.BytesIO(backup.getvalue()))
        assert found(restored, "cafe") == ["Café"]
        fill(restored, [warrior(2, "Cafe Noir")])
        catch_up(restored)
        assert found(restored, "café") == ["Cafe Noir", "Café"]


def steps_of_pages(folder, size):
    """SQLite's own count of its work for each page, which unlike a time is the same on every run."""
    steps, counts = [], {}
    with closing(Database.open(Settings(data=folder))) as database:
        store_many(database, size)
        client = create_app(database).test_client()

        @event.listens_for(database.engine.pool, "checkout")
        def count(connection, *_):
            connection.set_progress_handler(lambda: steps.append(1), 10)

        for page, url in URLS.items():
            steps.clear()
            assert client.get(url).status_code == (404 if "absent author" in page else 200)
            counts[page] = len(steps)
    return counts


def test_no_page_reads_through_a_larger_server(tmp_path):
    """A player's page does add up the player's former kings, and a longer history has more of them."""
    few, many = (steps_of_pages(tmp_path / str(size), size) for size in (400, 3000))
    assert {page: (few[page], many[page]) for page in URLS if many[page] > 1.5 * few[page] + 10} == {}
