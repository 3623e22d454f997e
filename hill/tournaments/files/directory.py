"""Look students up by anything that the roster says of them. Start at Directory."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from hill.tournaments.files.names import MAX_NAME_WORDS, exact, fold, is_letter, name_keys
from hill.tournaments.files.roster import Student

Students = frozenset[Student]
Kind = Literal["name", "id", "group"]
NOBODY: Students = frozenset()


@dataclass(frozen=True)
class Fit:
    """Whose a file is. With a doubt, `students` are those whose it could be."""

    students: Students = NOBODY
    doubt: str = ""
    is_group: bool = False

    def __bool__(self) -> bool:
        return bool(self.students)


@dataclass(frozen=True)
class Mention:
    """Words of a text, from `start` up to `end`, that mean somebody."""

    start: int
    end: int
    kind: Kind
    fit: Fit


class Directory:
    def __init__(self, roster: Sequence[Student]) -> None:
        self.roster = roster
        self._index: dict[tuple[str, str], set[Student]] = defaultdict(set)
        self._group_names: dict[str, set[str]] = defaultdict(set)
        for student in roster:
            ids = {student.id, *student.other_ids}
            ids |= {each.partition("@")[0] for each in ids}
            groups = {exact(each) for each in (student.team, *student.groups) if each}
            keys = {
                "name": name_keys(student.name),
                "id": map(fold, ids),
                "exact id": map(exact, ids),
                "group": groups,
                "team": [exact(student.team)],
                "Moodle": re.findall(r"\d+$", student.moodle_id),
                "Canvas": [student.canvas_id],
            }
            for kind, found in keys.items():
                for key in filter(None, found):
                    self._index[kind, key].add(student)
            for group in groups:
                self._group_names[fold(group)].add(group)
        self._frozen = {key: frozenset(students) for key, students in self._index.items()}

    def find(self, kind: str, key: str) -> Students:
        return self._frozen.get((kind, key), NOBODY)

    def named(self, text: str) -> Students:
        return self.find("name", fold(text))

    def with_id(self, text: str) -> Students:
        return self.find("exact id", exact(text)) or self.find("id", fold(text))

    def group(self, text: str) -> Fit:
        """The group or team of this name. Course systems drop punctuation, so two may look the same."""
        names = self._group_names.get(fold(text), set())
        if exact(text) in names and not text.isalnum():
            names = {exact(text)}
        members = NOBODY.union(*(self.find("group", name) for name in names))
        doubt = f"could be from the group {' or '.join(sorted(names))}" if len(names) > 1 else ""
        return Fit(members, doubt, is_group=True)

    def one_of(self, students: Students) -> Fit:
        """A fit without doubt if these are one student, or all in one team."""
        teams = {exact(student.team) or student for student in students}
        return Fit(students, f"could be from {listed(students, ' or ')}" if len(teams) > 1 else "")

    def with_team_mates(self, students: Students) -> Students:
        return students.union(*(self.find("team", team) for team in {exact(each.team) for each in students}))

    def mentions(self, pieces: Sequence[str]) -> list[Mention]:
        """Every run of words in split() text that means somebody, except those within a longer run."""
        found: list[Mention] = []
        reached = 0
        for start in range(1, len(pieces), 2):
            for end in range(min(start + 2 * MAX_NAME_WORDS - 1, len(pieces) - 1), max(start, reached), -2):
                text = "".join(pieces[start:end])
                fits: dict[Kind, Fit] = {"name": Fit(self.named(text)), "group": self.group(text)}
                # 2027-01 is not the ID 202701.
                is_numbers = end > start + 1 and fold(text).isdigit()
                fits["id"] = Fit(self.find("exact id", text) if is_numbers else self.with_id(text))
                if any(fits.values()):
                    found += [Mention(start, end, kind, fit) for kind, fit in fits.items() if fit]
                    reached = end
                    break
        return found

    def agreed(self, mentions: Collection[Mention]) -> Fit:
        """The student whom all mentions mean, so that an ID tells namesakes apart. Or else the group."""
        meanings: dict[int, Students] = defaultdict(frozenset)
        for mention in mentions:
            meanings[mention.start] |= mention.fit.students
        if not meanings:
            return Fit()
        if len(mentions) == 1 and (only := next(iter(mentions))).kind == "group":
            return only.fit
        return self.one_of(frozenset.intersection(*meanings.values()) or NOBODY.union(*meanings.values()))


def split(text: str) -> list[str]:
    """Words at the odd places, and what surrounds them at the even ones."""
    pieces = ["".join(run) for _, run in groupby(exact(text), is_letter)]
    if not pieces or is_letter(pieces[0][0]):
        pieces.insert(0, "")
    return pieces if len(pieces) % 2 else [*pieces, ""]


def listed(students: Iterable[Student], joint: str = ", ", most: int = 6) -> str:
    names = sorted(map(str, students))
    return joint.join(names[:most] + ([f"{len(names) - most:,} more"] if len(names) > most else []))
