import re

from tests.support.hills import bomber, make_hill, work_off
from tests.support.routes import browser_of, make_account


def hidden_fields(page):
    return dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]+)', page.text))


def test_without_an_account_a_browser_can_forget_its_warriors(database, client):
    make_hill(database)
    form = hidden_fields(client.get("/hills/test/submit"))
    client.post("/hills/test/submit", data=form | {"source": bomber(1)})
    work_off(database)
    assert client.get("/api/warriors/1/source").status_code == 200
    assert 'href="/forget"' in client.get("/").text
    client.post("/sign-out", data=hidden_fields(client.get("/forget")))
    assert client.get("/api/warriors/1/source").status_code == 403


def test_an_old_tab_can_sign_out_after_one_question(database):
    client = browser_of(database, make_account(database, "Owner"))
    question = client.post("/sign-out", data={"csrf_token": "out of date"})
    assert client.get("/me").status_code == 200
    client.post("/sign-out", data=hidden_fields(question))
    assert client.get("/me").status_code == 302
