"""Store the words by which search finds each warrior. Start at index_words()."""

from datetime import datetime

from sqlalchemy import bindparam, delete, exists, insert, select, text, update
from sqlalchemy.orm import Session

from hill.koth.admin import ERASED
from hill.koth.hills import EXISTS, lock_hill
from hill.rules.states import State
from hill.rules.words import folded, words_of
from hill.storage.database import Database
from hill.storage.models import Hill, SearchWord, Warrior

WARRIORS_PER_WRITE, WORDS_PER_WRITE = 200, 3000  # a write of some milliseconds
SHORTEST_START = 2
IN_STRATEGY, STARTS_AUTHOR, STARTS_NAME, IN_AUTHOR, IN_NAME = range(5)

IS_DUE = text("NOT is_searchable")  # as its index spells it
HILLS_WITH_WORK = select(Hill.id).where(EXISTS, exists().where(Warrior.hill_id == Hill.id, IS_DUE))
MARK_AS_DONE = update(Warrior).where(Warrior.id == bindparam("warrior")).values(is_searchable=True)


def index_words(database: Database, _now: datetime) -> int:
    """Index some new or changed warriors of each hill, newest first."""
    with database.read() as session:
        hill_ids = session.scalars(HILLS_WITH_WORK).all()
    count = 0
    for hill_id in hill_ids:
        with database.write(redoable=True) as session:
            lock_hill(session, hill_id)  # as erasing does
            count += _index_some(session, hill_id)
    return count


def weighted_words(name: str, author: str, strategy: str) -> dict[str, int]:
    """Each word that finds a warrior, with its weight. The start of a word finds a name or an author too."""
    names, authors = words_of(name), words_of(author)
    lightest_first = (
        (words_of(strategy), IN_STRATEGY),
        (_starts(authors), STARTS_AUTHOR),
        (_starts(names), STARTS_NAME),
        (authors, IN_AUTHOR),
        (names, IN_NAME),
    )
    return {word: weight for words, weight in lightest_first for word in words}


def _starts(words: list[str]) -> list[str]:
    return [word[:length] for word in words for length in range(SHORTEST_START, len(word))]


def _index_some(session: Session, hill_id: int) -> int:
    texts = select(Warrior.id, Warrior.state, Warrior.name, Warrior.author, Warrior.strategy)
    due = texts.where(Warrior.hill_id == hill_id, IS_DUE).order_by(Warrior.id.desc())
    done, words = [], []
    for warrior_id, state, name, author, strategy in session.execute(due.limit(WARRIORS_PER_WRITE)).all():
        done.append({"warrior": warrior_id, "author_key": folded(author)})
        if state is not State.TRIAL and name != ERASED:
            for word, weight in weighted_words(name, author, strategy).items():
                words.append({"warrior_id": warrior_id, "word": word, "weight": weight})
        if len(words) > WORDS_PER_WRITE:
            break
    connection = session.connection()
    if done:
        ids = [each["warrior"] for each in done]
        connection.execute(delete(SearchWord).where(SearchWord.warrior_id.in_(ids)))
        connection.execute(MARK_AS_DONE, done)
    if words:
        connection.execute(insert(SearchWord), words)
    return len(done)
