"""Assemble what was handed in, and name the entrants. Start at submissions_of()."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import mars
from hill.rules.assembling import stored_name
from hill.tournaments.files.download import SentFile, read_download
from hill.tournaments.files.hand_ins import SendersFiles, assemble, sort_download
from hill.tournaments.files.layouts import stamp_in
from hill.tournaments.files.roster import Student
from hill.tournaments.model import Entry, Setup
from mars.assembler.fences import unfenced
from mars.assembler.ignored import ignored_code

EXTENSION = re.compile(r"(\.(red|rc))?(\.txt)?$", re.IGNORECASE)
RULES_HEADER = re.compile(r"^[ \t]*;redcode-([\w-]+)", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True)
class Submission:
    """One entrant's files in a folder or download."""

    entry: Entry
    """Without warriors if nothing assembled."""
    students: tuple[Student, ...]
    files: tuple[str, ...]
    sources: dict[str, str]
    """The text of each of the entry's warriors, by rule set."""
    errors: tuple[str, ...]
    warnings: tuple[str, ...]
    """About code that is in the files, but does not fight."""


def read_submissions(path: Path, setup: Setup) -> list[Submission]:
    """The entries in a folder, a zip or one file, for when their owners do not matter."""
    return submissions_of(sort_download(read_download(path), setup).hand_ins, setup)


def submissions_of(hand_ins: Sequence[SendersFiles], setup: Setup) -> list[Submission]:
    """One for each file, but a student's files headed ;redcode-nano, ;redcode-tiny, ... make one entry."""
    # A zip of a folder must give the same entrants as the folder.
    paths = [file.path for hand_in in hand_ins for file in hand_in.files]
    top = posixpath.commonpath([posixpath.dirname(path) for path in paths] or [""])
    skipped = len(top) + 1 if top and not stamp_in(top)[0] else 0
    groups = []
    for hand_in in hand_ins:
        files = [replace(file, path=file.path[skipped:]) for file in hand_in.files]
        groups += [(labels, hand_in, part) for labels, part in _entries(files, setup)]
    groups.sort(key=lambda group: group[2][0].path.casefold())
    entrants = _distinct([labels for labels, _, _ in groups])
    return [
        _submission(entrant, hand_in.students, files, setup)
        for entrant, (_, hand_in, files) in zip(entrants, groups, strict=True)
    ]


def _entries(files: list[SentFile], setup: Setup) -> list[tuple[list[str], list[SentFile]]]:
    """Each entry's files, with the labels that it could have, the best first."""
    by_place: dict[Hashable, list[SentFile]] = defaultdict(list)
    for file in files:
        by_place[_owner_labels(file.path)].append(file)
    entries = []
    for together in by_place.values():
        labels, path = _owner_labels(together[0].path), together[0].path
        headers = set(map(_header, together))
        one_for_each = 1 < len(together) == len(headers) and headers <= {
            each.name for each in setup.rule_sets
        }
        is_one = len(together) == 1 or not any(file.is_warrior or file.source.strip() for file in together)
        if labels and (one_for_each or (is_one and stamp_in(path)[0])):
            entries.append(([*labels, path], together))
        else:
            entries += [([_file_label(file.path), file.path], [file]) for file in together]
    return entries


def _owner_labels(path: str) -> tuple[str, ...]:
    if not (stamp := stamp_in(path)[0]):
        return (folder,) if (folder := posixpath.dirname(path)) else ()
    owner = stamp.owner.partition("_")[2] if stamp.system == "Blackboard" else stamp.owner or stamp.number
    return (owner, f"{owner} ({stamp.number})") if stamp.number else (owner,)


def _file_label(path: str) -> str:
    stamp, own_name = stamp_in(path)
    return EXTENSION.sub("", f"{_owner_labels(path)[0]}/{own_name}" if stamp else path)


def _header(file: SentFile) -> str:
    return found[1].lower() if (found := RULES_HEADER.search(file.source)) else ""


def _distinct(choices: list[list[str]]) -> list[str]:
    """For each list of labels, the first that is in no other list."""
    uses = Counter(label for labels in choices for label in set(labels))
    return [
        next((label for label in labels if uses[label] == 1), f"{labels[-1]} #{number}")
        for number, labels in enumerate(choices, 1)
    ]


def _submission(
    entrant: str, students: tuple[Student, ...], files: list[SentFile], setup: Setup
) -> Submission:
    warriors, sources = {}, {}
    failures: dict[str, list[str]] = defaultdict(list)
    warnings: list[str] = []
    for rule_set in setup.rule_sets:
        meant = [file for file in files if len(files) == 1 or _header(file) in ("", rule_set.name)]
        for file in meant[:1]:
            try:
                warrior = assemble(file, rule_set, setup)
            except mars.AssemblyError as error:
                failures[str(error)].append(rule_set.name)
                continue
            name, author = stored_name(warrior.name), stored_name(warrior.author)
            warriors[rule_set.name] = replace(warrior, name=name, author=author)
            sources[rule_set.name] = source = unfenced(file.source)
            warnings += map(str, ignored_code(source))
    errors = [
        text if len(names) == len(setup.rule_sets) else f"under {', '.join(names)}: {text}"
        for text, names in failures.items()
    ]
    paths = tuple(file.path for file in files)
    return Submission(
        Entry(entrant, warriors), students, paths, sources, tuple(errors), tuple(dict.fromkeys(warnings))
    )
