"""Melees, old reports, trials and exports say what happened."""

import csv
import io
import re

import pytest

from corehill.results_table import results_table
from hill.accounts.ownership import Identity
from hill.koth import judge
from hill.koth.admin import change_terms
from hill.koth.kill import kill_warrior
from tests.support.hills import bomber, challenge, fill, imp, loser, make_hill, redcode, send, table, work_off
from worker.loop import Worker


def scores_shown(page):
    """Each row's name and score in a table of results."""
    rows = re.findall(r"<tr.*?</tr>", page.text.partition('<table class="results">')[2], re.S)[1:]
    return {re.search("<bdi>(.*?)<", row)[1]: re.findall(r">(\d+\.\d+)<", row)[-1] for row in rows}


def test_a_melee_shows_each_warriors_own_figures_everywhere(database, client):
    make_hill(database, melee=True, size=4, rounds=20)
    fill(database, [bomber(1), loser(), imp()])
    last = challenge(database, bomber(2))
    standings = table(database)
    truth = {row.name: row.score for row in standings}
    assert {each.name: each.score for each in last.melee.entrants} == pytest.approx(truth)
    urls = [f"/challenges/{last.id}", f"/matches/{last.melee.id}"]
    for url in urls + [f"/warriors/{row.warrior_id}" for row in standings]:
        shown = {name: float(score) for name, score in scores_shown(client.get(url)).items()}
        assert shown == pytest.approx(truth, abs=0.06), url
    assert f'href="/matches/{last.melee.id}"' in client.get("/hills/test").text
    assert client.get("/api/hills/test").json["melee_id"] == last.melee.id
    printed = results_table(client.get(f"/api/challenges/{last.id}").json["opponents"])
    assert re.search(r" 0 +20 +0 +0\.0  Loser 0", printed) and "(this warrior)" in printed


def test_a_melee_hills_first_match_is_no_duel(database, client):
    make_hill(database, melee=True, size=4, rounds=2)
    first, *_ = fill(database, map(bomber, range(3)))
    assert client.get(f"/api/warriors/{first.warrior.id}/results").json["items"] == []
    assert not any(any(row) for row in client.get("/api/hills/test/matrix").json["match_ids"])


def test_old_reports_do_not_change_with_the_terms(database, client):
    hill = make_hill(database, size=2)
    receipts = fill(database, map(imp, range(3))) + fill(database, [imp(3)], trial=True)
    urls = [f"/api/challenges/{each.challenge.public_id}" for each in receipts]
    urls += ["/api/matches/1", "/api/hills/test/matrix?after=2"]
    before = [client.get(url).json for url in urls]
    assert [each["score"] for each in before[2]["opponents"]] == [100, 100]
    caught_between = send(database, imp(4))
    for changes in ({"sole_survivor": True}, {"melee": True, "rounds": 3}):
        with database.write() as session:
            change_terms(session, hill.id, hill.terms.changed(**changes), True)
        work_off(database)
        assert [client.get(url).json for url in urls] == before
        late = client.get(f"/api/challenges/{caught_between.challenge.public_id}").json
        assert (late["score"], [each["score"] for each in late["opponents"]]) == (0, [0, 0])


def test_a_trial_says_who_would_leave(database, client):
    make_hill(database, size=2)
    fill(database, [bomber(1), loser()], publish=True)
    trial = challenge(database, bomber(2), trial=True)
    assert re.search(r"Would leave: .*Loser 0.*pushed off", client.get(f"/challenges/{trial.id}").text)


def test_a_report_says_when_it_is_sampled_or_decided_by_a_share(database, client):
    make_hill(database, size=2)
    fill(database, [loser(1)], identity=Identity(network_address="10.0.0.1"))
    fill(database, [bomber(1)])
    trial = challenge(database, bomber(2), identity=Identity(network_address="10.0.0.2"), trial=True)
    assert "plays a sample" in client.get(f"/challenges/{trial.id}").text
    held = challenge(database, bomber(3))
    assert "holds a fifth" in client.get(f"/challenges/{held.id}").text
    assert "Fair share" in client.get("/hills/test").text


@pytest.mark.parametrize("is_called_off", [False, True])
def test_no_result_is_shown_before_it_is_ranked(database, client, monkeypatch, is_called_off):
    owner = Identity(password="mine")
    make_hill(database)
    original, _ = fill(database, [bomber(1), bomber(2)], identity=owner)
    with monkeypatch.context() as patch:  # a listener that fails undoes the ranking, and leaves the matches
        patch.setattr(judge, "LISTENERS", {lambda *_: 1 / 0})
        replacement = send(database, bomber(3), identity=owner, replaces=[original.warrior.id]).warrior
        assert Worker(database).fight_next()
    url = f"/api/warriors/{replacement.id}/results"
    assert client.get(url).json["items"] == []
    if is_called_off:
        kill_warrior(database, owner, replacement.id)
    work_off(database)
    shown = len(client.get(url).json["items"]), client.get("/api/matches/2").status_code
    assert shown == ((0, 404) if is_called_off else (1, 200))


@pytest.mark.parametrize("terms", [{}, {"rounds": 3, "self_fights": True}])
def test_the_matches_file_agrees_with_each_match_and_guards_only_names(database, client, terms):
    make_hill(database, size=3, **terms)
    pinned = [redcode(name, f"pin 7\nmov.i #{at}, 1") for at, name in enumerate(['=1, "Zoë"', "Other"])]
    fill(database, [loser(), bomber(1), *pinned])
    rows = list(csv.DictReader(io.StringIO(client.get("/api/hills/test/matches.csv", buffered=True).text)))
    assert len(rows) == (6 if terms else 3) and sum(bool(row["note"]) for row in rows) == 1
    for row in rows:
        match = client.get(f"/api/matches/{row['match_id']}").json
        first, second = (each["name"].replace("=", "'=") for each in match["entrants"])
        assert (row["first_name"], row["second_name"]) == (first, second)
        assert (row["pmars_options"], row["note"]) == (match["pmars_options"], match["note"] or "")
        assert all(int(row[each]) == match["entrants"][0][each] for each in ("wins", "ties", "losses"))


@pytest.mark.parametrize("name", ["Imp", "Zoë"])
def test_the_api_marks_a_csv_only_when_asked_as_the_site_does(database, client, name):
    make_hill(database)
    fill(database, [redcode(name, "mov 0, 1"), bomber(1)])
    links = re.findall(r'href="([^"]*\.csv[^"]*)"', client.get("/hills/test").text)
    assert len(links) == 2
    for link in links:
        marked, plain = (client.get(url, buffered=True).data for url in (link, link.partition("?")[0]))
        assert marked == b"\xef\xbb\xbf" + plain and plain[:1].isalpha() and name.encode() in plain
