"""One JSON file from which anyone can fight a tournament again. Start at export() and read().

It holds load files and no sources, since comments may hold passwords and addresses.
"""

import hashlib
import json
import re
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import BaseModel, Field, ValidationError

import mars
from hill.rules.seeds import commitment
from hill.tournaments.judging import Outcome
from hill.tournaments.model import MAX_ENTRANTS, Entry, Setup, Tournament, TournamentError
from hill.tournaments.stages import Results

FORMAT = "corehill-tournament"
VERSION = 1  # covers the plan too: a change to the draws or the scoring needs a new version
MAX_BUNDLE_BYTES = 256 * 2**20
MAX_TOKENS = 1_000_000  # the largest class has about 750,000. Parsed, each takes up to 100 bytes
MAX_STRING_CHARACTERS = 128 * 1024  # the longest load file has 40,000
JSON_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[{,]')
NOT_IN_A_LOAD_FILE = re.compile(r"\b(for|equ)\b", re.IGNORECASE)  # with these, each could take a second


class StoredWarrior(BaseModel):
    name: str
    author: str
    load_file: str


class StoredPlace(BaseModel):
    rank: int
    score: float
    mark: float


StoredEntries = Annotated[dict[str, dict[str, StoredWarrior]], Field(max_length=MAX_ENTRANTS)]


class Bundle(BaseModel):
    format: Literal["corehill-tournament"] = "corehill-tournament"
    version: int = VERSION
    seed: str
    commitment: str
    setup: Setup
    places: dict[str, StoredPlace]
    result_hashes: dict[str, str]
    entries: StoredEntries
    opponents: StoredEntries

    def tournament(self) -> Tournament:
        return Tournament(self.setup, self.seed, self._load(self.entries), self._load(self.opponents))

    def differences(self, results: Results, outcome: Outcome) -> list[str]:
        """Where a new run departs from what the bundle states. Empty if it is reproduced."""
        found = [] if commitment(self.seed) == self.commitment else ["the seed does not match its commitment"]
        hashes, places = _hashes(results), _places(outcome)
        for key in sorted(hashes.keys() | self.result_hashes.keys()):
            if hashes.get(key) != self.result_hashes.get(key):
                found.append(f"the matches of {key} ended differently")
        for entrant in sorted(places.keys() | self.places.keys()):
            stated, now = self.places.get(entrant), places.get(entrant)
            if stated != now:
                found.append(f"{entrant}: the bundle says {stated or 'nothing'}; now {now or 'nothing'}")
        return found

    def _load(self, stored: StoredEntries) -> tuple[Entry, ...]:
        return tuple(
            Entry(entrant, {name: self._assemble(entrant, name, w) for name, w in warriors.items()})
            for entrant, warriors in stored.items()
        )

    def _assemble(self, entrant: str, rule_set_name: str, stored: StoredWarrior) -> mars.Warrior:
        rules = next((each.rules for each in self.setup.rule_sets if each.name == rule_set_name), None)
        if rules is None:
            raise TournamentError(f"{entrant} has a warrior for {rule_set_name!r}, which the bundle lacks")
        if NOT_IN_A_LOAD_FILE.search(stored.load_file):
            raise TournamentError(f"the load file of {entrant} is damaged: it has FOR or EQU")
        try:
            # A load file spells out modifiers, which the '88 dialect refuses.
            warrior = mars.assemble(stored.load_file, replace(rules, dialect="94"))
        except mars.AssemblyError as error:
            raise TournamentError(f"the load file of {entrant} is damaged: {error}") from None
        return replace(warrior, name=stored.name, author=stored.author)


def export(tournament: Tournament, results: Results, outcome: Outcome) -> bytes:
    bundle = Bundle(
        seed=tournament.seed,
        commitment=commitment(tournament.seed),
        setup=tournament.setup,
        places=_places(outcome),
        result_hashes=_hashes(results),
        entries=_store(tournament.entries),
        opponents=_store(tournament.opponents),
    )
    return json.dumps(bundle.model_dump(), indent=1).encode()


def read(data: bytes) -> Bundle:
    if len(data) > MAX_BUNDLE_BYTES:
        raise TournamentError(f"a bundle has at most {MAX_BUNDLE_BYTES // 2**20} MB")
    content = _parse(data)
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise TournamentError("this is not a tournament bundle, or it is cut short")
    if content.get("version") != VERSION:
        raise TournamentError(
            f"this bundle has version {content.get('version')!s:.20}, "
            f"and this Corehill reads version {VERSION}"
        )
    try:
        return Bundle.model_validate(content)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise TournamentError(f"the bundle is damaged at {place:.200}: {first['msg']:.200}") from None


def _parse(data: bytes) -> object:
    """None if this is not JSON. It is looked over first, because parsing can take 30 times its size."""
    try:
        text = data.decode(json.detect_encoding(data))
        for count, token in enumerate(JSON_TOKEN.finditer(text)):
            if count == MAX_TOKENS or token.end() - token.start() > MAX_STRING_CHARACTERS:
                raise TournamentError("the bundle is damaged: it holds more than any tournament does")
            if "\\u" in token[0]:
                json.loads(token[0]).encode()
        return json.loads(text)
    except UnicodeEncodeError:
        raise TournamentError("the bundle is damaged: its text has half of a character") from None
    except TournamentError:
        raise
    except (ValueError, RecursionError):
        return None


def _store(entries: tuple[Entry, ...]) -> StoredEntries:
    return {
        entry.entrant: {
            name: StoredWarrior(name=warrior.name, author=warrior.author, load_file=warrior.load_file())
            for name, warrior in entry.warriors.items()
        }
        for entry in entries
    }


def _hashes(results: Results) -> dict[str, str]:
    return {key: hashlib.sha256(results[key].astype("<i4").tobytes()).hexdigest() for key in sorted(results)}


def _places(outcome: Outcome) -> dict[str, StoredPlace]:
    return {
        row.entrant: StoredPlace(
            rank=row.rank, score=round(row.score, 6), mark=round(outcome.marks[row.entrant].total, 6)
        )
        for row in outcome.ranking
    }
