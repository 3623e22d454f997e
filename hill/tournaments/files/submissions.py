"""Turn a course system's download into entries. Start at read_submissions()."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

import mars
from hill.tournaments.model import Entry, Setup
from mars.folder import file_names

# Ada Lovelace_4711_assignsubmission_file_/imp.red, or the same without the folder
MOODLE = re.compile(r"(?:^|/)(?P<owner>[^/]+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?/?(?P<file>.*)")
# lovelaceada_LATE_4711_90210_imp.red
CANVAS = re.compile(r"(?:^|/)(?P<owner>[^\W_A-Z]+)_(?:LATE_|late_)?(?P<id>\d+)_\d{3,}_(?P<file>[^/]+)$")
EXTENSION = re.compile(r"(\.(red|rc))?(\.txt)?$", re.IGNORECASE)
RULES_HEADER = re.compile(r"^[ \t]*;redcode-(\w+)", re.IGNORECASE | re.MULTILINE)
MAX_NAME_LENGTH = 100
NO_WARRIOR = "this is not a warrior. It should be plain text, with a name that ends in .red"


@dataclass(frozen=True)
class Submission:
    """One entrant's files in a folder or download."""

    entry: Entry
    """Without warriors if nothing assembled."""
    files: tuple[str, ...]
    errors: tuple[str, ...]
    clues: tuple[tuple[str, ...], ...]
    """What in the path may tell whose it is, the surest first."""


@dataclass(frozen=True)
class _File:
    path: str
    owner: str
    owner_id: str
    """The course system's number for the owner, if the path has one."""
    header: str
    versions: dict[str, mars.FolderEntry]


def read_submissions(path: Path, setup: Setup) -> list[Submission]:
    """One for each file, but a student's files headed ;redcode-nano, ;redcode-tiny, ... make one entry."""
    read = {
        each.name: mars.read_folder(path, each.rules, rounds=each.rounds, warriors=setup.warriors_in_core)
        for each in setup.rule_sets
    }
    versions = [dict(zip(read, found, strict=True)) for found in zip(*read.values(), strict=True)]
    firsts = next(iter(read.values()))
    # A zip of a folder must give the same entrants as the folder.
    paths = [posixpath.normpath(file.path).lstrip("/") for file in firsts]
    top = posixpath.commonpath([posixpath.dirname(each) for each in paths] or [""])
    skipped = len(top) + 1 if top and not MOODLE.search(top) else 0
    by_owner: dict[tuple[str, str], list[_File]] = {}
    for name, first, version in zip(paths, firsts, versions, strict=True):
        file = _describe(name[skipped:], first.source, version)
        by_owner.setdefault((file.owner, file.owner_id), []).append(file)

    groups: list[tuple[list[str], list[_File]]] = []
    for (owner, owner_id), files in by_owner.items():
        labels = [owner, f"{owner} ({owner_id})"] if owner_id else [owner]
        headers = {file.header for file in files}
        one_for_each_rule_set = owner and 1 < len(files) == len(headers) and headers <= read.keys()
        if one_for_each_rule_set or (owner_id and len(files) == 1):
            groups.append(([*labels, files[0].path], files))
        else:
            groups += [([_file_label(file), file.path], [file]) for file in files]
    for files in _without_a_warrior(path, by_owner.keys()):
        groups.append(([files[0].owner, f"{files[0].owner} ({files[0].owner_id})"], files))
    entrants = _distinct([labels for labels, _ in groups])
    return [_submission(entrant, files) for entrant, (_, files) in zip(entrants, groups, strict=True)]


def unread_files(path: Path, submissions: Collection[Submission]) -> list[str]:
    """The files that were skipped and have no known owner. Any may be a student's misnamed warrior."""
    read = {file for each in submissions for file in each.files}

    def was_read(name: str) -> bool:  # an entry's path lacks the folders that all have in common
        return any(name.split("/", depth)[-1] in read for depth in range(name.count("/") + 1))

    files = (_describe(name, "", {}) for name in map(posixpath.normpath, file_names(path)))
    return [file.path for file in files if not file.owner_id and not was_read(file.path)]


def _without_a_warrior(path: Path, seen: Collection[tuple[str, str]]) -> list[list[_File]]:
    """The files of students who sent no warrior, only imp.docx say. These are reported as broken."""
    by_owner: dict[tuple[str, str], list[_File]] = {}
    for name in map(posixpath.normpath, file_names(path)):
        file = _describe(name, "", {})
        if file.owner_id and (file.owner, file.owner_id) not in seen:
            by_owner.setdefault((file.owner, file.owner_id), []).append(file)
    return list(by_owner.values())


def _describe(path: str, source: str, versions: dict[str, mars.FolderEntry]) -> _File:
    path = _plain(path)
    header = found[1].lower() if (found := RULES_HEADER.search(source)) else ""
    if course := MOODLE.search(path) or CANVAS.search(path):
        return _File(path, course["owner"], course["id"], header, versions)
    return _File(path, path.rpartition("/")[0], "", header, versions)


def _file_label(file: _File) -> str:
    course = MOODLE.search(file.path) or CANVAS.search(file.path)
    return EXTENSION.sub("", f"{file.owner}/{course['file']}" if course else file.path)


def _distinct(choices: list[list[str]]) -> list[str]:
    """For each list of labels, the first that is in no other list. A zip may even hold a path twice."""
    uses = Counter(label for labels in choices for label in set(labels))
    return [
        next((label for label in labels if uses[label] == 1), f"{labels[-1]} #{number}")
        for number, labels in enumerate(choices, 1)
    ]


def _submission(entrant: str, files: list[_File]) -> Submission:
    warriors = {}
    failures: dict[str, list[str]] = {}
    for file in files:
        for name, version in file.versions.items():
            if len(files) > 1 and name != file.header:
                continue
            if version.warrior:
                warriors[name] = _with_plain_names(version.warrior)
            elif version.error:
                failures.setdefault("\n".join(map(str, version.error.errors)), []).append(name)
    rule_sets = len(files[0].versions)
    errors = [
        text if len(names) == rule_sets else f"under {', '.join(names)}: {text}"
        for text, names in failures.items()
    ]
    return Submission(
        Entry(entrant, warriors),
        tuple(file.path for file in files),
        tuple(errors if rule_sets else [NO_WARRIOR]),
        _clues(files[0]),
    )


def _clues(file: _File) -> tuple[tuple[str, ...], ...]:
    # The student chose the rest of such a path, and could have put a classmate's ID there.
    if MOODLE.search(file.path):
        return ((f"Participant {file.owner_id}",), (file.owner,))
    if file.owner_id:
        return ((file.owner,), (file.owner_id,))  # Canvas's number may be another student's ID
    parts = EXTENSION.sub("", file.path).split("/")
    words = [tuple(re.split(r"[\W_]+", part)) for part in parts]
    return (*((part,) for part in parts), *words)


def _with_plain_names(warrior: mars.Warrior) -> mars.Warrior:
    name, author = (_plain(text)[:MAX_NAME_LENGTH] for text in (warrior.name, warrior.author))
    return replace(warrior, name=name, author=author)


def _plain(text: str) -> str:
    """One line. A file name that is not UTF-8 holds surrogates, which nothing can print."""
    return re.sub(r"[\t\n]", " ", mars.printable(text.encode(errors="replace").decode()))
