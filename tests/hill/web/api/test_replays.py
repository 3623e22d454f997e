"""Who may see code through the API, and how much work a stranger may cause."""

import gzip
import json
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest

import mars
from hill.accounts.ownership import Identity
from hill.queue.jobs import create_job
from hill.storage.models import Match
from hill.web.api import limits, replays
from testbed.servers import PATIENCE_SECONDS
from tests.support.hills import bomber, configure, fill, imp, make_hill, redcode
from tests.support.routes import browser_of, make_account

DUEL = {"hill": "test", "first": imp(), "second": bomber(1)}


def header_of(response):
    assert response.status_code == 200, response.text
    packed = gzip.decompress(response.data)
    return json.loads(packed[4 : 4 + int.from_bytes(packed[:4], "little")])


@pytest.fixture(autouse=True)
def hill(database):
    make_hill(database, rounds=12)
    fill(database, [bomber(1)], publish=True)


def test_the_replays_of_a_match_add_up_to_its_result(database, client):
    fill(database, [bomber(2)], publish=True)
    entrant = client.get("/api/matches/1").json["entrants"][0]
    rounds = [header_of(client.get(f"/api/matches/1/replay?round={n}"))["warriors"] for n in range(1, 13)]
    outcomes = [(first["survives"], second["survives"]) for first, second in rounds]
    counts = [outcomes.count(each) for each in ((True, False), (True, True), (False, True))]
    assert counts == [entrant["wins"], entrant["ties"], entrant["losses"]]
    assert rounds[0][0]["name"] == entrant["name"] == "Bomber 2"


@pytest.mark.parametrize("comments", [(), (";show source", ";show off", "; mine", ";show on")])
def test_private_code_opens_only_to_its_owner(database, client, comments):
    owner, other = make_account(database, "Owner"), make_account(database, "Other")
    fill(database, [bomber(2, ";password süß", *comments)], identity=Identity(owner.id))

    def statuses(visitor, **options):
        return {
            visitor.get("/api/matches/1/replay", **options).status_code,
            visitor.get("/api/warriors/2/load-file", **options).status_code,
            visitor.post("/api/playground", json=DUEL | {"first": "", "first_id": 2}, **options).status_code,
        }

    assert statuses(client) == statuses(browser_of(database, other)) == {403}
    assert statuses(client, headers={"X-Warrior-Password": "wrong"}) == {403}
    assert statuses(client, headers={"X-Warrior-Password": "süß".encode().decode("latin-1")}) == {200}
    assert statuses(browser_of(database, owner)) == {200}
    assert "djn.f" in browser_of(database, owner).get("/api/warriors/2/source").text
    assert client.get("/api/warriors/2/source").status_code == (200 if comments else 403)


def test_a_trials_match_needs_its_owner_or_its_link(database, client):
    owner = make_account(database, "Owner")
    (trial,) = fill(database, [bomber(2)], identity=Identity(owner.id), trial=True, publish=True)
    for path in ("/api/matches/1", "/api/matches/1/replay"):
        assert client.get(path).status_code == 404
        assert client.get(f"{path}?challenge={trial.challenge.public_id}").status_code == 200
        assert browser_of(database, owner).get(path).status_code == 200


def test_matches_of_tournaments_are_not_there(database, client):
    with database.write() as session:
        job = create_job(session, "tournament", mars.Rules.named("nano"), 1, False, 10, "someone")
        session.add(Match(job_id=job.id, first_id=1, second_id=1, position=9, wins=1, ties=0, losses=0))
    for path in ("matches/1", "matches/1/replay"):
        assert client.get(f"/api/{path}").status_code == 404


def test_the_playground_takes_a_form_and_names_the_warrior_at_fault(client):
    form = DUEL | {"second": " ", "second_id": "1", "first_id": "", "position": "30", "round": ""}
    placed = header_of(client.post("/api/playground", data=form))["warriors"]
    assert [(each["name"], each["position"]) for each in placed] == [("Imp 0", 0), ("Bomber 1", 30)]
    refusal = client.post("/api/playground", json=DUEL | {"second": "\njmp nowhere"}).json
    assert (refusal["message"], refusal["errors"][0]["line"]) == ("The second warrior does not assemble.", 2)
    for wrong in ({"position": 1}, {"position": -(10**30)}, {"round": 10**30}, {"first": ""}):
        assert client.post("/api/playground", json=DUEL | wrong).status_code == 422


def test_catching_up_on_pspace_is_bounded(database, client):
    make_hill(database, "long", "94", rounds=30_000)
    late = DUEL | {"hill": "long", "round": 30_000}
    assert client.post("/api/playground", json=late).status_code == 200
    response = client.post("/api/playground", json=late | {"first": redcode("P", "stp 0, 1")})
    assert (response.status_code, "P-space" in response.json["message"]) == (422, True)


def test_a_flood_of_replays_holds_few_threads_and_blocks_no_challenge(client, monkeypatch):
    released, recording_now = threading.Event(), []

    def record_slowly(*_arguments):
        recording_now.append(True)
        released.wait(PATIENCE_SECONDS)
        return b""

    monkeypatch.setattr(replays, "record_round", record_slowly)
    monkeypatch.setattr(limits, "PATIENCE_SECONDS", PATIENCE_SECONDS)
    app, room = client.application, limits.ROOM["replays"]
    with ThreadPoolExecutor(room + 3) as pool:
        flood = [pool.submit(app.test_client().post, "/api/playground", json=DUEL) for _ in range(room + 3)]
        answers = (each.result() for each in as_completed(flood))
        try:
            for _, refused in zip(range(3), answers, strict=False):
                assert (refused.status_code, refused.headers["Retry-After"]) == (429, "1")
            assert client.post("/api/hills/test/challenges", data=bomber(2)).status_code == 202
            assert len(recording_now) <= 1
        finally:
            released.set()
        assert [each.status_code for each in answers] == [200] * room


@pytest.mark.parametrize(
    ("setting", "path", "body"),
    [
        ("replays_per_hour", "/api/playground", DUEL),
        ("checks_per_hour", "/api/hills/test/checks", {"source": "jmp 0"}),
        ("submissions_per_hour", "/api/hills/test/challenges", {"source": "jmp 0", "trial": True}),
    ],
)
def test_a_spent_quota_stops_neither_a_classmate_nor_a_challenge(database, client, setting, path, body):
    configure(database, **{setting: 1})
    first, second = (client.post(path, json=body) for _ in range(2))
    assert (first.status_code < 300, second.status_code) == (True, 429)
    assert 0 < int(second.headers["Retry-After"]) <= 3600
    assert browser_of(database, make_account(database, "Classmate")).post(path, json=body).status_code < 300
    assert client.post("/api/hills/test/challenges", data=bomber(2)).status_code == 202


def test_an_export_gives_its_turn_back_even_if_nobody_reads_it(client):
    for method in ("GET", "HEAD") * limits.ROOM["exports"]:
        with client.open("/api/hills/test/matches.csv", method=method) as response:
            assert response.status_code == 200
