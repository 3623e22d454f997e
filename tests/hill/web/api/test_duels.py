"""Whole matches on request, their explanations, and what those must not reveal."""

import gzip
import json

import pytest

import mars
from hill.accounts.ownership import Identity
from hill.koth.admin import erase_texts
from hill.web.api import duels
from tests.support.hills import bomber, fill, make_hill, redcode, send, work_off
from tests.support.routes import browser_of, make_account

STONE = ";name Stone\nloop add #12, bomb\n  mov bomb, @bomb\n\n  jmp loop\nbomb dat #0, #0"
CLEAR = ";name Clear\n; wipes backwards\nmov 2, <-1\njmp -1\ndat 0, 0"
DUEL = {"rules": "tiny", "first": STONE, "second": CLEAR, "rounds": 200, "position": 100}
TINY = mars.Rules.named("tiny")


def play(client, **changes):
    response = client.post("/api/duels", json=DUEL | changes)
    assert response.status_code == 200, response.text
    return response.json


def header_of(response):
    packed = gzip.decompress(response.data)
    return json.loads(packed[4 : 4 + int.from_bytes(packed[:4], "little")])


def counts(warrior):
    return [warrior["wins"], warrior["ties"], warrior["losses"]]


def test_a_duel_and_its_explanation_are_the_librarys_by_source_line(client):
    why = mars.explain([mars.assemble(each, TINY) for each in (STONE, CLEAR)], TINY, 200, 100)
    report = play(client, explain=1)
    assert list(map(counts, report["warriors"])) == why.tallies
    assert report["warriors"] == play(client)["warriors"]
    assert [each["score"] for each in report["warriors"]] == [each / 2 for each in mars.scores(why.tallies)]
    explanation = report["explanation"]
    assert explanation["distances"] == [each.distance for each in why.rounds]
    assert explanation["heat"] == [0, *why.heat[:2], 0, *why.heat[2:]]
    cause = explanation["causes"][0]
    assert (cause["line"], cause["text"]) == (6, "bomb dat #0, #0")
    assert (cause["by_seat"], cause["by_line"], cause["by_text"]) == (2, 3, "mov 2, <-1")
    assert explanation["outcomes"][cause["example_round"] - 1] == "l"


@pytest.mark.parametrize("changes", [{"rounds": None}, {"position": 20}, {"position": None}])
def test_the_playground_shows_the_rounds_of_a_duel(client, changes):
    report = play(client, explain=2, **changes)
    same = {name: report[name] for name in ("rounds", "position", "permute")}
    assert len(set(report["explanation"]["distances"])) > 100
    for index in range(6):
        first, second = header_of(client.post("/api/playground", json=DUEL | same | {"round": index + 1}))[
            "warriors"
        ]
        assert (first["position"] - second["position"]) % 800 == report["explanation"]["distances"][index]
        assert second["survives"] == (report["explanation"]["outcomes"][index] != "l")


def test_it_plays_one_alone_or_a_melee_and_the_check_agrees_about_warriors(database, client):
    make_hill(database, "melee", "94m", rounds=5)
    for count, others in ((1, {"second": ""}), (2, {}), (3, {"others": [" ", CLEAR]})):
        source = f";assert WARRIORS == {count} && ROUNDS == 5\njmp 0"
        report = play(client, hill="melee", rules=None, rounds=None, position=None, first=source, **others)
        assert len(report["warriors"]) == count
        check = client.post(f"/api/playground/checks?hill=melee&warriors={count}", json={"source": source})
        assert check.json["errors"] == []
    alone = play(client, first="dat 0", second="", rounds=3, explain=1)["explanation"]
    assert alone["unhit_rounds"] == [1, 2, 3]


def test_pasted_options_bring_their_rounds_and_their_formula(client):
    report = play(client, rules="; a contest\n-s 400 -c 100 -l 9\n-r 7 -= 10*S", rounds=None, second="jmp 0")
    assert (report["core_size"], report["rounds"]) == (400, 7)
    first = report["warriors"][0]
    assert first["score"] == pytest.approx(100 * (10 * first["wins"] + 20 * first["ties"]) / 7)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"rules": "94nop", "rounds": 6251}, "6,250 rounds or fewer"),
        ({"rules": "nano", "rounds": 20_001, "first": "jmp 0"}, "from 1 to 20,000"),
        ({"rounds": 0}, "rounds must be"),
        ({"rules": "-c 2000000000"}, "cycles"),
        ({"rules": "-p 1000000"}, "processes"),
        ({"rules": "-@ pyproject.toml"}, "-@"),
        ({"rules": "https://hill.invalid/hills/nano"}, "fetches no URL"),
        ({"rules": "nanno"}, "Choose from nano"),
        ({"rules": "-= 1/(S-3)", "others": [CLEAR]}, "formula"),
        ({"rules": None}, "either"),
        ({"rounds": 10**9}, "to 20,000"),
        ({"explain": 3}, "seat"),
        ({"position": 3}, "position"),
        ({"others": [CLEAR] * 11}, "at most 10"),
        ({"rules": "-s 80 -l 30", "others": [CLEAR]}, "do not fit"),
        ({"others": ["jmp nowhere"]}, "Warrior 3 does not assemble"),
    ],
)
def test_a_duel_past_a_limit_is_refused_with_the_reason(client, changes, words):
    response = client.post("/api/duels", json=DUEL | changes)
    assert (response.status_code, words in response.text) == (422, True), response.text


def test_a_duels_pmars_options_have_its_formula(client):
    report = client.post("/api/duels", json=DUEL | {"rules": "-s 800 -l 20 -r 2 -= (S==1)*3"}).json
    assert report["pmars_options"].endswith(" -= '(S==1)*3'")


def test_a_duel_rests_only_while_a_persons_challenge_waits(database, client, monkeypatch):
    rests = []
    monkeypatch.setattr(duels.time, "sleep", rests.append)
    make_hill(database)
    fill(database, [bomber(1)])
    send(database, bomber(2))
    play(client)
    assert sum(rests) > 0
    work_off(database)
    rests.clear()
    play(client)
    assert rests == []


def test_a_stored_match_is_explained_as_it_was_fought(database, client, monkeypatch):
    make_hill(database, "test", "tiny", rounds=40)
    fill(database, [STONE, CLEAR], publish=True)
    stored = client.get("/api/matches/1").json
    report = client.get("/api/matches/1/explanation?seat=2").json
    assert list(map(counts, report["warriors"])) == list(map(counts, stored["entrants"]))
    assert report["pmars_options"] == stored["pmars_options"]
    assert report["explanation"]["source"] == STONE.split("\n")
    monkeypatch.setattr(duels, "MAX_ROUNDS", 10)
    start = client.get("/api/matches/1/explanation?seat=2").json["explanation"]["outcomes"]
    assert start == report["explanation"]["outcomes"][:10]


def answers(visitor):
    """Everything that holds a source map of warrior 2, as status and text."""
    duel = {"hill": "test", "first_id": 2, "second_id": 1}
    responses = [
        visitor.get("/api/matches/1/explanation"),
        visitor.get("/api/matches/1/explanation?seat=2"),
        visitor.post("/api/duels", json=duel | {"explain": 1}),
        visitor.get("/api/matches/1/replay"),
        visitor.post("/api/playground", json=duel),
    ]
    texts = [each.text if each.is_json else json.dumps(header_of(each)) for each in responses]
    return {each.status_code for each in responses}, "".join(texts)


@pytest.mark.parametrize("comments", [(), (";show source", ";show off")])
def test_a_source_map_opens_only_to_the_owner_and_never_holds_a_password_or_erased_text(
    database, client, comments
):
    make_hill(database, rounds=12)
    owner = make_account(database, "Owner")
    fill(database, [bomber(1)], publish=True)
    source = redcode("Rude", "rudelabel jmp 0 ; rude remark", ";password hunter2", *comments)
    fill(database, [source], identity=Identity(owner.id))
    statuses, text = answers(client)
    assert (statuses, "rude" in text.lower()) == ({403}, False)
    statuses, text = answers(browser_of(database, owner))
    assert (statuses, "rude remark" in text, "hunter2" in text) == ({200}, True, False)
    with database.write() as session:
        erase_texts(session, 2, agreed=True)
    statuses, text = answers(browser_of(database, owner))
    assert (statuses, "rude" in text.lower(), "JMP.B" in text) == ({200}, False, True)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_line_ends_change_no_explanation_and_a_pasted_password_does_not_come_back(client, line_end):
    source = STONE.replace("jmp loop", "jmp loop;password hunter2").replace("\n", line_end)
    assert play(client, first=source, explain=1) == play(client, explain=1)


def test_rules_with_more_rounds_than_a_duel_may_have_play_their_first(client, monkeypatch):
    monkeypatch.setattr(duels, "MAX_ROUNDS", 10)
    assert play(client, rounds=None)["rounds"] == 10
