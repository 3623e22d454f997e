import pytest
from sqlalchemy import event

from hill.accounts.accounts import register
from hill.accounts.ownership import Identity, find_warrior
from hill.errors import NotFoundError
from hill.koth.hills import find_hill
from hill.reports.challenges import find_challenge, recent_challenges, report_of
from hill.reports.history import hall_of_fame, profile_of, rank_history, warriors_of
from hill.reports.matches import results_against, score_matrix
from hill.reports.standings import standings_of
from tests.support.hills import bomber, challenge, fill, imp, loser, make_hill, table

pytestmark = pytest.mark.both_databases


def test_the_standings_after_any_past_challenge_are_kept(database):
    make_hill(database, size=3)
    seen = [[]]
    for source in (loser(1), bomber(1), imp(), loser(2), bomber(2), bomber(3)):
        challenge(database, source)
        seen.append(table(database))
    assert [table(database, after=number) for number in range(7)] == seen
    with pytest.raises(NotFoundError):
        table(database, after=7)


def test_a_warriors_career(database):
    make_hill(database, size=2, fair_share=False)
    account = register(database, "Tester", "long enough", "here")
    source = loser(1, ";strategy Gives up", ";url javascript:alert(1)")
    (first,) = fill(database, [source], identity=Identity(account.id))
    fill(database, [loser(2), bomber(1), bomber(2)])
    with database.read() as session:
        hill, warrior = find_hill(session, "test"), find_warrior(session, first.warrior.id)
        profile = profile_of(session, warrior)
        assert (profile.state, profile.age, profile.reign, profile.rank) == ("pushed off", 3, 2, None)
        assert (profile.strategy, profile.url, profile.published_source) == ("Gives up", None, None)
        assert [(point.number, point.rank) for point in rank_history(session, warrior)] == [
            (1, 1),
            (2, 1),
            (3, 2),
        ]
        assert hall_of_fame(session, hill, "age", 1)[0].name == "Loser 1"
        assert [each.name for each in warriors_of(session, account.id, 10)] == ["Loser 1"]
        assert [each.number for each in recent_challenges(session, hill, 2, before=4)] == [3, 2]


def test_the_matrix_and_a_warriors_results_average_to_its_score(database):
    make_hill(database, size=4)
    fill(database, map(bomber, range(7)))
    rows = table(database)
    ids = [row.warrior_id for row in rows]
    with database.read() as session:
        hill = find_hill(session, "test")
        for row, cells in zip(rows, score_matrix(session, hill.terms, ids, ids), strict=True):
            results = results_against(session, hill, row.warrior_id, ids)
            assert [(each.match_id, each.score) for each in results] == [cell for cell in cells if cell]
            assert sum(each.score for each in results) / 3 == pytest.approx(row.score)


def test_no_view_needs_more_queries_on_a_larger_hill(database):
    def queries(key, size):
        make_hill(database, key, size=None, rounds=2)
        first, *_, last = fill(database, map(bomber, range(size)), key)
        statements = []
        with database.read() as session:
            event.listen(session.connection(), "before_cursor_execute", lambda *call: statements.append(call))
            hill, warrior = find_hill(session, key), find_warrior(session, first.warrior.id)
            ids = [row.warrior_id for row in standings_of(session, hill).standings]
            score_matrix(session, hill.terms, ids, ids)
            results_against(session, hill, warrior.id, ids)
            profile_of(session, warrior)
            rank_history(session, warrior)
            hall_of_fame(session, hill, "reign", 50)
            recent_challenges(session, hill, 50)
            report_of(session, find_challenge(session, last.challenge.public_id))
        return len(statements)

    assert queries("small", 3) == queries("large", 20) > 0
