import pytest

import mars
from evolver.daemon.ledger import ABANDONED_SECONDS, KEPT_ATTEMPTS, Attempt, Ledger, Store
from evolver.daemon.panel import most_similar, sparring_partners
from evolver.daemon.screening import LONGEST_PAUSE_SECONDS, Candidate, is_time_to_try, screen
from evolver.daemon.standings import Resident, Standings, Terms
from evolver.genome import Genome
from mars.rules import NAMED_RULES


def genome(score):
    return Genome(((0, score, 0),))


def attempt(local, real, outcome="entered", at=0, breeder="islands"):
    return Attempt(at, f"Bred {local}", breeder, genome(local), "", local, outcome, score=real)


def hill_of(*scores, own=()):
    rows = [("Rival", "person", score) for score in scores] + [
        (each.name, "evolved", each.score) for each in own
    ]
    rows.sort(key=lambda row: -row[2])
    return Standings(
        terms=Terms(rules=mars.Rules.named("nano")),
        is_paused=False,
        takes_evolved=True,
        max_per_submitter=None,
        evolved_places=2,
        number=1,
        standings=[
            Resident(warrior_id=index, name=name, origin=origin, is_open=True, score=score)
            for index, (name, origin, score) in enumerate(rows)
        ],
    )


def expected(local, hill, *attempts, breeder="islands", now=0):
    def score(genomes):
        return [each.code[0][1] for each in genomes]

    chosen = screen(
        [Candidate(genome(local), breeder, [])], hill, Ledger(attempts=list(attempts)), score, now
    )
    return chosen and chosen[1]


def test_a_real_result_corrects_what_the_panel_promises():
    hill, overrated = hill_of(150, 120), attempt(200, 100, "held back")
    assert expected(230, hill, overrated) is None
    assert expected(250, hill, overrated) == 125
    assert expected(230, hill, overrated, now=LONGEST_PAUSE_SECONDS + 1) == 115


def test_a_marginal_gain_over_its_own_resident_is_not_sent():
    weak, strong = attempt(130, 130), attempt(140, 140)
    hill = hill_of(150, 100, own=[weak, strong])
    assert [expected(local, hill, weak, strong) for local in (140, 141, 142)] == [None, None, 142]
    assert [expected(local, hill, weak, strong, breeder="world") for local in (131, 132)] == [None, 132]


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
