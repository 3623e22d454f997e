"""The daemon against a real web server. The test takes its turns, and fights what it sends."""

import shutil
import threading
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path

import pytest
from flask import request

import mars
from evolver.daemon import loop, panel, places, screening, sending
from evolver.daemon.ledger import Store
from evolver.daemon.world_host import WorldHost
from evolver.genome import Genome
from evolver.genome.families import families_of
from evolver.search.arena import tie_points
from evolver.search.run import Run
from hill.koth.admin import change_details, change_terms
from hill.koth.hills import find_hill
from hill.reports import evolver_store
from hill.reports.challenges import recent_challenges
from hill.storage.models import Origin
from hill.storage.models.base import utc_now
from hill.web.app import create_app
from hillclient import Client
from testbed.servers import serving, wait_until
from tests.support.hills import bomber, configure, fill, imp, loser, make_hill, problems, table, work_off

TOKEN = "a-token-for-these-tests"
NANO = mars.Rules.named("nano")


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    for name in ("TURN", "VISIT", "OPENING", "CHORE", "REPORT", "WORLD_REPORT"):
        monkeypatch.setattr(loop, f"{name}_SECONDS", 0)


@pytest.fixture
def app(database):
    configure(database, evolver_token=TOKEN)
    return create_app(database)


@pytest.fixture
def start(app, tmp_path):
    @contextmanager
    def started(token=TOKEN, patience_seconds=0, host=None):
        with serving(app) as url, Client(url, token) as client:
            yield loop.Daemon(client, Store(tmp_path), threading.Event(), patience_seconds, host, bool(token))

    return started


def play(daemon, database, turns=2):
    """The first turn only reads the hill."""
    for _ in range(turns):
        daemon.take_turn()
        while any(campaign.pending for campaign in daemon.campaigns.values()):
            daemon.heartbeat()
            work_off(database)
    daemon.heartbeat()


def play_until(daemon, database, condition):
    wait_until(lambda: condition() or play(daemon, database, turns=1))


def evolved(database):
    return [row for row in table(database) if row.origin is Origin.EVOLVED]


def history(database):
    with database.read() as session:
        return recent_challenges(session, find_hill(session, "test"), 100)


def shown(app):
    return app.test_client().get("/api/evolver").json["hills"][0]


def test_a_bred_warrior_enters_with_its_source_and_lineage_and_is_sent_once(database, app, start):
    make_hill(database, size=10)
    fill(database, [loser(number) for number in range(4)], publish=True)
    with start() as daemon:
        play(daemon, database, turns=4)
    [row] = evolved(database)
    source = app.test_client().get(f"/api/warriors/{row.warrior_id}/source").text
    assert (row.rank, row.account) == (1, "Corehill evolver")
    assert "Lineage, newest first: #" in source
    [family] = families_of([Genome.of(mars.assemble(source, NANO))], NANO)
    assert f"Family: {family}." in source
    assert family in app.test_client().get("/evolver").text.partition("What it sent")[2]
    assert len(history(database)) == 5
    report = shown(app)
    assert (report["places"], report["opponents"], report["sent"][0]["outcome"]) == (1, 5, "entered")
    assert report["curve"] and report["family"]


@pytest.mark.parametrize(
    "terms", [{}, {"melee": True, "rounds": 20, "rules": "tiny"}], ids=["duels", "melee"]
)
def test_it_finds_a_place_where_nothing_is_published(database, app, start, terms):
    make_hill(database, size=5, **terms)
    fill(database, [loser(1), loser(2)])
    with start() as daemon:
        play(daemon, database)
        assert not daemon.campaigns["test"].panel.published
        assert tie_points(daemon.campaigns["test"].state.formula) == (2.7 if terms else 1)
    assert len(evolved(database)) == 1
    assert "own champions" in shown(app)["note"]


def test_a_warrior_that_fails_its_trial_leaves_no_mark(database, app, start, monkeypatch):
    make_hill(database, size=5)
    fill(database, [bomber(number) for number in range(5)])
    dud = screening.Candidate(Genome.of(mars.assemble(loser(), NANO)), "a test", "other", [])
    monkeypatch.setattr(screening, "worth_a_trial", lambda *_: [(dud, 300.0)])
    with start() as daemon:
        play(daemon, database, turns=3)
    assert len(history(database)) == 5
    assert [(sent["outcome"], sent["score"]) for sent in shown(app)["sent"]] == [("held back", 0)]


@pytest.mark.parametrize(
    ("settings", "note"),
    [
        ({"rules": "94b"}, "takes no evolved"),
        ({"details": {"is_paused": True}}, "paused"),
        ({"size": 4}, "less than one place"),
    ],
)
def test_a_closed_hill_is_left_alone(database, app, start, settings, note):
    make_hill(database, **settings)
    with start() as daemon:
        play(daemon, database)
        assert daemon.campaigns["test"].state is None
    assert note in shown(app)["note"]


def test_new_rules_begin_a_new_run(database, start):
    make_hill(database, size=10)
    fill(database, [imp(number) for number in range(4)], publish=True)
    with start() as daemon:
        play(daemon, database)
        rules = mars.Rules(core_size=60, max_cycles=600, max_processes=60, max_length=6)
        change_rules(database, rules)
        play(daemon, database)
        campaign = daemon.campaigns["test"]
        assert (campaign.state.rules, campaign.state.generation, campaign.trouble) == (rules, 2, None)


def change_rules(database, rules):
    with database.write() as session:
        hill = find_hill(session, "test")
        change_terms(session, hill.id, hill.terms.changed(rules=rules), agreed=True)
    work_off(database)


def test_it_rests_when_it_stops_gaining_and_a_new_rival_wakes_it(database, app, start):
    make_hill(database, size=10)
    fill(database, [loser(number) for number in range(5)], publish=True)
    with start(patience_seconds=1e-9) as daemon:
        play(daemon, database)
        play_until(daemon, database, lambda: shown(app)["status"] == "resting")
        state = daemon.campaigns["test"].state
        generation = state.generation
        play(daemon, database)
        assert (state.generation, shown(app)["status"]) == (generation, "resting")
        fill(database, [imp()])
        play(daemon, database, turns=1)
        assert state.generation == generation + 1


def test_endless_gains_do_not_put_off_a_rest_for_ever(database, app, start, monkeypatch):
    monkeypatch.setattr("evolver.daemon.campaign.PROGRESS_POINTS", -300)  # every turn is a gain
    make_hill(database, size=10)
    fill(database, [loser(number) for number in range(5)], publish=True)
    with start(patience_seconds=1e-9) as daemon:
        play(daemon, database, turns=4)
        campaign = daemon.campaigns["test"]
        assert (campaign.state.generation, shown(app)["status"]) == (1, "resting")
        campaign.ledger.bred_at = 0  # the hourly turn is due
        play(daemon, database)
        assert (campaign.state.generation, shown(app)["status"]) == (2, "resting")


def test_a_guest_resumes_and_replaces_its_own_warrior_under_a_cap(database, start, monkeypatch):
    make_hill(database, size=10)
    fill(database, [bomber(number) for number in range(6)], publish=True)
    with database.write() as session:
        change_details(session, find_hill(session, "test").id, max_per_submitter=1)
    monkeypatch.setattr(screening, "PAUSE_SECONDS", 0)
    with start(token=None) as daemon:
        play_until(daemon, database, lambda: evolved(database))
        generation = daemon.campaigns["test"].state.generation
    [first], ages = evolved(database), sorted(row.age for row in table(database))
    monkeypatch.setattr(screening, "WORTHWHILE_POINTS", -300)
    monkeypatch.setattr(places, "_clearly_above", lambda row: 0)
    with start(token=None) as daemon:
        daemon.take_turn()
        assert daemon.campaigns["test"].state.generation == generation
        play_until(daemon, database, lambda: evolved(database)[0].name != first.name)
    assert [each.reason for each in history(database)[0].departures] == ["replaced"]
    assert sorted(row.age for row in table(database)) == ages
    assert not problems(database)


def test_it_stays_away_for_as_long_as_a_429_asks_and_then_goes_on(database, app, start):
    make_hill(database, size=10)
    fill(database, [loser(number) for number in range(4)], publish=True)
    asked, refusals = [], [({}, 429, {"Retry-After": "900"})]

    @app.before_request
    def refuse_one_submission():
        asked.append(request.path)
        return refusals.pop() if refusals and request.method == "POST" else None

    with start() as daemon:
        while refusals:
            daemon.take_turn()
            daemon.heartbeat()
        asked.clear()
        assert not (daemon.take_turn() or daemon.heartbeat() or asked)
        assert daemon._quiet_until - loop.time.monotonic() > 600
        daemon._quiet_until = 0
        play(daemon, database, turns=1)
    assert len(evolved(database)) == 1


def test_a_challenge_whose_answer_is_lost_enters_once(database, app, start):
    make_hill(database, size=10)
    fill(database, [loser(number) for number in range(4)], publish=True)
    fates = [503, 202]  # the trial's answer arrives

    @app.after_request
    def lose_an_answer(response):
        if request.method == "POST" and fates:
            response.status_code = fates.pop()
        return response

    with start() as daemon:
        play(daemon, database, turns=3)
    assert not fates
    assert [sent["outcome"] for sent in shown(app)["sent"]] == ["entered"]
    assert len(history(database)) == 5


CLEAR = "spl #0, <-9\nmov.i 3, <-1\nmov.i 2, <-2\ndjn.f -2, <-23\ndat #7, #-17\n"
RETUNED_CLEAR = CLEAR.replace("-23", "-31")
OTHER_CLEAR = "spl #-20, }31\nmov.i {9, {-1\nmov.i >15, {-2\njmp -2, >33\n"


@pytest.fixture
def offering(monkeypatch):
    """Offers these sources to the hill in place of the run's champions, and waits for the outcome."""
    monkeypatch.setattr(screening, "PAUSE_SECONDS", 0)

    def offer(daemon, database, *sources):
        champions = [(Genome.of(mars.assemble(source, NANO)), []) for source in sources]
        candidates = screening.candidates_of("a test", champions, NANO)
        monkeypatch.setattr("evolver.daemon.campaign.candidates_of", lambda *_: candidates)
        monkeypatch.setattr("evolver.daemon.campaign.Campaign.breed", lambda *_: None)
        for campaign in daemon.campaigns.values():
            campaign._screened = None
        play(daemon, database, turns=len(sources) + 1)

    return offer


def test_a_new_family_replaces_a_stronger_second_of_another(database, app, start, offering):
    make_hill(database, size=10)
    fill(database, [loser(number) for number in range(4)] + [bomber(1)], publish=True)
    with start() as daemon:
        offering(daemon, database, CLEAR, OTHER_CLEAR)
        best, second = evolved(database)
        offering(daemon, database, "mov.i #0, 1")
    newcomer, *earlier = shown(app)["sent"]
    assert earlier[0]["family"] == earlier[1]["family"] != newcomer["family"]
    assert {row.name for row in evolved(database)} == {best.name, newcomer["name"]}
    assert newcomer["score"] < second.score
    assert not problems(database)


def test_no_near_copy_is_sent_of_a_warrior_outside_the_panel_even_after_it_has_left(
    database, app, start, offering, monkeypatch
):
    monkeypatch.setattr(panel, "PANEL_SIZE", 0)
    make_hill(database, size=10)
    fill(database, [loser(1), loser(2), f";name Broom\n;password sesame\n{CLEAR}"], publish=True)
    [broom] = [row.warrior_id for row in table(database) if row.name == "Broom"]
    with start() as daemon:
        offering(daemon, database, RETUNED_CLEAR)
        assert f"near copy of warrior {broom}" in shown(app)["note"]
        daemon._client.submit("test", loser(3), replaces=[broom], password="sesame")
        work_off(database)
        assert broom not in [row.warrior_id for row in table(database)]
    with start() as daemon:
        offering(daemon, database, RETUNED_CLEAR, OTHER_CLEAR)
        assert [each.genome for each in daemon.campaigns["test"].ledger.attempts] == [
            Genome.of(mars.assemble(OTHER_CLEAR, NANO))
        ]


def test_a_warrior_that_is_published_during_the_trial_holds_its_near_copy_back(
    database, app, start, offering, monkeypatch
):
    make_hill(database, size=10)
    fill(database, [loser(1), loser(2)], publish=True)
    waiting, collect = [CLEAR], sending._collect

    def publish_and_collect(attempt, report):
        fill(database, [waiting.pop()] if waiting else [], publish=True)
        collect(attempt, report)

    monkeypatch.setattr(sending, "_collect", publish_and_collect)
    with start() as daemon:
        offering(daemon, database, RETUNED_CLEAR)
    [sent] = shown(app)["sent"]
    assert (sent["outcome"], evolved(database)) == ("held back", [])
    assert sent["score"] and "near copy" in sent["note"]


def test_a_starter_is_nobodys_warrior(database, start, offering):
    make_hill(database, size=10)
    fill(database, [loser(1), CLEAR], origin=Origin.STARTER)
    with start() as daemon:
        offering(daemon, database, RETUNED_CLEAR)
    assert len(evolved(database)) == 1


def test_the_same_breeding_uses_the_same_patience_on_one_core_and_on_two(database, start):
    make_hill(database, size=10)
    fill(database, [bomber(number) for number in range(4)], publish=True)
    with start() as daemon:
        daemon.take_turn()
        campaign = daemon.campaigns["test"]
        state, spent = campaign.prepare(campaign.hill).state, []
        for cores in (1, 2):
            campaign.ledger.unprovoked_seconds = 0
            campaign.breed(Run(deepcopy(state), cores), 0, lambda: False)
            spent.append(campaign.ledger.unprovoked_seconds)
    assert spent[0] == spent[1] > 0


def test_a_released_daemon_learns_the_family_of_what_it_sent(database, app, start, tmp_path):
    shutil.copytree(Path(__file__).parents[2] / "released/evolver/daemon", tmp_path, dirs_exist_ok=True)
    make_hill(database, size=10)
    fill(database, [loser(number) for number in range(4)], publish=True)
    with start() as daemon:
        play(daemon, database)
        campaign = daemon.campaigns["test"]
    first = campaign.ledger.attempts[0]
    assert [shown(app)["sent"][-1]["family"]] == families_of([first.genome], NANO)
    assert (first.name, campaign.trouble) == ("Bred test 09875e", None)


class Aquarium:
    key, rules = "test", NANO

    def __init__(self):
        self.slices, self.steered = 0, []

    def advance(self, seconds):
        self.slices += 1

    def steer(self, levels):
        self.steered.append(levels)

    def view(self):
        return {"slices": self.slices}

    def champions(self):
        return [(Genome.of(mars.assemble(bomber(1), NANO)), [])]

    def save(self):
        pass


def test_controls_reach_the_world_once_and_its_champions_reach_the_hill(database, app, start, tmp_path):
    make_hill(database, size=10)
    fill(database, [loser(number) for number in range(4)], publish=True)
    world = Aquarium()
    with start(host=WorldHost("test", world, tmp_path)) as daemon:
        daemon.heartbeat()
        with database.write() as session:
            evolver_store.pause(session, True)
            evolver_store.set_levels(session, {"food": 0.25}, utc_now(), agreed=True)
        daemon.heartbeat()
        slices = world.slices
        play(daemon, database)
    with start(host=WorldHost("test", world, tmp_path)) as daemon:
        assert (
            world.slices == slices == app.test_client().get("/api/evolver/world").json["world"]["slices"] > 0
        )
        daemon.heartbeat()
    assert world.steered == [{"food": 0.25}]
    [row] = evolved(database)
    assert "by the test world" in app.test_client().get(f"/api/warriors/{row.warrior_id}/source").text
