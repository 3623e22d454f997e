"""The teacher is told before a change costs someone marks or work."""

import re
from datetime import timedelta

import pytest

from hill.classrooms import classrooms, deadlines, handouts, joining, members
from hill.tournaments.files.roster import Student
from hill.tournaments.model import Marking, RuleSet, Setup, Threshold
from tests.support.classrooms import NANO, agree, entered, fields_of, open_class
from tests.support.hills import bomber, redcode
from tests.support.routes import browser_of

PAIR_AND_TWO = [
    Student("1", "Ann", "Pair"),
    Student("2", "Bob", "Pair"),
    Student("3", "Cy"),
    Student("4", "Di"),
]
TWO_RULE_SETS = (NANO, RuleSet.named("tiny", 10))


def saved(teacher, url, tab=None, action="", **typed):
    fields = fields_of((tab or teacher.get(url)).text, action)
    for name, value in typed.items():
        fields[name] = value
    return teacher.post(url + action, data=fields, follow_redirects=True)


def test_neither_a_time_zone_nor_an_old_tab_reopens_a_final(database):
    lesson = entered(database)
    teacher, url = browser_of(database, lesson.teacher), f"{lesson.url}/settings"
    old_tab = teacher.get(url)
    assert "the deadline moves from" in saved(teacher, url, time_zone="America/New_York").text
    lesson.finish()
    lesson.do(classrooms.release, "results", True)
    before = lesson.classroom
    assert "Saved" in saved(teacher, url, time_zone="America/New_York").text
    assert "Saved" in saved(teacher, url, old_tab, title="Renamed").text
    after = lesson.classroom
    assert (after.title, after.time_zone) == ("Renamed", "America/New_York")
    assert (after.deadline, after.seed, after.results_released) == (before.deadline, before.seed, True)

    question = saved(teacher, url, deadline="2099-01-01T12:00")
    assert "released are withdrawn" in question.text and lesson.classroom.results_released
    agree(teacher, question)
    assert lesson.classroom.closed_at is None


def test_new_rounds_keep_the_students_drafts(database):
    lesson = open_class(database)
    lesson.practise("001", bomber(1, "; my only copy"))
    saved(browser_of(database, lesson.teacher), f"{lesson.url}/settings", rounds="12", format="knockout")
    assert lesson.classroom.setup.format == "knockout"
    desk = lesson.browser("001").get(f"{lesson.url}/me").text
    assert "my only copy" in desk and "The rules have changed" in desk


def test_who_is_late_shows_before_the_release_and_the_extension_form_covers_it(database):
    lesson = entered(database, 2)
    lesson.do(members.add_student, Student("003", "Slow"))
    lesson.finish()
    for student_id in ("002", "003"):
        lesson.hand_in(student_id, bomber(9))
    teacher = browser_of(database, lesson.teacher)
    assert re.findall(r">(late|later entry is late)<", teacher.get(f"{lesson.url}/students").text) == [
        "later entry is late",
        "late",
    ]
    assert "Late, so the mark is 0 (1)" in teacher.get(f"{lesson.url}/overview").text
    question = teacher.post(f"{lesson.url}/release/results").text
    assert "the mark is 0: Slow (003)" in question and "earlier entry counts: Student 2 (002)" in question
    assert "Gave Student 1" in agree(teacher, saved(teacher, lesson.page_of("001"), action="/extension")).text
    lesson.do_to("001", deadlines.extend, None)
    saved(teacher, lesson.page_of("003"), action="/extension")
    lesson.finish()
    assert lesson.grades()["003"]["status"] == "ranked"


def test_an_extension_covers_the_team(database):
    lesson = open_class(database, PAIR_AND_TWO)
    teacher = browser_of(database, lesson.teacher)
    assert "Gave Ann (1), Bob (2) until" in saved(teacher, lesson.page_of("1"), action="/extension").text
    lesson.hand_in("2", bomber(1), at=lesson.classroom.deadline + timedelta(hours=1))
    assert "counts</span>" in teacher.get(lesson.page_of("1")).text
    assert "does not cover Cy (3)" in saved(teacher, lesson.page_of("3"), action="/details", team="pair").text


def test_no_change_to_the_list_silently_takes_a_teams_entry_or_disqualifies_it(database):
    lesson = open_class(database, PAIR_AND_TWO)
    lesson.hand_in("1", bomber(1))
    lesson.do_to("3", members.disqualify, "Copied")
    teacher, ann = browser_of(database, lesson.teacher), lesson.page_of("1")
    assert (
        "extends to Ann (1), Bob (2)"
        in saved(teacher, lesson.page_of("3"), action="/details", team="Pair").text
    )
    assert lesson.member("3").team == ""
    assert "would be deleted" in teacher.post(f"{ann}/removal", follow_redirects=True).text
    question = saved(teacher, ann, action="/details", team="Other")
    assert "stops counting for Bob (2)." in question.text
    agree(teacher, question)
    agree(teacher, teacher.post(f"{ann}/removal"))
    assert lesson.member("1") is None


def test_a_disqualified_student_leaves_the_ladder_and_projector_at_once(database):
    lesson = entered(database, 3, has_ladder=True)
    lesson.score()
    teacher, gone = browser_of(database, lesson.teacher), lesson.member("001").pseudonym
    assert gone in teacher.get(f"{lesson.url}/projector").text
    lesson.do_to("001", members.disqualify, "Copied")
    for page in ("ladder", "projector", "overview"):
        text = teacher.get(f"{lesson.url}/{page}").text
        assert gone not in text and lesson.member("002").pseudonym in text


@pytest.mark.parametrize("format_", ["round-robin", "knockout", "melee"])
def test_one_entry_left_is_graded_and_none_says_so(database, format_):
    lesson = entered(database, 2, setup=Setup((NANO,), format_, heat_size=3, heats_each=2))
    lesson.add(redcode("Duck", "dat 0, 0"))
    lesson.do(handouts.set_marking, Marking(10, 5, (Threshold("Duck", 1, 7),)))
    lesson.finish()
    lesson.do(classrooms.release, "results", True)
    lesson.do_to("002", members.disqualify, "Copied")
    lesson.score()
    assert [float(row["mark"]) for row in lesson.grades().values()] == [17, 0]
    lesson.do_to("001", members.disqualify, "Copied")
    lesson.score()
    assert "No entry counts" in lesson.browser("001").get(f"{lesson.url}/me").text


def test_changed_marks_name_the_student_and_a_rename_changes_none(database):
    lesson = entered(database, 3, uses_pseudonyms=False)
    lesson.finish()
    lesson.do_to("001", members.change, Student("001", "Renamed"))
    lesson.score()
    assert "Marks that changed" not in lesson.trail()
    mark = float(lesson.grades()["001"]["mark"])
    lesson.do_to("001", members.disqualify, "Copied")
    lesson.score()
    assert f"Renamed (001) {mark:.2f} → 0.00" in lesson.trail()


def test_every_link_of_a_bracket_opens_though_some_entered_under_one_rule_set(database):
    lesson = open_class(database, 4, setup=Setup(TWO_RULE_SETS, "knockout"))
    for number, rules in enumerate([None, "tiny", "nano", "tiny"], 1):
        lesson.hand_in(f"00{number}", bomber(number), rules=rules)
    lesson.finish()
    teacher = browser_of(database, lesson.teacher)

    def links_on(url):
        page = teacher.get(url)
        assert page.status_code == 200, url
        return [each.replace("&amp;", "&") for each in re.findall(r'href="([^"]*/match\?[^"]*)"', page.text)]

    assert len(duels := links_on(f"{lesson.url}/results")) == 3
    assert [links_on(badge) for duel in duels for badge in links_on(duel)]
    apart = {"stage": "round-robin", "entrant": [lesson.member(each).pseudonym for each in ("002", "003")]}
    assert "fought no match" in teacher.get(f"{lesson.url}/match", query_string=apart).text


def test_the_desk_pairs_each_rule_set_with_its_own_text(database):
    lesson = open_class(database, 1, setup=Setup(TWO_RULE_SETS))
    student = lesson.browser("001")
    student.post(f"{lesson.url}/me", data={"source": bomber(1), "rule_set": "tiny"})
    student.post(f"{lesson.url}/me", data={"source": bomber(2), "rule_set": "nano", "practise": 1})

    def opened(query):
        page = student.get(f"{lesson.url}/me{query}").text
        name = re.search(r"<textarea[^<]*?;name (.*)", page)
        return fields_of(page, "/me")["rule_set"], name and name[1].strip()

    assert [opened(query) for query in ("", "?rules=tiny", "?rules=")] == [
        ("nano", "Bomber 2"),
        ("tiny", "Bomber 1"),
        ("", None),
    ]


@pytest.mark.parametrize("starter", [";redcode\njmp 0\n", "jmp 0\nend\n"])
def test_a_warrior_below_the_starter_does_not_pass_and_the_receipt_shows_what_fights(database, starter):
    lesson = open_class(database, 1)
    student, pasted = lesson.browser("001"), starter + ";redcode\n" * ("end" not in starter) + "mov 0, 1\n"
    check_url = re.search(r'data-check-url="(.*?)"', student.get(f"{lesson.url}/me").text)[1]
    answer = student.post(check_url, json={"source": pasted}).json
    assert ("is ignored" in answer["errors"][0]["message"], answer["warnings"]) == (True, [])
    refused = student.post(f"{lesson.url}/me", data={"source": pasted})
    assert (refused.status_code, "would not fight" in refused.text, "mov 0, 1" in refused.text) == (
        422,
        True,
        True,
    )
    receipt = student.post(f"{lesson.url}/me", data={"source": "for 2\nmov 0, 1\nrof"}, follow_redirects=True)
    assert re.search(r"data-listing>(.*?)</pre>", receipt.text, re.DOTALL)[1].count("MOV.I") == 2


def test_under_pseudonyms_the_teachers_files_name_the_warrior(database):
    lesson = entered(database, 2)
    lesson.finish()
    assert [row["warrior"] for row in lesson.grades().values()] == ["Bomber 1", "Bomber 2"]
    ranking = browser_of(database, lesson.teacher).get(f"{lesson.url}/files/ranking.csv").text
    assert "Bomber 1" in ranking and "Student 1" in ranking


def test_next_terms_copy_asks_for_a_title_and_leaves_the_code_off(database):
    lesson = open_class(database)
    lesson.do(joining.set_code, False)
    teacher, url = browser_of(database, lesson.teacher), f"{lesson.url}/copy"
    assert fields_of(teacher.get(url).text)["title"] == ""
    assert "Off. Only personal links work." in saved(teacher, url, title="Autumn").text


def test_an_old_tab_does_not_undo_newer_marks_for_rank(database):
    lesson = open_class(database)
    teacher, url = browser_of(database, lesson.teacher), f"{lesson.url}/marks"
    old_tab = teacher.get(url)
    saved(teacher, url, action="/rank", first_place="80")
    saved(teacher, url, old_tab, action="/rank", last_place="40")
    assert lesson.classroom.setup.marking == Marking(80, 40)
