from tests.support.hills import bomber, challenge, fill, loser, make_hill, names


def test_a_trial_says_who_would_leave_and_nobody_does(database):
    make_hill(database, size=2)
    fill(database, [bomber(1), loser()])
    trial = challenge(database, bomber(2), trial=True)
    assert [(each.name, each.reason) for each in trial.departures] == [("Loser 0", "pushed off")]
    assert names(database) == ["Bomber 1", "Loser 0"]
