import random
import subprocess
import sys
from contextlib import suppress
from datetime import timedelta

import pytest
from sqlalchemy import func, select

from hill.accounts.ownership import Identity
from hill.errors import ConflictError, ForbiddenError, TwinError
from hill.koth import judge
from hill.koth.admin import change_details, change_terms
from hill.koth.kill import kill_warrior
from hill.koth.retention import prune
from hill.rules.code import fighters
from hill.rules.states import State
from hill.rules.terms import Terms
from hill.storage.models import Match, Origin, Warrior
from hill.storage.models.base import utc_now
from hill.storage.programs import load_programs
from tests.support.hills import (
    bomber,
    challenge,
    fill,
    imp,
    loser,
    make_hill,
    names,
    redcode,
    report,
    send,
    table,
    work_off,
)

pytestmark = [pytest.mark.both_databases, pytest.mark.usefixtures("history_replays")]


def count(database, model):
    with database.read() as session:
        return session.scalar(select(func.count()).select_from(model))


def ages(database):
    return {row.name: row.age for row in table(database)}


def test_a_challenger_plays_only_its_own_pairings_and_pushes_off_the_last(database):
    make_hill(database, size=3)
    fill(database, [bomber(1), loser(), bomber(2)])
    result = challenge(database, bomber(3))
    assert count(database, Match) == 6
    assert [(each.name, each.reason) for each in result.departures] == [("Loser 0", State.PUSHED_OFF)]
    assert result.score == pytest.approx(sum(each.score for each in result.opponents) / 3)
    assert ages(database) == {"Bomber 1": 4, "Bomber 2": 2, "Bomber 3": 1}


def test_a_failed_challenger_and_a_trial_change_nothing(database):
    make_hill(database, size=2)
    fill(database, [imp(1), imp(2)])
    before = table(database)
    failed, trial = challenge(database, loser()), challenge(database, imp(1), trial=True)
    assert (failed.entered, failed.rank) == (False, 3)
    assert (trial.number, len(trial.opponents)) == (None, 2)
    assert table(database) == before


def test_a_trial_predicts_the_challenge(database):
    make_hill(database, size=4)
    fill(database, map(bomber, range(4)), publish=True)
    trial, real = challenge(database, bomber(9), trial=True), challenge(database, bomber(9))
    assert (trial.rank, trial.score, trial.entered) == (real.rank, real.score, real.entered)


def test_a_hill_refuses_a_twin(database):
    make_hill(database)
    twins = [redcode("One", "jmp 0"), redcode("Two", "here JMP.B here, 80 ; the same")]
    with pytest.raises(TwinError, match="One"):
        fill(database, twins)


@pytest.mark.parametrize("terms", [{"rounds": 30}, {}, {"rounds": 30, "melee": True, "size": 3}])
def test_the_options_shown_reproduce_a_match(database, tmp_path, terms):
    make_hill(database, **terms)
    receipts = fill(database, map(bomber, range(3)))
    for number, receipt in enumerate(receipts):
        (tmp_path / str(receipt.warrior.id)).write_text(bomber(number))
    match = report(database, receipts[-1].challenge).opponents[0]
    command = [sys.executable, "-c", "from mars.cli import main; main()", "-b", *match.pmars_options.split()]
    output = subprocess.check_output(
        [*command, *(tmp_path / str(each) for each in match.entrants)], text=True
    )
    assert (
        f"Bomber 2 by Test scores {round(match.score * (match.wins + match.ties + match.losses) / 100)}\n"
        in output
    )


def test_placements_differ_from_one_submission_to_the_next(database):
    make_hill(database, rounds=5)
    fill(database, [bomber(1)])
    first, second = (challenge(database, bomber(2), trial=True).opponents[0] for _ in range(2))
    assert first.pmars_options != second.pmars_options


def test_equal_pins_share_pspace_only_in_a_self_fight(database):
    make_hill(database, rounds=1, self_fights=True)
    # The looker dies if it finds the marker's mark.
    marker = "pin 7\nstp.ab #1, #1\njmp 0"
    looker = "pin 7\nnop 0\nldp.ab #1, 1\njmz.b 0, #0"
    challenge(database, redcode("Marker", marker))
    rival, _ = challenge(database, redcode("Looker", looker)).opponents
    assert "Remove the PINs" in rival.note
    assert rival.ties == 1
    with database.read() as session:
        (program,) = load_programs(session, [rival.warrior_id]).values()
    assert [warrior.pin for warrior in fighters([program, program], is_self_fight=True)] == [7, 7]


def test_beginners_retire_of_old_age(database):
    make_hill(database, retire_age=3)
    *_, last = fill(database, map(imp, range(3)))
    assert ages(database) == {"Imp 1": 2, "Imp 2": 1}
    assert [each.reason for each in report(database, last.challenge).departures] == [State.RETIRED]
    with pytest.raises(ForbiddenError, match="evolved"):
        send(database, bomber(1), origin=Origin.EVOLVED)


def test_evolved_warriors_hold_a_fifth_and_replacing_their_weakest_ages_nobody(database):
    make_hill(database, size=5)
    fill(database, [loser(1), loser(2)], origin=Origin.STARTER)
    assert challenge(database, loser(3), origin=Origin.EVOLVED).entered
    before = ages(database)
    result = challenge(database, bomber(1), origin=Origin.EVOLVED)
    assert [(each.name, each.reason) for each in result.departures] == [("Loser 3", State.REPLACED)]
    assert ages(database) == {"Loser 1": before["Loser 1"], "Loser 2": before["Loser 2"], "Bomber 1": 1}
    assert not challenge(database, loser(4), origin=Origin.EVOLVED).entered
    assert result.warrior.is_open


def test_a_melee_is_fought_again_when_its_field_changes(database):
    make_hill(database, size=3, melee=True, rounds=40)
    owner = Identity(password="secret")
    receipts = fill(database, [bomber(1), bomber(2), loser(), bomber(3)], identity=owner)
    assert sorted(names(database)) == ["Bomber 1", "Bomber 2", "Bomber 3"]
    assert count(database, Match) == 3
    kill_warrior(database, owner, receipts[0].warrior.id)
    work_off(database)
    assert count(database, Match) == 4
    assert sum(row.wins for row in table(database)) + table(database)[0].ties == pytest.approx(100)


def test_a_cap_counts_waiting_warriors_and_allows_replacing(database):
    make_hill(database, details={"max_per_submitter": 1})
    first = send(database, bomber(1))
    with pytest.raises(ConflictError, match="each submitter"):
        send(database, bomber(2))
    send(database, bomber(3), identity=Identity(network_address="elsewhere"))
    challenge(database, bomber(2), identity=Identity(password=first.secret), replaces=[first.warrior.id])
    assert sorted(names(database)) == ["Bomber 2", "Bomber 3"]


def test_a_paused_hill_ranks_what_it_accepted_and_takes_no_more(database):
    hill = make_hill(database)
    send(database, bomber(1))
    with database.write() as session:
        change_details(session, hill.id, is_paused=True)
    with pytest.raises(ConflictError, match="paused"):
        send(database, bomber(2))
    work_off(database)
    assert names(database) == ["Bomber 1"]


def test_new_rules_give_the_standings_of_a_new_hill_and_keep_owners_and_history(database):
    hill = make_hill(database)
    first, *_ = fill(database, [bomber(1), bomber(2), redcode("Picky", "jmp 0", ";assert CORESIZE == 80")])
    old = table(database)
    send(database, bomber(3))
    with database.write() as session:
        dropped = change_terms(session, hill.id, Terms.named("tinylp"), agreed=True).dropped
    work_off(database)
    make_hill(database, "fresh", "tinylp")
    fill(database, map(bomber, (1, 2, 3)), "fresh")
    assert [each.name for each in dropped] == ["Picky"]
    assert [(row.name, row.score) for row in table(database)] == [
        (row.name, row.score) for row in table(database, "fresh")
    ]
    assert table(database, after=3) == old
    kill_warrior(database, Identity(password=first.secret), first.warrior.id)
    work_off(database)
    assert "Bomber 1" not in names(database)


def test_a_smaller_size_keeps_results_and_ages(database):
    hill = make_hill(database)
    fill(database, [bomber(1), loser(1), loser(2), bomber(2)])
    with database.write() as session:
        change_terms(session, hill.id, Terms.named("nano", size=2), agreed=True)
    work_off(database)
    assert ages(database) == {"Bomber 1": 4, "Bomber 2": 1}
    assert count(database, Match) == 6


def test_a_listener_that_fails_once_undoes_the_ranking_which_is_then_repeated(database, monkeypatch):
    heard = []

    def listen(session, challenge):
        heard.append(challenge.rank)
        assert len(heard) > 1

    monkeypatch.setattr(judge, "LISTENERS", {listen})
    make_hill(database)
    assert challenge(database, imp()).status == "running"
    assert names(database) == []
    work_off(database)
    assert (heard, ages(database)) == ([1, 1], {"Imp 0": 1})


def test_pruning_forgets_only_old_trials_and_evolved_failures(database):
    make_hill(database, size=2)
    fill(database, [bomber(1), bomber(2), loser(1)])
    fill(database, [loser(2)], origin=Origin.EVOLVED)
    fill(database, [loser(3)], trial=True)
    prune(database, utc_now())
    assert count(database, Warrior) == 5
    prune(database, utc_now() + timedelta(days=8))
    assert (count(database, Warrior), count(database, Match)) == (3, 3)


@pytest.mark.parametrize("terms", [{"retire_age": 7, "self_fights": True}, {"melee": True}, {"size": None}])
def test_any_mix_of_overlapping_events_ends_and_replays(database, terms):
    rng = random.Random(str(terms))
    hill = make_hill(database, details={"takes_evolved": True}, **{"size": 5, "rounds": 6} | terms)
    receipts = [send(database, imp())]
    for number in range(36):
        earlier = rng.choice(receipts[-6:])
        owner = Identity(password=earlier.secret)
        with suppress(ConflictError):
            match rng.choice(["send"] * 3 + ["evolve", "trial", "work", "work", "kill", "terms"]):
                case "work":
                    work_off(database)
                case "kill":
                    kill_warrior(database, owner, earlier.warrior.id)
                case "terms":
                    with database.write() as session:
                        change_terms(
                            session, hill.id, hill.terms.changed(size=rng.choice([4, 5, 6])), agreed=True
                        )
                case "trial":
                    send(database, bomber(number), trial=True)
                case event:
                    origin = Origin.EVOLVED if event == "evolve" else Origin.PERSON
                    receipts.append(send(database, bomber(number), origin=origin))
    work_off(database)
    assert {report(database, each.challenge).status for each in receipts} <= {"done", "failed"}
    assert names(database)
