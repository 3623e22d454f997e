"""Following a hill through the API."""

import csv
import io
import re

import pytest

import mars
from testbed.servers import serving
from tests.support.hills import bomber, fill, imp, loser, make_hill, names, redcode


@pytest.fixture
def receipts(database):
    make_hill(database)
    return fill(database, [bomber(number) for number in range(5)], publish=True)


def rows_of(response):
    return list(csv.DictReader(io.StringIO(response.data.decode("utf-8-sig"))))


@pytest.mark.parametrize(
    ("path", "field", "count"),
    [
        ("/api/hills", "items", 3),
        ("/api/hills/test", "standings", 5),
        ("/api/hills/test/matrix", "rows", 5),
        ("/api/hills/test/challenges", "items", 5),
        ("/api/hills/test/hall-of-fame", "items", 5),
        ("/api/warriors/1/results", "items", 4),
        ("/api/warriors/1/ranks", "items", 5),
        ("/api/challenges/{last}", "opponents", 4),
        ("/api/challenges/{melee}", "opponents", 3),
    ],
)
def test_the_pages_of_a_list_make_up_the_whole(database, client, receipts, path, field, count):
    make_hill(database, "melee", melee=True, size=4, rounds=10)
    make_hill(database, "empty")
    melee = fill(database, map(bomber, range(4)), "melee")
    path = path.format(last=receipts[-1].challenge.public_id, melee=melee[-1].challenge.public_id)
    whole, paged, offset = client.get(path).json, [], 0
    while offset is not None:
        page = client.get(path, query_string={"offset": offset, "limit": 2}).json
        assert len(page[field]) <= 2
        paged, offset = paged + page[field], page["next_offset"]
    assert (len(paged), paged, whole["next_offset"]) == (count, whole[field], None)


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/api/hills/test?limit=0", 422),
        ("/api/hills/test?offset=-1", 422),
        (f"/api/hills/test/hall-of-fame?offset={10**30}", 422),
        ("/api/hills/test?afetr=1", 422),
        ("/api/hills/test/matrix?limit=1000", 422),
        (f"/api/hills/test/standings.csv?after={10**30}", 404),
        (f"/api/matches/{10**30}", 404),
        (f"/api/warriors/{10**30}/source", 404),
        ("/api/matches/1/replay?round=0", 422),
        ("/api/matches/1/replay?round=143", 422),
        ("/api/playground", 405),
        ("/api/me", 401),
    ],
)
def test_a_bad_query_gets_the_one_error_shape(client, receipts, path, status):
    response = client.get(path)
    assert (response.status_code, response.json.keys()) == (status, {"message", "errors", "warnings"})


def test_past_standings_stay_as_they_were(database, client, receipts):
    then = client.get("/api/hills/test").json
    fill(database, [imp()])
    assert client.get(f"/api/hills/test?after={then['number']}").json == then
    assert client.get("/api/hills/test").json["population"] == 6


def test_the_matrix_averages_to_the_standings(client, receipts):
    matrix = client.get("/api/hills/test/matrix").json
    for row, scores in zip(matrix["rows"], matrix["scores"], strict=True):
        assert sum(filter(None, scores)) / 4 == pytest.approx(row["score"])
    corner = client.get("/api/hills/test/matrix?limit=2&offset=1&column_offset=2").json
    assert corner["scores"] == [row[2:4] for row in matrix["scores"][1:3]]
    assert corner["next_column_offset"] == 4


def test_the_classic_table_gives_wins_losses_and_ties_in_that_order(database, client):
    make_hill(database)
    fill(database, [loser(), redcode("戦士" * 20, "jmp 0")])
    assert client.get("/api/hills/test/standings.txt").text.splitlines() == [
        " #  %W/ %L/ %T                          Name                Author  Score   Age",
        " 1 100/  0/  0  戦士戦士戦士戦士戦士戦士戦士                  Test  300.0     1",
        " 2   0/100/  0                       Loser 0                  Test    0.0     2",
    ]


def test_exports_hold_every_row_and_no_formula(database, client, receipts):
    fill(database, [redcode("=1+é", "jmp 0")])
    expected = [name.replace("=", "'=") for name in names(database)]
    assert [row["name"] for row in rows_of(client.get("/api/hills/test/standings.csv"))] == expected
    assert len(client.get("/api/hills/test/standings.json").json["standings"]) == 6
    duels = rows_of(client.get("/api/hills/test/matches.csv", buffered=True))
    assert len({frozenset((row["first_id"], row["second_id"])) for row in duels}) == len(duels) == 15
    assert {row["second_name"] for row in duels} | {row["first_name"] for row in duels} == set(expected)


def test_a_match_is_reproduced_from_its_options_and_load_files(database, client, tmp_path):
    make_hill(database, rounds=31)
    fill(database, [bomber(1), bomber(2)], publish=True)
    match = client.get("/api/matches/1").json
    files = [client.get(f"/api/warriors/{each['warrior_id']}/load-file").text for each in match["entrants"]]
    position, rules = int(re.search(r"-F (\d+)", match["pmars_options"])[1]), mars.Rules.named("nano")
    assert match["pmars_options"] == f"-s 80 -c 800 -p 80 -l 5 -d 5 -S 5 -r 31 -F {position}"
    tallies = mars.fight([mars.assemble(text, rules) for text in files], rules, 31, position).tallies
    assert tallies == [[each["wins"], each["ties"], each["losses"]] for each in match["entrants"]]


def test_the_openapi_document_holds_every_route_and_resolves(client):
    response = client.get("/openapi.json")
    documented = {re.sub(r"{.*?}", "*", path) for path in response.json["paths"]}
    routes = {re.sub(r"<.*?>", "*", rule.rule) for rule in client.application.url_map.iter_rules()}
    for_scripts = {route for route in routes if route.startswith("/api/classes/")}  # only by a page's cookie
    assert {route for route in routes if route.startswith("/api/")} - for_scripts - documented == {
        "/api/docs"
    }
    assert set(re.findall(r'"\$ref": ?"(.*?)"', response.text)) <= {
        f"#/components/schemas/{name}" for name in response.json["components"]["schemas"]
    }


def test_the_docs_page_sends_a_request_under_the_strict_policy(client, page, receipts):
    with serving(client.application) as url:
        page.goto(f"{url}/api/docs")
        page.get_by_text("The hills.", exact=True).click()
        page.get_by_role("button", name="Try it out").click()
        page.get_by_role("button", name="Execute").click()
        page.locator(".live-responses-table").get_by_text('"population"').wait_for()
