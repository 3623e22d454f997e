import random
from contextlib import suppress
from datetime import timedelta

import pytest
from sqlalchemy import delete, func, select, update

from hill.accounts.ownership import Identity
from hill.errors import HillError, NotFoundError
from hill.koth.kill import kill_warrior
from hill.koth.retention import delete_unused_evolved, prune
from hill.reports.challenges import recent_challenges
from hill.reports.history import rank_history
from hill.rules.states import State
from hill.storage.models import Account, Base, Challenge, Hill, Match, Origin, Snapshot, Status, Warrior
from hill.storage.models.base import utc_now
from tests.support.hills import (
    at,
    bomber,
    fill,
    imp,
    loser,
    make_hill,
    problems,
    report,
    send,
    table,
    work_off,
)
from worker.loop import Worker
from worker.settling import settle_complete_jobs
from worker.wiring import CHORES

EVOLVED = {"origin": Origin.EVOLVED, "identity": Identity(account_id=1)}


@pytest.fixture(autouse=True)
def evolvers_account(database):
    with database.write() as session:
        session.add(Account(name="evolver", folded_name="evolver", password_hash="", login_id=""))


def let_days_pass(database, days):
    """Moves the past back, and then does the chores."""
    with database.write() as session:
        for model, times in ((Challenge, ("submitted_at", "finished_at")), (Warrior, ("left_at",))):
            for row in session.scalars(select(model)):
                for name in filter(row.__getattribute__, times):
                    setattr(row, name, getattr(row, name) - timedelta(days=days))
    for chore in CHORES:
        chore(database, utc_now())


def row_counts(database):
    with database.read() as session:
        return {
            name: session.scalar(select(func.count()).select_from(each))
            for name, each in Base.metadata.tables.items()
        }


def churn(database, numbers, resident=None):
    """Each evolved warrior takes the place of the one before. Returns the last."""
    for number in numbers:
        replaces = [resident.warrior.id] if resident else []
        (resident,) = fill(database, [imp(number % 80)], replaces=replaces, **EVOLVED)
    return resident


@pytest.mark.both_databases
def test_row_counts_level_off_under_an_evolver_that_runs_for_a_year(database):
    make_hill(database, size=5, rounds=4)
    people = fill(database, map(loser, range(4)))
    resident, counts = None, []
    for month in range(12):
        resident = churn(database, range(3 * month, 3 * month + 3), resident)
        fill(database, [loser(10 + month)], **EVOLVED)
        let_days_pass(database, 30)
        counts.append(row_counts(database))
    assert counts[0] == counts[-1] and counts[-1]["warrior"] == 5
    assert table(database)[0].name == "Imp 35"
    assert [len(report(database, each.challenge).opponents) for each in people] == [0, 1, 2, 3]
    assert not problems(database)


@pytest.mark.both_databases
@pytest.mark.parametrize("terms", [{"self_fights": True}, {"retire_age": 4}, {"melee": True, "size": 5}])
def test_what_people_did_reads_the_same_afterwards(database, terms):
    rng = random.Random(str(terms))
    make_hill(database, details={"takes_evolved": True}, **{"size": 10, "rounds": 6} | terms)
    people, evolved, steps = fill(database, map(bomber, range(100, 105))), [], []
    for number in range(40):
        with suppress(HillError):
            match rng.choices(["person", "kill", "evolve", "replace"], [2, 1, 6, 14])[0]:
                case "person":
                    people.append(send(database, rng.choice([bomber, loser])(number)))
                case "kill":
                    victim = rng.choice(people)
                    steps.append(kill_warrior(database, Identity(password=victim.secret), victim.warrior.id))
                case "replace" if evolved:
                    living = {row.warrior_id for row in table(database)}
                    own = [each for each in evolved if each.warrior.id in living] or [None]
                    evolved.append(churn(database, [number], rng.choice(own)))
                case _:
                    evolved.append(send(database, bomber(number), **EVOLVED))
        work_off(database)
    steps += [each.challenge for each in people]

    def history():
        reports = [report(database, step) for step in steps]
        tables = [
            table(database, after=each.number - back)
            for each in reports
            for back in (0, 1)
            if each.entered or not back
        ]
        with database.read() as session:
            lives = [rank_history(session, session.get(Warrior, each.warrior.id)) for each in people]
            assert recent_challenges(session, session.scalar(select(Hill)), limit=100)
        return reports, tables, [(life[:1], life[-1:]) for life in lives], table(database)

    before, counts = history(), row_counts(database)
    for _ in range(2):
        delete_unused_evolved(database, utc_now() + timedelta(days=8))
        prune(database, utc_now() + timedelta(days=8))
    assert row_counts(database)["snapshot"] < counts["snapshot"]
    assert history() == before
    assert not problems(database)
    assert all(
        report(database, each.challenge).status is Status.DONE for each in fill(database, [bomber(99)])
    )
    assert not problems(database)


@pytest.mark.both_databases
def test_recent_standings_stay_and_forgotten_ones_say_so(database):
    make_hill(database, size=5)
    fill(database, map(loser, range(4)))
    churn(database, range(3))
    let_days_pass(database, 6)
    assert table(database, after=5)[0].name == "Imp 0"
    let_days_pass(database, 2)
    with pytest.raises(NotFoundError, match="no longer kept"):
        table(database, after=5)


@pytest.mark.parametrize(
    "damage", [delete(Snapshot).where(Snapshot.serial == 4), update(Match).values(wins=0, ties=142, losses=0)]
)
def test_verify_still_notices_damage_around_a_gap(database, damage):
    make_hill(database, size=5)
    fill(database, map(loser, range(4)))
    last = churn(database, range(3))
    let_days_pass(database, 8)
    with database.write() as session:
        session.execute(damage.where(Match.first_id == last.warrior.id) if damage.is_update else damage)
    assert problems(database)


def test_a_challenge_that_waited_out_a_long_stop_keeps_its_opponents(database):
    make_hill(database, size=1)
    fill(database, [imp()])
    ahead = send(database, loser(), **EVOLVED)
    waiting = send(database, bomber(1), identity=at("elsewhere"))
    Worker(database).fight_next()
    settle_complete_jobs(database)
    with database.read() as session:
        assert session.get(Warrior, ahead.warrior.id).state is State.TURNED_AWAY
    let_days_pass(database, 8)
    work_off(database)
    assert report(database, waiting.challenge).status is Status.DONE
