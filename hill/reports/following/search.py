"""Find warriors by name, author and strategy. Start at search()."""

from sqlalchemy import ScalarSelect, func, select
from sqlalchemy.orm import Session, aliased

from hill.errors import InvalidError
from hill.reports.following.listed import IS_LISTED, Listing, listings
from hill.rules.words import words_of
from hill.storage.models import SearchWord, Warrior

MAX_QUERY_CHARACTERS, MAX_WORDS = 300, 20
COMMON = 200  # counting a word's warriors stops here


def search(session: Session, query: str, limit: int, offset: int = 0) -> list[Listing]:
    """The warriors that have every word. Names come before authors and strategies, and then newest first."""
    words = words_of(query[:MAX_QUERY_CHARACTERS])
    if len(query) > MAX_QUERY_CHARACTERS or len(words) > MAX_WORDS:
        raise InvalidError(f"A search has {MAX_WORDS} words and {MAX_QUERY_CHARACTERS} characters at most.")
    if not words:
        return []
    rarest, *others = _rarest_first(session, words)
    # As single-row subqueries, the conditions leave a database no plan but to walk the rarest word's
    # index in order, and to stop when the page is full.
    is_listed = select(Warrior.is_searchable & IS_LISTED).where(Warrior.id == SearchWord.warrior_id)
    found = (
        select(SearchWord.warrior_id)
        .where(SearchWord.word == rarest, *(_weight_of(word).is_not(None) for word in others))
        .where(is_listed.scalar_subquery())
        .order_by(SearchWord.weight.desc(), SearchWord.warrior_id.desc())
    )
    return listings(session, session.scalars(found.offset(offset).limit(limit)).all())


def _rarest_first(session: Session, words: list[str]) -> list[str]:
    if len(words) == 1:
        return words
    samples = (select(SearchWord.weight).where(SearchWord.word == word).limit(COMMON) for word in words)
    counts = (select(func.count()).select_from(each.subquery()).scalar_subquery() for each in samples)
    return [word for _, word in sorted(zip(session.execute(select(*counts)).one(), words, strict=True))]


def _weight_of(word: str) -> ScalarSelect[int]:
    other = aliased(SearchWord)
    same_warrior = other.warrior_id == SearchWord.warrior_id
    return select(other.weight).where(same_warrior, other.word == word).scalar_subquery()
