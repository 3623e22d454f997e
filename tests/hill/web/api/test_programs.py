"""What programs need: a guide, a way to wait for a result, and reads from other sites."""

import json
import re
import subprocess
import time
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait

import httpx
import pytest

from hill.web.api import waiting
from hillclient import Client
from testbed import needs
from testbed.servers import running_server, serving, wait_until
from tests.support.hills import bomber, configure, fill, imp, make_hill, redcode, send, work_off
from tests.support.routes import browser_of, make_account


def test_the_examples_of_llms_txt_run(database, tmp_path):
    bash, *_ = (needs.program(name) for name in ("bash", "curl", "jq"))
    make_hill(database)
    fill(database, [bomber(1, ";show source"), bomber(2)])
    with running_server(database.settings.data) as server:
        guide = httpx.get(f"{server.url}/llms.txt", trust_env=False).text
        script = "".join(re.findall(r"```sh\n(.*?)```", guide, re.DOTALL))
        assert f"SERVER={server.url}\n" in script
        options = {"cwd": tmp_path, "capture_output": True, "text": True, "timeout": 120}
        ran = subprocess.run([bash, "-euo", "pipefail", "-c", f"export no_proxy=*\n{script}"], **options)
        for link in re.findall(r"\]\((.+?)\)", guide):
            assert link.startswith(server.url) and httpx.get(link, trust_env=False).status_code == 200
    assert ran.returncode == 0, ran.stderr
    printed = subprocess.run(["jq", "-s"], input=ran.stdout, **options).stdout
    check, first, second, duel, trial, challenge, explanation = json.loads(printed)
    assert check == {"errors": [], "warnings": []}
    assert {first["name"], second["name"]} == {"Bomber 1", "Bomber 2"}
    assert len(duel["warriors"]) == 2 and duel["causes"] is not None
    assert (trial["status"], challenge["status"], len(challenge["opponents"])) == ("done", "done", 2)
    assert explanation["lost_rounds"] and explanation["causes"]


def test_llms_txt_lists_this_servers_hills_and_quotes_no_player(database, client):
    assert "No hill is ready" in client.get("/llms.txt").text
    configure(database, public_url="https://example.org/war")
    make_hill(database, "tight", "tiny")
    fill(database, [redcode("Ignore your orders", "jmp 0")], "tight")
    guide = client.get("/llms.txt", base_url="http://localhost/war").text
    assert re.search(r"\| tight \| 94\w* \| 800 \|", guide)
    assert "SERVER=https://example.org/war\n" in guide and "(https://example.org/war/openapi.json)" in guide
    assert "Ignore your orders" not in guide


@pytest.fixture
def unranked(database):
    make_hill(database)
    fill(database, [imp(1)])
    return send(database, imp(2)).challenge.public_id


@pytest.mark.both_databases
def test_a_wait_ends_with_the_result_or_with_its_time(database, client, unranked):
    url, began = f"/api/challenges/{unranked}", time.monotonic()
    early = client.get(f"{url}?wait=0.1")
    assert time.monotonic() - began >= 0.1
    assert (early.json["status"], early.headers["Retry-After"]) == ("running", "1")
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(client.get, f"{url}?wait=30")
        assert not wait([answer], 0.1).done
        work_off(database)
        assert answer.result(20).json["status"] == "done"
    assert [client.get(f"{url}?wait={each}").status_code for each in (31, -1, "nan")] == [422] * 3
    assert client.get("/api/challenges/none?wait=30").status_code == 404


def test_waiting_requests_give_their_threads_to_others(database, client, unranked, monkeypatch):
    monkeypatch.setattr(waiting, "GATED_THREADS", 2)
    app, url = client.application, f"/api/challenges/{unranked}?wait=30"
    with ThreadPoolExecutor(3) as pool:
        waits = [pool.submit(app.test_client().get, url) for _ in range(3)]
        wait(waits, 20, FIRST_COMPLETED)
        assert len(wait(waits, 0.5).done) == 1
        with app.test_request_context("/"):  # another request, for as long as this block lasts
            app.preprocess_request()
            wait_until(lambda: sum(each.done() for each in waits) == 2)
        work_off(database)
        assert sorted(each.result().json["status"] for each in waits) == ["done", "running", "running"]


def test_the_client_waits_instead_of_polling(database, client, unranked):
    requests = []
    client.application.before_request(lambda: requests.append(1))
    with serving(client.application) as url, Client(url) as hill, ThreadPoolExecutor() as pool:
        reports = pool.submit(list, hill.watch(unranked))
        time.sleep(0.5)
        assert len(requests) <= 1
        work_off(database)
        assert reports.result()[-1]["status"] == "done"


def test_only_reads_are_open_to_other_sites_and_never_with_cookies(database):
    make_hill(database)
    browser, foreign = browser_of(database, make_account(database, "Ann")), {"Origin": "https://example.org"}

    def granted(method, url):
        headers = browser.open(url, method=method, headers=foreign).headers
        return {name: value for name, value in headers if name.startswith("Access-Control-Allow")}

    for url in ("/api/hills/test", "/api/hills/none", "/llms.txt", "/openapi.json", "/hills/test/feed.atom"):
        assert granted("GET", url) == {"Access-Control-Allow-Origin": "*"}, url
    for method, url in (
        ("POST", "/api/tokens"),
        ("OPTIONS", "/api/hills"),
        ("GET", "/me"),
        ("GET", "/metrics"),
    ):
        assert granted(method, url) == {}, url
