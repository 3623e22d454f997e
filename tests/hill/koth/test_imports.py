import random

import pytest
from sqlalchemy import delete, func, select, update

from hill.koth.admin import change_terms, remove_warrior
from hill.koth.hills import find_hill
from hill.reports.challenges import recent_challenges
from hill.storage.models import Arrival, Match, Warrior
from tests.support.hills import (
    bomber,
    challenge,
    fill,
    imp,
    loser,
    make_hill,
    names,
    problems,
    report,
    send,
    table,
    work_off,
)
from tests.support.imports import arrive, close, command, folder_of
from worker.loop import Worker

pytestmark = pytest.mark.usefixtures("history_replays")


def imported(database, sources, key="test"):
    arrivals = [arrive(database, each, key) for each in sources]
    step = close(database, key)
    work_off(database)
    return step, arrivals


def rows(database, key="test"):
    return [(row.name, row.score, row.age) for row in table(database, key)]


@pytest.mark.both_databases
def test_an_import_is_one_step_and_one_round_robin_in_which_nobody_ages(database):
    hill = make_hill(database)
    fill(database, map(bomber, range(3)))
    ages = {row.name: row.age for row in table(database)}
    _, arrivals = imported(database, map(bomber, range(3, 8)))
    assert {row.name: row.age for row in table(database)} == {f"Bomber {n}": 1 for n in range(3, 8)} | ages
    with database.read() as session:
        assert session.scalar(select(func.count(Match.id))) == 8 * 7 // 2
        assert session.scalar(select(func.sum(Warrior.reign))) == 3
        history = recent_challenges(session, find_hill(session, hill.key), 10)
    assert [(each.kind, each.imported) for each in history] == [("import", 5), *[("challenge", 0)] * 3]
    assert all(len(report(database, each).opponents) == 7 for each in arrivals)
    make_hill(database, "in-turn")
    fill(database, map(bomber, range(8)), "in-turn")
    assert [row[:2] for row in rows(database)] == [row[:2] for row in rows(database, "in-turn")]


def test_neither_the_order_nor_the_names_of_files_matter(database, tmp_path):
    sources, tables = [*map(imp, range(4)), *map(bomber, range(4)), *map(loser, range(3))], []
    for key in "ab":
        random.Random(key).shuffle(sources)
        make_hill(database, key, size=9)
        assert (
            command(database, "hill", "import", key, folder_of(tmp_path / key, sources), "--yes").exit_code
            == 0
        )
        tables.append(rows(database, key))
    assert tables[0] == tables[1] and len(tables[0]) == 9


@pytest.mark.parametrize("count", [1, 2, 3, 8])
@pytest.mark.both_databases
def test_a_melee_hill_takes_an_import_of_any_size(database, count):
    make_hill(database, size=3, rounds=500, melee=True)  # in a few, a bomber too may score nothing
    fill(database, [loser()])
    step, arrivals = imported(database, map(bomber, range(count)))
    assert [row.age for row in table(database)] == [1] * min(count + 1, 3)
    assert ("Loser 0" in names(database)) == (count < 3)
    assert set(names(database)) <= {each.name for each in report(database, step).melee.entrants}
    assert sum(report(database, each).entered for each in arrivals) == min(count, 3)


@pytest.mark.parametrize("seed", range(8))
def test_challenges_and_removals_during_an_import_leave_a_history_that_replays(database, seed):
    rng, worker = random.Random(seed), Worker(database)
    kind = [{}, {"self_fights": True}, {"rounds": 5, "retire_age": 4}, {"rounds": 5, "melee": True}][seed % 4]
    make_hill(database, size=4, fair_share=False, **kind)
    for number in range(30):
        action = rng.choice(["arrive", "arrive", "close", "send", "remove"])
        if action == "arrive":
            arrive(database, bomber(number), age=rng.randrange(1, 4))
        elif action == "send":
            send(database, bomber(number), publish=True)
        elif action == "close":
            close(database)
        else:
            with database.write() as session:
                living = select(Warrior.id).where(Warrior.state.in_(["WAITING", "RESIDENT"]))
                for victim in session.scalars(living.order_by(Warrior.id)).all()[-1:]:
                    remove_warrior(session, victim, True)
        for _ in range(rng.randrange(3)):
            worker.fight_next()
    close(database)
    work_off(database)
    with database.read() as session:
        assert not session.scalar(select(func.count()).where(Warrior.state == "WAITING"))
    assert table(database)


def test_an_unfinished_import_delays_no_challenge_and_the_next_command_finishes_it(database, tmp_path):
    make_hill(database)
    arrive(database, bomber(1))
    assert challenge(database, bomber(2)).entered
    assert command(database, "hill", "import", "test", folder_of(tmp_path / "w", [bomber(1)])).exit_code == 0
    assert sorted(names(database)) == ["Bomber 1", "Bomber 2"]


def test_new_rules_carry_an_unfinished_import_over(database):
    hill = make_hill(database)
    arrive(database, bomber(1), author="Zoë")
    close(database)
    with database.write() as session:
        change_terms(session, hill.id, hill.terms.changed(rounds=5), True)
    work_off(database)
    assert [(row.name, row.author) for row in table(database)] == [("Bomber 1", "Zoë")]


@pytest.mark.parametrize(
    "damage",
    [
        update(Arrival).values(age=7),
        delete(Match).where(Match.id == 2),
        update(Match).values(wins=0, ties=142, losses=0),
    ],
)
def test_verify_notices_a_damaged_import(database, damage):
    make_hill(database)
    imported(database, map(bomber, range(4)))
    with database.write() as session:
        session.execute(damage)
    assert problems(database)
    assert command(database, "hill", "delete", "test", "--yes").exit_code == 0
