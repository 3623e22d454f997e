"""Say whom a name means that no known course system wrote, such as 007.red. Start at fit_names()."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from hill.tournaments.files.directory import Directory, Fit, Mention, listed, split

ENDING = re.compile(r"( ?\(\d{1,2}\))?(\.(red|rc))?(\.[a-z][a-z0-9]{0,3})?( #\d+)?$", re.IGNORECASE)
FOLDER_ENDING = re.compile(r"(\.zip)?/$", re.IGNORECASE)
MAX_WORDS = 40
SHORT_NUMBER = re.compile(r"\d{1,2}")  # more often a version or an exercise than an ID


def fit_names(names: Collection[str], directory: Directory) -> dict[str, Fit]:
    """Fit the names in one folder. Those of subfolders end in a slash."""
    stems = {name: (FOLDER_ENDING if name.endswith("/") else ENDING).sub("", name, count=1) for name in names}
    pieces = {name: split(stem)[: 2 * MAX_WORDS + 1] for name, stem in stems.items()}
    uses = Counter(word for each in pieces.values() for word in set(each[1::2]))
    # Such as the assignment's title, which GitHub Classroom puts before each username.
    usual = {word for word, count in uses.items() if count > max(1, len(names) / 2)}
    are_numbered = len({re.sub(r"\d+", "", stem) for stem in stems.values()}) == 1 < len(names)
    found = {}
    for name, words in pieces.items():
        mentions = directory.mentions(words)
        found[name] = [
            mention
            for mention in mentions
            if not _is_part_of_another_name(mention, mentions, words, usual, name.endswith("/"))
            and not (name.endswith("/") and _is_serial(mention, words))
            and (are_numbered or mention.start == 1 or not SHORT_NUMBER.fullmatch(_text(mention, words)))
        ]
    # A number in every name is the course's or the year's, unless there is nothing else to go by.
    everywhere = {word for word, count in uses.items() if word.isdigit() and count == len(names) > 1}
    others = {
        name: [each for each in found[name] if _text(each, pieces[name]) not in everywhere] for name in found
    }
    found = others if any(others.values()) or len(names) > 3 else found
    if _numbers_are_foreign(found, pieces, directory):
        for name, words in pieces.items():
            found[name] = [each for each in found[name] if len(words) == 3 or not _is_number(each, words)]
    fits = {name: directory.agreed(mentions) for name, mentions in found.items()}
    for name in _out_of_place(found, pieces, usual):
        doubt = f"mentions {listed(fits[name].students)}, but not where other files have their sender"
        fits[name] = replace(fits[name], doubt=fits[name].doubt or doubt)
    return fits


def _out_of_place(
    found: dict[str, list[Mention]], pieces: dict[str, list[str]], usual: set[str]
) -> list[str]:
    """Where files are named like `Ann Lee - imp`, the Bob Roy in `Gus Guest - Bob Roy` was Gus's choice."""
    sides = {}
    for name, mentions in found.items():
        words = pieces[name]
        free = [at for at in range(1, len(words), 2) if words[at] not in usual and not words[at].isdigit()]
        if mentions:
            sides[name] = (
                any(at < mentions[0].start for at in free),
                any(at >= mentions[-1].end for at in free),
            )
    after = [name for name, side in sides.items() if side == (False, True)]
    before = [name for name, side in sides.items() if side == (True, False)]
    if len(before) > max(len(after), 1):
        return [name for name, (_, has_after) in sides.items() if has_after]
    is_rule = len(after) > 1 or any(" - " in name for name in sides)
    starts_with_sender = is_rule and len(before) < len(sides)
    return [name for name, (has_before, _) in sides.items() if has_before and starts_with_sender]


def _is_part_of_another_name(
    mention: Mention, mentions: list[Mention], pieces: list[str], usual: set[str], is_folder: bool
) -> bool:
    """Mary Ann Lee is not Ann Lee, and the user ann-smith is not ann."""
    if any(map(str.isdigit, _text(mention, pieces))):
        return False
    joints = (" ", "-") if is_folder or mention.kind == "name" else (" ",)
    for joint, word in ((mention.start - 1, mention.start - 2), (mention.end, mention.end + 1)):
        if 0 < word < len(pieces) and pieces[joint] in joints:
            is_explained = pieces[word] in usual or any(each.start <= word < each.end for each in mentions)
            if not is_explained and not any(map(str.isdigit, pieces[word])):
                return True
    return False


def _numbers_are_foreign(
    found: dict[str, list[Mention]], pieces: dict[str, list[str]], directory: Directory
) -> bool:
    """Whether names mostly come with a number that is not that student's, as in ILIAS's Lee_Ann_alee_4711."""
    agree = []
    for name, mentions in found.items():
        fit = directory.agreed([each for each in mentions if not _is_number(each, pieces[name])])
        if fit and (numbers := [word for word in pieces[name][1::2] if word.isdigit()]):
            agree.append(any(fit.students & directory.with_id(number) for number in numbers))
    chance = 0 if any(name.endswith("/") for name in found) else 1  # one file may be called Ann Lee 2
    return agree.count(False) > max(chance, agree.count(True))


def _is_serial(mention: Mention, pieces: list[str]) -> bool:
    """The 7 in submission_7 is the course system's own count, though a student may have that ID."""
    return pieces[1::2] == ["submission", _text(mention, pieces)] and _is_number(mention, pieces)


def _text(mention: Mention, pieces: list[str]) -> str:
    return "".join(pieces[mention.start : mention.end])


def _is_number(mention: Mention, pieces: list[str]) -> bool:
    return _text(mention, pieces).isdigit()
