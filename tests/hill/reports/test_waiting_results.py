from sqlalchemy import update

from hill.reports.matches import results_against
from hill.rules.states import State
from hill.storage.models import Warrior
from tests.support.hills import bomber, fill, make_hill


def test_a_waiting_warrior_has_no_results_whatever_is_stored(database):
    hill = make_hill(database)
    resident, waiting = (each.warrior.id for each in fill(database, [bomber(1), bomber(2)]))
    with database.write() as session:
        assert results_against(session, hill, waiting, [resident])
        session.execute(update(Warrior).where(Warrior.id == waiting).values(state=State.WAITING))
        assert results_against(session, hill, waiting, [resident]) == []
