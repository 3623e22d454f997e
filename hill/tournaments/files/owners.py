"""Say which students on the roster each file of a download is from. Start at find_owners().

A path is read from the outside in, and the first name that means somebody decides. What follows was chosen
by that student, and is never read. Nor is ;author.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from hill.tournaments.files.directory import Directory, Fit, Students, listed
from hill.tournaments.files.layouts import stamp_of
from hill.tournaments.files.stamped import fit_stamps
from hill.tournaments.files.unstamped import fit_names

DOUBLE = re.compile(r"\(\d+\)\.")
ILIAS_TEAM = re.compile(r"Team \d+/")


@dataclass(frozen=True)
class Claim:
    fit: Fit
    sender: str
    """The same for all files that surely came from one person or group."""
    is_loose: bool = False
    """True of a file with no stamp and no student's folder around it, which may be the teacher's own."""


def find_owners(paths: Collection[str], warriors: Collection[str], directory: Directory) -> dict[str, Claim]:
    """A claim for each path. `warriors` are those among them that hold code."""
    return _claims("", sorted(paths), set(warriors), directory)


def doubt_rivals(claims: dict[str, Claim]) -> dict[str, Claim]:
    """If two senders fit the same student, one may be a namesake, or have borrowed the name."""
    senders: dict[Students, set[str]] = defaultdict(set)
    for claim in claims.values():
        if claim.fit and not claim.fit.doubt:
            senders[claim.fit.students].add(claim.sender)

    def checked(claim: Claim) -> Claim:
        if claim.fit.doubt or len(senders[claim.fit.students]) < 2:
            return claim
        doubt = f"fits {listed(claim.fit.students)}, but so does a file from another sender"
        return replace(claim, fit=replace(claim.fit, doubt=doubt))

    return {path: checked(claim) for path, claim in claims.items()}


def _claims(folder: str, paths: Sequence[str], warriors: set[str], directory: Directory) -> dict[str, Claim]:
    children: dict[str, list[str]] = defaultdict(list)
    for path in paths:
        name, slash, _ = path[len(folder) :].partition("/")
        children[name + slash].append(path)
    stamps = {name: stamp for name in children if (stamp := stamp_of(name.rstrip("/")))}
    by_stamp = fit_stamps(stamps.values(), directory)
    fits = fit_names(children.keys() - stamps.keys(), directory)
    subfolders = {name: fit for name, fit in fits.items() if name.endswith("/")}
    inside = {name: _claims(folder + name, children[name], warriors, directory) for name in subfolders}
    named_inside = {name: _named(claims, warriors) for name, claims in inside.items()}
    with_code = [name for name in subfolders if not warriors.isdisjoint(children[name])]
    if len(with_code) == 1 and warriors.intersection(paths) <= set(children[with_code[0]]):
        # Perhaps a folder around the whole download, whatever it is called.
        sections = {name for name, fit in subfolders.items() if not fit or len(named_inside[name]) > 1}
    else:
        sections = _sections(subfolders, named_inside, with_code)

    claims: dict[str, Claim] = {}
    for name, members in children.items():
        if stamp := stamps.get(name):
            fit = by_stamp[stamp]
            # Older Moodles give each member a copy of the group's files, under their own name and number.
            is_copy = fit.is_group and not directory.group(stamp.owner)
            claim = Claim(fit, stamp.system if is_copy else f"{stamp.system}: {stamp.number or stamp.owner}")
        elif name in sections:
            claims |= _in_unknown_team(inside[name]) if ILIAS_TEAM.fullmatch(name) else inside[name]
            continue
        elif name in subfolders:
            claim = Claim(_folder_fit(fits[name], named_inside[name]), folder + name, name not in with_code)
        else:
            # Google Drive numbers the files of one name that several people have sent.
            is_double = " - " not in name and DOUBLE.search(name)
            claim = Claim(fits[name], folder + name if is_double else folder, is_loose=True)
        claims |= dict.fromkeys(members, claim)
    return claims


def _in_unknown_team(claims: dict[str, Claim]) -> dict[str, Claim]:
    """Only the member who uploaded has a folder, so the others would get nothing."""
    doubt = "is from a team whose members the roster does not give"
    return {
        path: claim if all(each.team for each in claim.fit.students) else replace(claim, fit=Fit(doubt=doubt))
        for path, claim in claims.items()
    }


def _named(claims: dict[str, Claim], warriors: set[str]) -> set[Students]:
    """Whom the names in a folder mean."""
    return {claim.fit.students for path, claim in claims.items() if claim.fit and path in warriors}


def _sections(fits: dict[str, Fit], named_inside: dict[str, set[Students]], with_code: list[str]) -> set[str]:
    """The subfolders that only sort the class, such as monday/. The others are each one sender's."""
    if any(fit and not _is_lab_group(fit) for fit in fits.values()):
        return set()
    if any(fits.values()):
        return set(fits) if any(_lists_members(fits[name], named_inside[name]) for name in fits) else set()
    return set(fits) if sum(bool(named_inside[name]) for name in with_code) > len(with_code) / 2 else set()


def _is_lab_group(fit: Fit) -> bool:
    return fit.is_group and len({student.team or student for student in fit.students}) > 1


def _lists_members(group: Fit, named: set[Students]) -> bool:
    return sum(students < group.students for students in named) > 1


def _folder_fit(fit: Fit, named_inside: set[Students]) -> Fit:
    members = [students for students in named_inside if students < fit.students]
    if _is_lab_group(fit) and members:
        return replace(fit, doubt=f"could be from the whole group, or from {listed(members[0])} alone")
    return fit
