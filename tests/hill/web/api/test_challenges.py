import io
import json
from urllib.parse import urlencode

import pytest

from hill.accounts.accounts import issue_token, register
from tests.support.hills import bomber, configure, fill, make_hill, names, redcode, table, work_off

URL = "/api/hills/test/challenges"
SOURCE = bomber(7)


@pytest.fixture(autouse=True)
def hill(database):
    make_hill(database)


@pytest.mark.parametrize(
    "body",
    [
        {"data": SOURCE},
        {"data": SOURCE, "content_type": "application/x-www-form-urlencoded"},
        {"data": SOURCE, "content_type": "application/json"},
        {"data": SOURCE, "content_type": "multipart/form-data"},
        {"data": SOURCE.replace("\n", "\r\n").encode("utf-16"), "content_type": "text/plain"},
        {"data": SOURCE.replace("\n", "\r").encode("utf-8-sig")},
        {"json": {"source": SOURCE}},
        {"data": json.dumps({"source": SOURCE}), "content_type": "application/x-www-form-urlencoded"},
        {"data": urlencode({"source": SOURCE}), "content_type": "application/x-www-form-urlencoded"},
        {"data": {"any": (io.BytesIO(SOURCE.encode()), "mine.red")}},
        {"data": {"source": SOURCE}, "content_type": "multipart/form-data"},
    ],
)
def test_a_warrior_is_read_however_it_is_sent(database, client, body):
    fill(database, [bomber(1)])
    response = client.post(URL, **body)
    assert response.status_code == 202
    assert response.json["warnings"] == []
    assert client.get(f"/api/challenges/{response.json['id']}").json["status"] == "running"
    work_off(database)
    report = client.get(response.headers["Location"]).json
    (opponent,) = report["opponents"]
    assert report["status"] == "done"
    assert opponent["wins"] + opponent["ties"] + opponent["losses"] == 142
    row = client.get("/api/hills/test").json["standings"][report["rank"] - 1]
    assert (row["name"], row["author"], row["score"], row["age"]) == ("Bomber 7", "Test", report["score"], 1)


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        ({"data": ""}, 422, "no instructions"),
        ({"data": redcode("Bad", "jmp nowhere")}, 422, "nowhere"),
        (
            {"data": SOURCE.replace("\n", ""), "content_type": "application/x-www-form-urlencoded"},
            422,
            "--data-binary",
        ),
        (
            {"data": "spl 0 ;firstmov 0, 1;password x", "content_type": "application/x-www-form-urlencoded"},
            422,
            "--data-binary",
        ),
        ({"data": bytes(range(256))}, 422, "binary"),
        ({"data": ";" * 300_000}, 422, "larger than"),
        ({"data": ";" * 3_000_000}, 413, "limit"),
        ({"data": '{"source": '}, 422, "JSON"),
        ({"data": '{"a":' * 50_000}, 422, "JSON"),
        ({"json": {"source": 5}}, 422, "valid"),
        ({"json": {}}, 422, "required"),
        ({"json": {"source": SOURCE, "trail": True}}, 422, "Extra"),
        ({"json": {"source": SOURCE, "trial": False}, "query_string": {"trial": "true"}}, 422, "disagree"),
        ({"json": {"source": SOURCE, "replaces": [10**30]}}, 404, "no such warrior"),
        ({"data": SOURCE, "query_string": {"password": "x"}}, 422, "logs"),
        ({"data": SOURCE, "headers": {"Authorization": "Bearer wrong"}}, 401, "revoked"),
    ],
)
def test_a_bad_request_gets_the_one_error_shape_and_changes_nothing(database, client, body, status, words):
    response = client.post(URL, **body)
    assert response.status_code == status
    assert response.json.keys() == {"message", "errors", "warnings"}
    assert any(words in error["message"] for error in response.json["errors"])
    work_off(database)
    assert names(database) == []


@pytest.mark.parametrize("path", ["/api/hills/none", "/api/hills/%00", "/api/challenges/1", "/api/nothing"])
def test_what_is_not_there_is_404(client, path):
    response = client.get(path)
    assert response.status_code == 404
    assert response.json["errors"]


def test_the_editor_warns_as_a_submission_would(client):
    checked = client.post("/api/hills/test/checks", json={"source": "jmp 0"}).json["warnings"]
    assert len(checked) == 1
    assert checked == client.post(URL, data="jmp 0").json["warnings"]


@pytest.mark.parametrize("path", ["/api/tokens", "/api/playground", "/api/hills/test/checks"])
@pytest.mark.parametrize("body", ["[" * 100_000, '{"name": ', "9" * 5000], ids=["deep", "cut", "huge"])
def test_broken_json_is_refused_by_name(client, path, body):
    response = client.post(path, data=body, content_type="application/json")
    assert response.status_code == 422
    assert "JSON" in response.json["message"]


def test_a_full_queue_answers_429_with_a_time(database, client):
    configure(database, waiting_per_submitter=1)
    assert client.post(URL, data=bomber(1)).status_code == 202
    response = client.post(URL, data=bomber(2))
    assert response.status_code == 429
    assert int(response.headers["Retry-After"]) > 0


def test_the_secret_replaces_a_warrior_and_a_token_signs_one(database, client):
    account = register(database, "Tester", "long enough", "here")
    with database.write() as session:
        token = issue_token(session, account.id, "script")
    first = client.post(URL, data=bomber(1)).json
    headers = {"X-Warrior-Password": first["secret"], "Authorization": f"Bearer {token}"}
    assert client.post(f"{URL}?replaces={first['warrior_id']}", data=bomber(2)).status_code == 403
    assert (
        client.post(f"{URL}?replaces={first['warrior_id']}", data=bomber(2), headers=headers).status_code
        == 202
    )
    work_off(database)
    assert [(row.name, row.account) for row in table(database)] == [("Bomber 2", "Tester")]


def test_names_stay_text_and_source_stays_private(database, client):
    source = redcode("<script>x</script>\x1b[2J\ud800", "jmp 0 ; private-remark", ";password hunter2")
    accepted = client.post(URL, json={"source": source}).json
    work_off(database)
    pages = [client.get(path).text for path in ("/", "/hills/test", "/api/hills/test", accepted["url"])]
    assert "&lt;script&gt;x&lt;/script&gt;?[2J?" in pages[1]
    assert not any(secret in page for page in pages for secret in ("private-remark", "hunter2", "127.0.0.1"))


def test_the_openapi_document_lists_the_routes(client):
    paths = client.get("/openapi.json").json["paths"]
    assert "/api/hills/{key}/challenges" in paths
    (kind,) = (
        each
        for each in paths["/api/hills/{key}/standings.{kind}"]["get"]["parameters"]
        if each["name"] == "kind"
    )
    assert kind["schema"]["enum"] == ["txt", "csv", "json"]
