"""A form that is sent twice writes once, and both answers are the first."""

import re
import time
from datetime import timedelta
from importlib.resources import files

import pytest
from playwright.sync_api import expect
from sqlalchemy import func, select

from hill.storage.models import ApiToken, Challenge
from hill.web.app import create_app
from hill.web.repeats import guard
from testbed.servers import serving
from tests.support.classrooms import open_class
from tests.support.hills import bomber, make_hill
from tests.support.routes import PASSWORD, hidden_fields, make_account

SUBMIT = "/hills/test/submit"


@pytest.fixture(autouse=True)
def hill(database):
    return make_hill(database)


def count(database, model=Challenge):
    with database.read() as session:
        return session.scalar(select(func.count()).select_from(model))


def form_at(client, url, **fields):
    return hidden_fields(client.get(url).text) | fields


def post(client, url, form):
    return client.post(url, data=form, follow_redirects=True)


def post_and_lose_the_answer(client, url, form):
    cookie = {"Cookie": f"corehill={client.get_cookie('corehill').value}"}
    return client.application.test_client(use_cookies=False).post(url, data=form, headers=cookie)


def secret_in(response):
    return re.search(r'class="secret">([\w-]+)<', response.text)[1]


def sign_in(client, name):
    post(client, "/sign-in", form_at(client, "/sign-in", name=name, password=PASSWORD))


def owned(client):
    with client.session_transaction() as session:
        return len(session["warriors"])


def test_every_form_that_posts_carries_a_key():
    templates = files("hill.web") / "templates"

    def with_includes(path):
        text = path.read_text("utf-8")
        return re.sub(r'include "(.+?)"', lambda found: with_includes(templates / found[1]), text)

    without = {
        str(path.relative_to(templates))
        for path in templates.rglob("*.html")
        for form in re.findall(r'<form[^>]*method="post".*?</form>', with_includes(path), re.DOTALL)
        if not re.search(r"csrf\(\)|form_top\(", form)
    }
    # A fight stores nothing.
    assert without <= {"learn/playground.html"}


def test_a_repeat_shows_the_secret_that_the_first_redirect_used_up(database, client):
    form = form_at(client, SUBMIT, source=bomber(1))
    assert secret_in(post(client, SUBMIT, form)) == secret_in(post(client, SUBMIT, form))
    assert count(database) == owned(client) == 1


def test_a_repeat_brings_the_cookie_that_never_arrived_and_undoes_no_later_one(database, client):
    form = form_at(client, SUBMIT, source=bomber(1))
    first = post_and_lose_the_answer(client, SUBMIT, form)
    post(client, SUBMIT, form | {"source": bomber(2)})  # the same form after Back, with other contents
    again = post(client, SUBMIT, form)
    assert again.request.path == first.location and secret_in(again)
    assert count(database) == owned(client) == 2


def test_a_late_repeat_says_that_it_is_one(client, monkeypatch):
    form = form_at(client, SUBMIT, source=bomber(1), trial="y")
    assert not any("sent this before" in post(client, SUBMIT, form).text for _ in range(2))
    monkeypatch.setattr(guard, "DOUBLE_CLICK", timedelta(0))
    assert "sent this before" in post(client, SUBMIT, form).text


def test_a_student_whose_first_answer_was_lost_is_not_locked_out(database, client):
    lesson = open_class(database)
    form = form_at(client, "/join", code=lesson.classroom.join_code, student_id="001")
    post_and_lose_the_answer(client, "/join", form)
    desk = post(client, "/join", form)
    assert desk.request.path == f"{lesson.url}/me"
    leave = hidden_fields(desk.text)
    assert [post(client, f"{lesson.url}/leave", leave).status_code for _ in range(2)] == [200, 200]
    assert post(client, "/join", form).status_code == 409  # the next person presses Back
    assert client.get(f"{lesson.url}/me").status_code == 404


@pytest.mark.parametrize("signs_out", [True, False])
def test_a_reload_shows_the_same_token_but_not_to_the_next_person(database, client, signs_out):
    for name in ("Ada", "Bob"):
        make_account(database, name)
    sign_in(client, "Ada")
    form = form_at(client, "/me/tokens", label="laptop")
    token = secret_in(post(client, "/me/tokens", form))
    assert secret_in(post(client, "/me/tokens", form)) == token
    assert token not in post(create_app(database).test_client(), "/me/tokens", form).text
    if signs_out:
        copied_cookie = client.get_cookie("corehill").value
        post(client, "/sign-out", form_at(client, "/me"))
        assert token not in post(client, "/me/tokens", form).text
        client.set_cookie("corehill", copied_cookie)
    else:
        sign_in(client, "Bob")
    assert token not in post(client, "/me/tokens", form).text
    assert count(database, ApiToken) == 1


def test_signing_out_twice_is_no_error(database, client):
    make_account(database, "Ada")
    sign_in(client, "Ada")
    form = form_at(client, "/me")
    assert all("You are signed out" in post(client, "/sign-out", form).text for _ in range(2))


@pytest.mark.parametrize("pause_ms", [20, 200, 450])  # on the way in, on the way back, and after the redirect
def test_a_double_click_on_a_slow_link_shows_the_secret(database, page, pause_ms):
    app = create_app(database)

    def slow_link(environ, start_response):
        if environ["PATH_INFO"].startswith(("/static", "/api")):
            return app(environ, start_response)
        time.sleep(0.1)
        answer = app(environ, start_response)
        time.sleep(0.2)
        return answer

    with serving(slow_link) as url:
        page.goto(f"{url}{SUBMIT}?example=1")
        page.get_by_role("button", name="Challenge").evaluate(
            "(button, pause) => { setTimeout(() => button.click(), pause); button.click(); }", pause_ms
        )
        expect(page.locator(".secret")).to_be_visible(timeout=30_000)
    assert count(database) == 1
