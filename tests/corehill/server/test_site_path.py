"""Crawl a real server whose public URL has a path. Nothing may lead out of that path."""

import re
from contextlib import contextmanager
from html.parser import HTMLParser
from urllib.parse import urljoin, urlsplit

import httpx
import pytest
from playwright.sync_api import expect

from hill.web.app import create_app
from hillclient import Client
from testbed.backends import free_port
from testbed.processes import running
from testbed.servers import corehill, wait_until
from tests.support.browser import browser, page  # noqa: F401
from tests.support.hills import bomber, make_hill
from tests.support.routes import PASSWORD, browser_of, walk
from tests.support.scene import build_scene

PATH = "/~ann/corewar"
LINK_ATTRIBUTES = ("href", "src", "action", "formaction")
API_LINK = re.compile(r'"(?:\w+_)?(?:url|href)":\s*"(/[^"]*|http[^"]*)"|href="([^"]+)"')


class Links(HTMLParser):
    """A page's links, and whatever else in its tags looks like an address, as scripts read those."""

    def __init__(self, text):
        super().__init__()
        self.found = []
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.found += [
            value for name, value in attrs if value and (name in LINK_ATTRIBUTES or value.startswith("/"))
        ]


@contextmanager
def served_under_path(data, **settings):
    port = free_port()
    url = f"http://127.0.0.1:{port}{PATH}"
    settings = {"port": port, "public_url": url, "classic_hills": "none", "evolver": False} | settings
    with running(data, "serve", "--data", data, "--smtp-port", 0, **settings) as serve:
        serve.says("is serving")
        yield url


@pytest.fixture
def scene(database):
    return build_scene(database)


@pytest.fixture
def site(database, scene):
    with served_under_path(database.settings.data) as url:
        yield url


def paths_of(database, scene):
    """The path of each GET route, with every value that the scene has for it."""
    return [url for _, url, _ in walk(browser_of(database, app=create_app(database)), scene.values, ["GET"])]


def escapes(site, url):
    return urlsplit(url).netloc == urlsplit(site).netloc and not f"{url}/".startswith(f"{site}/")


def links_in(answer):
    if answer.is_redirect:
        return [answer.headers["Location"]]
    if "html" in answer.headers.get("Content-Type", ""):
        return Links(answer.text).found
    return [in_json or in_xml for in_json, in_xml in API_LINK.findall(answer.text)]


def sign_in(http, name):
    token = re.search(r'name="csrf-token" content="(.+?)"', http.get("/sign-in").text)[1]
    answer = http.post("/sign-in", data={"csrf_token": token, "name": name, "password": PASSWORD})
    assert answer.is_redirect, answer.text
    return answer


def test_no_link_form_redirect_or_cookie_leaves_the_path(database, scene, site):
    paths, escaped, seen = paths_of(database, scene), set(), set()
    for name in (None, "Owner", "Operator"):
        with httpx.Client(base_url=site, trust_env=False, timeout=60) as http:
            answers = [sign_in(http, name)] if name else []
            for answer in [*answers, *map(http.get, paths)]:
                assert answer.status_code < 500, answer.url
                links = {urljoin(str(answer.url), link) for link in links_in(answer)}
                escaped |= {(answer.url.path, link) for link in links if escapes(site, link)}
                escaped |= {(answer.url.path, link) for link in links if PATH + PATH in link}
                seen |= links
            assert http.cookies.jar and all(cookie.path.startswith(PATH) for cookie in http.cookies.jar)
    assert not escaped
    assert {f"{site}/hills/test", f"{site}/static/logo.svg", f"{site}/operator/queue"} <= seen


def test_no_script_fetches_from_outside_the_path(database, scene, site, page):  # noqa: F811
    asked = []
    page.on("request", lambda request: asked.append((request.resource_type, request.url)))
    page.goto(f"{site}/sign-in")
    page.fill("[name=name]", "Owner")
    page.fill("[name=password]", PASSWORD)
    page.press("[name=password]", "Enter")
    page.wait_for_url(lambda url: "sign-in" not in url)
    scripts_seen = set()
    for path in paths_of(database, scene):
        answer = page.request.get(site + path)
        is_page = "html" in answer.headers.get("content-type", "")
        if answer.ok and is_page and "attachment" not in answer.headers.get("content-disposition", ""):
            scripts = frozenset(re.findall(r'src="([^"]+\.js)"|data-widget="(.+?)"', answer.text()))
            if scripts not in scripts_seen:  # pages with the same scripts fetch alike
                scripts_seen.add(scripts)
                page.goto(site + path, wait_until="networkidle")
    assert not [url for _, url in asked if escapes(site, url)]
    assert {"fetch", "script", "stylesheet", "font"} <= {kind for kind, _ in asked}


def test_a_repeated_form_sets_its_cookies_under_the_path(site):
    with httpx.Client(trust_env=False) as http:
        hidden = dict(re.findall(r'name="(\w+)"[^>]*value="([^"]+)', http.get(f"{site}/register").text))
        form, cookies = hidden | {"name": "Twice", "password": PASSWORD}, dict(http.cookies)
    for _ in range(2):  # a double click: the first answer never arrives
        answer = httpx.post(f"{site}/register", data=form, cookies=cookies, trust_env=False)
        assert answer.status_code == 303
        assert {cookie.path for cookie in answer.cookies.jar} == {urlsplit(site).path}


def test_signing_out_drops_the_drafts(site, page):  # noqa: F811
    page.goto(f"{site}/sign-in?next={urlsplit(site).path}/hills/test/submit")
    page.get_by_label("Name").fill("Owner")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_label("Password").press("Enter")
    editor = page.locator(".CodeMirror")
    editor.click()
    page.keyboard.type("jmp mine")
    page.reload()
    expect(editor).to_contain_text("jmp mine")
    page.goto(f"{site}/me")
    page.get_by_role("button", name="Sign out").click()
    page.get_by_text("You are signed out").wait_for()
    page.goto(f"{site}/hills/test/submit")
    page.wait_for_load_state("networkidle")
    assert "jmp mine" not in editor.inner_text()


def test_the_client_the_probes_and_the_evolver_find_the_site(database, monkeypatch):
    make_hill(database)
    with served_under_path(database.settings.data, evolver=True) as site, Client(site) as client:
        accepted = client.submit("test", bomber(1))
        assert accepted["url"].startswith(f"{PATH}/api/")
        assert list(client.watch(accepted["id"]))[-1]["status"] == "done"
        wait_until(lambda: httpx.get(f"{site}/api/evolver", trust_env=False).json().get("is_live"))
        assert client.get("/openapi.json")["servers"] == [{"url": PATH}]
        monkeypatch.setenv("COREHILL_PUBLIC_URL", site)
        monkeypatch.setenv("COREHILL_PORT", str(urlsplit(site).port))
        assert corehill("health", "web").stdout == corehill("health", "evolver").stdout == "ok\n"
