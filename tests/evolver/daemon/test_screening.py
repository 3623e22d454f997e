from random import Random

import pytest

import mars
from evolver.daemon.ledger import ABANDONED_SECONDS, KEPT_ATTEMPTS, Attempt, Kin, Ledger, Store
from evolver.daemon.panel import most_similar, sparring_partners
from evolver.daemon.places import place_for
from evolver.daemon.screening import LONGEST_PAUSE_SECONDS, Candidate, is_time_to_try, worth_a_trial
from evolver.daemon.standings import Resident, Standings, Terms
from evolver.genome import Genome
from mars.rules import NAMED_RULES


def genome(score):
    return Genome(((0, score, 0),))


def attempt(local, real, outcome="entered", at=0, breeder="islands", family="clear"):
    return Attempt(at, f"Bred {local}", breeder, genome(local), "", local, outcome, score=real, family=family)


def hill_of(*scores, own=(), places=2, size=None):
    rows = [("Rival", "person", score) for score in scores] + [
        (each.name, "evolved", each.score) for each in own
    ]
    rows.sort(key=lambda row: -row[2])
    return Standings(
        terms=Terms(rules=mars.Rules.named("tiny"), size=size),
        is_paused=False,
        takes_evolved=True,
        max_per_submitter=None,
        evolved_places=places,
        number=1,
        standings=[
            Resident(warrior_id=index, name=name, origin=origin, is_open=True, score=score)
            for index, (name, origin, score) in enumerate(rows)
        ],
    )


def offered(candidates, hill, *attempts, now=0):
    ledger = Ledger(attempts=list(attempts))
    return list(worth_a_trial(candidates, hill, ledger, lambda each: each.code[0][1], now))


def expected(local, hill, *attempts, breeder="islands", family="clear", now=0):
    chosen = offered([Candidate(genome(local), breeder, family, [])], hill, *attempts, now=now)
    return chosen[0][1] if chosen else None


def replaced(family, hill, *attempts, code=None):
    place = place_for(code or genome(1), Kin("islands", family), hill, Ledger(attempts=list(attempts)))
    return [hill.standings[index].name for index in place.replaces]


def test_a_real_result_corrects_what_the_panel_promises():
    hill, overrated = hill_of(150, 120), attempt(200, 100, "held back")
    assert expected(230, hill, overrated) is None
    assert expected(250, hill, overrated) == 125
    assert expected(230, hill, overrated, now=LONGEST_PAUSE_SECONDS + 1) == 115
    assert expected(190, hill, overrated, family="imp", now=LONGEST_PAUSE_SECONDS + 1) is None


def test_a_marginal_gain_over_its_own_resident_is_not_sent():
    weak, strong = attempt(130, 130), attempt(140, 140)
    hill = hill_of(150, 100, own=[weak, strong])
    assert [expected(local, hill, weak, strong) for local in (140, 141, 142)] == [None, None, 142]
    assert replaced("clear", hill, weak, strong) == [weak.name]


def test_a_new_family_takes_a_second_place_from_another_without_beating_it():
    own = attempt(140, 140), attempt(135, 135), attempt(110, 110, family="paper")
    hill = hill_of(150, 100, own=own, places=3)
    assert [expected(local, hill, *own, family="imp") for local in (99, 101)] == [None, 101]
    assert replaced("imp", hill, *own) == ["Bred 135"]


def test_where_each_family_has_one_place_a_new_one_must_clearly_beat_the_weakest():
    own = attempt(140, 140), attempt(110, 110, family="paper")
    hill = hill_of(150, 100, own=own)
    assert [expected(local, hill, *own, family="imp") for local in (111, 112)] == [None, 112]
    assert replaced("clear", hill, *own) == ["Bred 140"]  # and not the paper, which the hill would drop


def test_a_free_place_goes_to_a_new_family_before_a_second_of_the_best():
    resident = attempt(140, 140)
    candidates = [
        Candidate(genome(local), "islands", family, [])
        for local, family in ((160, "clear"), (110, "imp"), (120, "paper"), (90, "stone"))
    ]
    chosen = offered(candidates, hill_of(150, 100, own=[resident]), resident)
    assert [candidate.family for candidate, _ in chosen] == ["paper", "imp", "clear"]


def test_a_near_copy_of_its_own_resident_replaces_it_and_leaves_the_free_place():
    resident = attempt(140, 140)
    hill = hill_of(150, 100, own=[resident])
    assert replaced("clear", hill, resident, code=resident.genome) == [resident.name]
    assert replaced("clear", hill, resident) == []


def test_a_near_copy_gets_no_place_of_its_own_by_being_of_another_family():
    resident = attempt(140, 140)
    hill = hill_of(150, 100, own=[resident])
    padded = Genome(resident.genome.code + Genome.of(mars.assemble("nop 0", hill.terms.rules)).code)
    assert replaced("imp", hill, resident, code=padded) == [resident.name]
    assert offered([Candidate(padded, "islands", "imp", [])], hill, resident) == []


def test_two_families_do_not_push_each_other_off_for_a_small_gain():
    last = attempt(90, 90)
    full, roomy = (hill_of(150, 100, own=[last], size=size) for size in (3, 4))
    assert [expected(local, full, last, family="imp") for local in (91, 92)] == [None, 92]
    assert [expected(local, roomy, last, family="imp") for local in (92, 101)] == [None, 101]


@pytest.mark.parametrize("seed", range(5))
def test_under_the_hills_own_rule_the_fifth_ends_up_varied_and_then_stays_as_it_is(seed):
    rng, ledger, own = Random(seed), Ledger(), []
    best = {"clear": 130}
    for step in range(60):
        if step < 12:  # one family leads by far, and the others come late
            best["clear"] += rng.randint(1, 4)
        elif step < 30:
            family = rng.choice(["imp", "paper", "stone"])
            best[family] = best.get(family, 101 + 7 * len(best)) + (step % 3 == 0)
        hill = hill_of(200, 100, own=own, places=4)
        candidates = [Candidate(genome(score), "islands", name, []) for name, score in best.items()]
        for candidate, score in offered(candidates, hill, *ledger.attempts)[:1]:
            assert step < 35
            place = place_for(candidate.genome, candidate.kin, hill, ledger)
            gone = {hill.standings[index].name for index in place.replaces}
            ledger.attempts.append(attempt(int(score), score, family=candidate.family))
            staying = [each for each in (*own, ledger.attempts[-1]) if each.name not in gone]
            own = sorted(staying, key=lambda each: -each.score)[:4]
    assert sorted(each.family for each in own) == ["clear", "imp", "paper", "stone"]


def test_a_worlds_champion_may_take_a_free_place_below_the_evolvers_own():
    resident = attempt(140, 140)
    hill = hill_of(150, 100, own=[resident])
    assert [expected(local, hill, resident, breeder="world") for local in (99, 110)] == [None, 110]
    hill.max_per_submitter = 1
    assert [expected(local, hill, resident, breeder="world") for local in (110, 142)] == [None, 142]


@pytest.mark.parametrize(("misses", "pause"), [(0, 300), (1, 600), (3, 2400), (25, LONGEST_PAUSE_SECONDS)])
def test_each_miss_doubles_the_pause(misses, pause):
    ledger = Ledger(attempts=[attempt(1, 1), *[attempt(2, 1, "held back")] * misses])
    assert (is_time_to_try(ledger, pause - 1), is_time_to_try(ledger, pause)) == (False, True)


def test_a_private_warrior_is_stood_in_for_by_the_one_that_played_most_like_it():
    trials = [{1: 50, 2: 200, 9: 190}, {1: 210, 2: 90, 9: 110}]
    assert (most_similar(9, [1, 2], trials), most_similar(9, [1, 2], trials[:1])) == (2, None)


@pytest.mark.parametrize("name", NAMED_RULES)
def test_all_rules_have_sparring_partners(name):
    assert len(sparring_partners(mars.Rules.named(name))) >= 2


def test_the_ledger_is_bounded_but_keeps_residents():
    ledger = Ledger(attempts=[attempt(number, 100) for number in range(100)])
    ledger.drop_old_attempts(hill_of(own=ledger.attempts[:1]))
    assert (len(ledger.attempts), ledger.attempts[0].name) == (KEPT_ATTEMPTS + 1, "Bred 0")


def test_the_store_keeps_its_password_survives_a_broken_file_and_forgets_old_hills(tmp_path):
    store, ledger = Store(tmp_path), Ledger(attempts=[attempt(1, 2)])
    for key in ("../kept", "gone", "broken"):
        store.save_ledger(key, ledger)
    (tmp_path / "hills/ledger-broken.json").write_text("{")
    store.delete_abandoned(["../kept", "broken"], tmp_path.stat().st_mtime + ABANDONED_SECONDS + 60)
    again = Store(tmp_path)
    assert again.password == store.password
    assert [again.load(key)[0] for key in ("../kept", "gone", "broken")] == [ledger, Ledger(), Ledger()]
    assert (tmp_path / "hills/ledger-broken.unread").read_text() == "{"
