"""Which of a student's files count, and what the teacher can settle."""

from dataclasses import replace

import pytest

from hill.tournaments.files.submissions import submissions_of
from hill.tournaments.files.tables import TableError
from tests.support.downloads import SETUP, blackboard, moodle, owners, sort
from tests.support.tournaments import DUCK, DUD, IMP, zipped


def sources(found):
    return {each.students[0].id: each.sources.get("nano") for each in submissions_of(found.hand_ins, SETUP)}


def test_text_entries_are_read_as_a_browser_shows_them():
    page = (
        "<html><head><title>War: Bob</title></head><body>\n<h1>War: Bob Roy</h1><div>{}</div></body></html>"
    )
    typed = "<p>mov&nbsp;0, &lt;1<br>jmp -1</p>"
    files = {
        "Ann Lee_1_assignsubmission_onlinetext/onlinetext.html": typed,
        "roybob_2_text.html": page.format(typed),
        blackboard("zm", ".txt"): f"Name: Zoë\n\nSubmission Field:\n{typed}\n\nComments:\nNone\n",
    }
    found = {student: source.strip() for student, source in sources(sort(files)).items()}
    assert found == dict.fromkeys(["101", "102", "103"], "mov 0, <1\njmp -1")


@pytest.mark.parametrize("text", ["done", "See attached", "; only a comment", ""])
def test_a_note_alone_is_broken_and_no_warrior(text):
    assert sources(sort({"leeann_1_text.html": f"<p>{text}</p>"})) == {"101": None}


def test_a_note_beside_a_warrior_is_no_entry():
    note = "Ann Lee_1_assignsubmission_onlinetext/onlinetext.html"
    files = {moodle("Ann Lee_1"): IMP, note: "<p>See my file.</p>", moodle("Ann Lee_1", "old.txt"): DUD}
    assert owners(sort(files)) == {moodle("Ann Lee_1"): "101"}


@pytest.mark.parametrize(
    "paths",
    [
        (blackboard("alee", day=1), blackboard("alee", day=3)),
        ("1-5 - Ann Lee - Jan 2, 2027 1130 AM - w.red", "1-5 - Ann Lee - Jan 2, 2027 100 PM - w.red"),
        ("Submitted files/Ann Lee/War/Version 9/w.red", "Submitted files/Ann Lee/War/Version 10/w.red"),
        ("Working files/Ann Lee/War/w.red", "Submitted files/Ann Lee/War/Version 1/w.red"),
    ],
)
def test_only_the_last_attempt_counts(paths):
    found = sort(dict(zip(paths, (DUCK, DUD), strict=True)))
    assert (owners(found), list(found.passed_over)) == ({paths[1]: "101"}, [paths[0]])


def test_the_copies_that_older_moodles_give_a_groups_members_are_one_entry():
    found = sort({moodle("Red-Ann Lee_1"): IMP, moodle("Red-Zoë Müller_2"): IMP})
    assert list(owners(found).values()) == ["101 103"]


def test_zips_are_opened_and_a_bad_one_costs_only_its_sender():
    bomb = zipped({f"{number}.red": " " * 200_000 for number in range(100)})
    inner = {
        moodle("Ann Lee_1", "w.zip"): zipped({"Bob Roy/102.red": IMP, "__MACOSX/._102.red": "x"}),
        moodle("Bob Roy_2", "w.zip"): b"PK damaged",
        moodle("Zoë Müller_3", "w.zip"): bomb,
    }
    assert sources(sort({"download.zip": zipped(inner)})) == {"101": IMP, "102": None, "103": None}


def test_a_mapping_names_files_and_folders():
    files = dict.fromkeys(["top/x/a.red", "top/x/b.red", "top/y.red", "top/101.red", "top/z.red"], DUD)
    mapping = "File;Student\nx/;Bob Roy\ntop/x/b.red;ignore\ny.red;zm + 104\n101.red;Red\nz.red;guest\n"
    expected = {"top/x/a.red": "102", "top/y.red": "103 104", "top/101.red": "101 103", "top/z.red": ""}
    assert owners(sort(files, mapping=mapping)) == expected


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("b.red,101", "line 2: there is no file 'b.red'"),
        ("a.red,999", "line 2: '999' is not on the roster"),
        ("a.red,101\na.red,ignore", "line 3 contradicts"),
    ],
)
def test_an_unclear_mapping_names_its_line(lines, message):
    with pytest.raises(TableError, match=message):
        sort({"a.red": DUD}, mapping=f"file,student\n{lines}")


def test_a_warrior_counts_whatever_its_file_is_called():
    found = sort({"alee/imp.cor": IMP, "b_roy/text.html": "<p>mov 0, 1</p>", "xyz/imp.rd": IMP})
    assert all(sources(found).values()) and len(sources(found)) == 2
    assert list(found.unplaced) == ["xyz/imp.rd"]


def test_an_editors_backup_is_no_second_entry():
    files = dict.fromkeys(["alee/w.red", "alee/w.red~", "alee/w.red.bak"], f";redcode\n{IMP}")
    assert owners(sort(files)) == {"alee/w.red": "101"}


def test_files_for_rules_with_a_hyphen_make_one_entry():
    names = ("own-a", "own-b")
    setup = replace(SETUP, rule_sets=tuple(replace(SETUP.rule_sets[0], name=name) for name in names))
    found = sort({moodle("Ann Lee_1", f"{name}.red"): f";redcode-{name}\nmov 0, 1" for name in names})
    assert [tuple(each.sources) for each in submissions_of(found.hand_ins, setup)] == [names]
