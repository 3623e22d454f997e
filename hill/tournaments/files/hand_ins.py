"""Sort a download into what each student handed in. Start at sort_download()."""

import posixpath
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace

import mars
from hill.tournaments.files.directory import Directory, Fit, Students
from hill.tournaments.files.download import NO_WARRIOR, SentFile
from hill.tournaments.files.layouts import attempt_of, stamp_in
from hill.tournaments.files.names import fold
from hill.tournaments.files.owners import Claim, doubt_rivals, find_owners
from hill.tournaments.files.roster import CANVAS_TEST_STUDENT, Student
from hill.tournaments.model import RuleSet, Setup
from mars.assembler.fences import unfenced

NOT_CODE = "there is neither a name in .red nor a ;redcode line"


@dataclass(frozen=True)
class SendersFiles:
    """One sender's files: their warriors or, if they sent none, what they sent instead."""

    students: tuple[Student, ...]
    """With their team-mates. Empty without a roster, and for a guest."""
    files: tuple[SentFile, ...]


@dataclass(frozen=True)
class SortedDownload:
    hand_ins: list[SendersFiles]
    unplaced: dict[str, str]
    """By path, why it has no owner. While there are any, nobody may be graded."""
    with_nothing: list[Student]
    passed_over: dict[str, str]
    """By path, why it does not count."""


def assemble(file: SentFile, rule_set: RuleSet, setup: Setup) -> mars.Warrior:
    if file.problem:
        raise mars.AssemblyError([mars.Diagnostic(None, "", file.problem)])
    source = unfenced(file.source)
    return mars.assemble(source, rule_set.rules, rounds=rule_set.rounds, warriors=setup.warriors_in_core)


def sort_download(
    files: Sequence[SentFile],
    setup: Setup,
    roster: Sequence[Student] = (),
    settled: Mapping[str, Students | None] | None = None,
) -> SortedDownload:
    """`settled` is the teacher's word on some paths, as read_mapping() gives it."""
    settled, directory = settled or {}, Directory(roster)
    code = {file.path for file in files if file.is_warrior or _assembles(file, setup)}
    passed_over = _drafts(files) | _earlier_attempts(files, code)
    claims = find_owners([file.path for file in files if file.path not in passed_over], code, directory)
    for path, students in settled.items():
        claims.pop(path, None)
        passed_over[path] = "it is set to be ignored"
        if students is not None:
            del passed_over[path]
    checked = claims | doubt_rivals(
        {path: claim for path, claim in claims.items() if path in code or not claim.is_loose}
    )

    unplaced = {}
    by_sender: dict[tuple[Students, Hashable], list[SentFile]] = defaultdict(list)
    for file in (file for file in files if file.path not in passed_over):
        claim = checked.get(file.path) or Claim(Fit(settled[file.path] or frozenset()), "")
        stamp = stamp_in(file.path)[0]
        if claim.fit and not claim.fit.doubt:
            by_sender[directory.with_team_mates(claim.fit.students), None].append(file)
        elif file.path not in code and (claim.is_loose if roster else not stamp):
            passed_over[file.path] = NOT_CODE
        elif not roster or file.path in settled:
            sender = (stamp.owner, stamp.number) if stamp else posixpath.dirname(file.path) or file.path
            by_sender[frozenset(), sender].append(file)
        elif (
            stamp and stamp.system == "Canvas" and fold(stamp.owner) in CANVAS_TEST_STUDENT and not claim.fit
        ):
            passed_over[file.path] = "it is from Canvas's test student"
        else:
            unplaced[file.path] = claim.fit.doubt or "fits nobody on the roster"

    place = {student: number for number, student in enumerate(roster)}
    hand_ins = []
    for (owners, _), sent in by_sender.items():
        counted = _counted(sent, code, setup, is_shared=len(owners) > 1)
        hand_ins.append(SendersFiles(tuple(sorted(owners, key=place.__getitem__)), tuple(counted)))
        paths = {file.path for file in counted}
        others = (file.path for file in sent if file.path in code - paths and not file.is_warrior)
        passed_over |= dict.fromkeys(others, "the sender also has a file that is marked as a warrior")
    served = {student for hand_in in hand_ins for student in hand_in.students}
    with_nothing = [student for student in roster if student not in served]
    return SortedDownload(hand_ins, unplaced, with_nothing, passed_over)


def _assembles(file: SentFile, setup: Setup) -> bool:
    for rule_set in setup.rule_sets if file.source.strip() else ():
        try:
            assemble(file, rule_set, setup)
        except mars.AssemblyError:
            continue
        return True
    return False


def _counted(sent: list[SentFile], code: set[str], setup: Setup, is_shared: bool) -> list[SentFile]:
    """The files marked as warriors. Other text that assembles counts only if none of those does."""
    marked = [file for file in sent if file.is_warrior]
    unmarked = [file for file in sent if file.path in code and not file.is_warrior]
    if unmarked and not any(_assembles(file, setup) for file in marked):
        marked += unmarked
    if is_shared:  # a copy from each member is one entry
        marked = list({(file.source, file.problem): file for file in reversed(marked)}.values())[::-1]
    return marked or [
        file if file.source.strip() else replace(file, problem=file.problem or NO_WARRIOR) for file in sent
    ]


def _drafts(files: Sequence[SentFile]) -> dict[str, str]:
    """Microsoft Teams keeps what students are working on beside what they have turned in."""
    paths = ["/" + file.path for file in files]
    tops = {path.partition("/Submitted files/")[0] for path in paths if "/Submitted files/" in path}
    return {
        path[1:]: "it is a working file, which was not turned in"
        for path in paths
        if "/Working files/" in path and path.partition("/Working files/")[0] in tops
    }


def _earlier_attempts(files: Sequence[SentFile], code: set[str]) -> dict[str, str]:
    """The files from before a sender's last attempt that holds code."""
    attempts = {file.path: attempt for file in files if (attempt := attempt_of(file.path))}
    last: dict[str, float] = {}
    for sender, time in (attempt for path, attempt in attempts.items() if path in code):
        last[sender] = max(time, last.get(sender, time))
    return {
        path: "a later attempt replaces it"
        for path, (sender, time) in attempts.items()
        if time < last.get(sender, time)
    }
