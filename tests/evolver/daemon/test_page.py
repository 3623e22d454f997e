"""The evolver's page and the operator's orders, with a real daemon and world behind a real server."""

import re
import threading

import pytest

import mars
from evolver.daemon import loop
from evolver.daemon.ledger import Store
from evolver.daemon.world_host import open_host
from hill.web.app import create_app
from hillclient import Client
from testbed.servers import serving
from tests.evolver.daemon.test_campaigns import TOKEN, change_rules, evolved, no_waiting, play  # noqa: F401
from tests.support.hills import configure, fill, loser, make_hill
from tests.support.routes import browser_of, make_account


@pytest.fixture
def daemon_client(database):
    configure(database, evolver_token=TOKEN)
    with serving(create_app(database)) as url, Client(url, TOKEN) as client:
        yield client


@pytest.fixture
def operator(database):
    return browser_of(database, make_account(database, "Operator", operator=True))


@pytest.fixture
def host(daemon_client, tmp_path):
    host = open_host("ales", tmp_path / "world")
    host.report(daemon_client)
    return host


def agreement_in(answer):
    assert answer.status_code == 409
    return {"agreement": re.search(r'name="agreement" value="(\w+)"', answer.text)[1]}


def view(browser):
    return browser.get("/api/evolver/world").json["world"]


def test_a_second_setting_keeps_the_first_and_each_is_applied_once(host, daemon_client, operator):
    island = host.world.world.grid.islands[0]
    full, island["free_oxygen"], island["spent_air"] = island["free_oxygen"], 0, island["free_oxygen"]
    operator.post("/evolver/world/levels", data={"oxygen": "1"})
    operator.post("/evolver/world/levels", data={"food": "1"})
    host.report(daemon_client)
    assert (island["free_oxygen"], view(operator)["food_percent"]) == (full, 200)
    island["free_oxygen"], island["spent_air"] = 0, full
    operator.post("/evolver/world/levels", data={"food": "0.75"})
    host.report(daemon_client)
    assert (island["free_oxygen"], view(operator)["food_percent"]) == (0, 150)


def test_starving_the_world_is_asked_about_first_and_its_end_is_told(host, daemon_client, operator, tmp_path):
    seed = view(operator)["seed"]
    asked = operator.post("/evolver/world/levels", data={"food": "0"})
    assert f"With food at 0, world {seed} may die out" in asked.text
    host.report(daemon_client)
    assert view(operator)["food_percent"] == 100
    operator.post("/evolver/world/levels", data={"food": "0"} | agreement_in(asked))
    host.report(daemon_client)
    host.world.advance(60)
    host.world.advance(0)
    host.world.save()
    open_host("ales", tmp_path / "world").report(daemon_client)
    shown = operator.get("/api/evolver/world").json
    assert shown["world"]["origin"].startswith(f"World {seed} died out at tick")
    assert (shown["world"]["food_percent"], shown["controls"]["levels"]) == (100, {})


def test_a_new_world_needs_agreement_which_holds_for_one_world_only(database, host, daemon_client, operator):
    seed = view(operator)["seed"]
    agreed = agreement_in(operator.post("/evolver/world/new"))
    visitor = browser_of(database, make_account(database, "Visitor"))
    assert visitor.post("/evolver/world/new", data=agreed).status_code == 403
    host.report(daemon_client)
    assert view(operator)["seed"] == seed
    operator.post("/evolver/world/new", data=agreed)
    operator.post("/evolver/world/levels", data={"food": "1"})
    host.report(daemon_client)
    new = view(operator)
    assert new["origin"].startswith(f"An operator ended world {seed}")
    assert new["seed"] != seed and new["food_percent"] == 200
    assert operator.post("/evolver/world/new", data=agreed).status_code == 409


@pytest.mark.parametrize("melee", [False, True])
def test_the_page_opens_the_champion_and_keeps_the_link_of_one_that_left(
    database, daemon_client, operator, tmp_path, melee
):
    make_hill(database, size=5, **({"melee": True, "rounds": 20, "rules": "tiny"} if melee else {}))
    fill(database, [loser(1), loser(2)], publish=True)
    daemon = loop.Daemon(daemon_client, Store(tmp_path), threading.Event(), 0, reports=True)
    play(daemon, database)
    [row], state = evolved(database), daemon.campaigns["test"].state
    source = operator.get("/evolver/hills/test/champion.red").text
    assert (
        mars.assemble(source, state.rules).code == state.champion.individual.genome.warrior(state.rules).code
    )
    assert operator.get("/evolver/hills/other/champion.red").status_code == 404

    change_rules(database, mars.Rules(core_size=700, max_cycles=600, max_length=6))
    assert not evolved(database)
    page = operator.get("/evolver").text
    assert re.search(rf'/{row.warrior_id}">{row.name}</a></td>\s*<td[^>]*>the islands method<', page)
    assert ("Expected" in page, "score in duels" in page) == (not melee, melee)
