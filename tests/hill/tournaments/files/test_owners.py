"""Whose each file is, in every layout. "?" stands for a file that must be left to the teacher."""

import random
import re
import unicodedata

import pytest

from tests.support.downloads import (
    BLIND,
    CANVAS,
    FINNISH,
    GITHUB,
    PLAIN,
    SHORT_IDS,
    WORKSHEET,
    blackboard,
    moodle,
    owners,
    sort,
)
from tests.support.tournaments import DUD

LAYOUTS = {
    "Moodle by name": (
        PLAIN,
        {moodle("Lee Ann_102"): "101", moodle("李明_7"): "104", moodle("Gus Guest_103"): "?"},
    ),
    "Moodle without folders": (PLAIN, {"Ann Lee_5_assignsubmission_file_" + moodle("Bob Roy_6"): "101"}),
    "Moodle with usernames": (PLAIN, {moodle("alee Ann Lee_5"): "101", moodle("Mary Bob Roy_6"): "?"}),
    "Moodle namesakes": (WORKSHEET, {moodle("Ann Lee_13"): "Participant 13", moodle("Ann Lee_14"): "?"}),
    "Moodle, renamed as a classmate": (WORKSHEET, {moodle("Bob Roy_11"): "?"}),
    "Moodle, a namesake off the roster": (PLAIN, {moodle("Ann Lee_1"): "?", moodle("Ann Lee_2"): "?"}),
    "Moodle, another assignment's worksheet": (WORKSHEET, {moodle("Bob Roy_52"): "Participant 12"}),
    "Moodle groups that the worksheet lacks": (WORKSHEET, {moodle("Red_11"): "?", moodle("Blue_12"): "?"}),
    "Moodle groups named as students": (
        PLAIN,
        {moodle("102_1"): "?", moodle("zm_2"): "?", moodle("Red_3"): "101 103"},
    ),
    "Moodle groups in another language": (
        FINNISH,
        {moodle("Bob Roy_12"): "Osallistuja 11 Osallistuja 13", moodle("Sini_11"): "Osallistuja 12"},
    ),
    "Moodle, anonymous": (WORKSHEET, {moodle("Participant_12"): "Participant 12"}),
    "Moodle, anonymous in German": (BLIND, {moodle("Teilnehmerin_12"): "Teilnehmer/in12"}),
    "Moodle, anonymous without a worksheet": (
        PLAIN,
        {moodle("Participant_101"): "?", moodle("Participant_102"): "?"},
    ),
    "Canvas": (
        CANVAS,
        {
            "leeann_LATE_1_900_roybob_2_901_w-1.red": "a",
            "müllerzoë_3_902_w.red": "z",
            "李明_4_903_w.red": "li",
        },
    ),
    "Canvas without accents": (CANVAS, {"mllerzo_3_902_w.red": "z", "_4_903_w.red": "li"}),
    "Canvas, a file named for Moodle": (CANVAS, {"leeann_1_900_Bob Roy_2_assignsubmission_file_w.red": "a"}),
    "Canvas, unknown groups": (CANVAS, {"red_1_900_w.red": "?", "müllerzoë_2_901_w.red": "?"}),
    "Canvas, known groups": (PLAIN, {"red_102_900_w.red": "101 103", "blue_101_901_w.red": "102 104"}),
    "Canvas, a namesake off the roster": (CANVAS, {"leeann_9_900_w.red": "?"}),
    "Canvas, anonymous": (CANVAS, {"anon_aB3xZ_900_ann.red": "?", "LATE_anon_qqqqq_901_bob.red": "?"}),
    "Canvas's number is no student ID": (PLAIN, {"leeann_102_900_w.red": "101", "guest_103_901_w.red": "?"}),
    "Blackboard": (
        PLAIN,
        {blackboard("alee", "_103.red"): "101", blackboard("b_roy"): "102", blackboard("x_zm"): "?"},
    ),
    "Brightspace": (
        PLAIN,
        {
            "102-103 - Ann Lee - Jan 2, 2027 1030 AM - Bob Roy.red": "101",
            "7-103 - Blue - Bob Roy - Jan 2, 2027 930 PM/w.red": "102 104",
            "8-103 - Gus Guest - Jan 2, 2027 930 PM - Zoë Müller.red": "?",
        },
    ),
    "Google Classroom": (
        PLAIN,
        {
            "Ann Lee - Core War.red": "101",
            "Zoë Müller - Bob Roy.red": "?",
            "Mary Bob Roy.red": "?",
            "imp.red": "?",
        },
    ),
    "Teams": (
        PLAIN,
        {
            "Submitted files/Ann Lee/War/Version 1/102.red": "101",
            "Submitted files/Gus/War/Version 1/103.red": "?",
        },
    ),
    "ILIAS": (
        PLAIN,
        {"War/Abgaben/Mueller_Zoe_zm_101/w.red": "103", "War/Abgaben/Lee_Ann_alee_4711/102.red": "101"},
    ),
    "ILIAS teams": (PLAIN, {"Team 1/Lee_Ann_alee_7/w.red": "?", "Team 2/Roy_Bob_b_roy_8/w.red": "?"}),
    "GitHub Classroom": (
        GITHUB,
        {
            "war-ann/src/102.red": "101",
            "war-b-roy/w.red": "102",
            "war-ann-x/w.red": "?",
            "war-gus/103.red": "?",
        },
    ),
    "a stamp in a student's folder": (PLAIN, {"alee/" + moodle("Bob Roy_1"): "101", "zm/w.red": "103"}),
    "unknown folders": (PLAIN, {"abc/102.red": "?", "xyz/w.red": "?"}),
    "a classmate's name after a stranger's": (
        PLAIN,
        {"Ann Lee - w.red": "101", "Gus Guest - Bob Roy.red": "?"},
    ),
    "a classmate's ID after a stranger's": (
        PLAIN,
        {"alee_a.red": "101", "zm_b.red": "103", "gus_102.red": "?"},
    ),
    "Google Forms": (
        PLAIN,
        {"a - Ann Lee.red": "101", "b - Zoë Müller.red": "103", "Bob Roy - Gus.red": "?"},
    ),
    "two senders of one name": (PLAIN, {"Bob Roy.red": "?", "Bob Roy(1).red": "?"}),
    "several versions": (PLAIN, {"101.red": "101", "101_v2.red": "101", "102.red": "102"}),
    "a course's number": (PLAIN, {"cs_101_alee.red": "101", "cs_101_zm.red": "103", "cs_101_gus.red": "?"}),
    "ILIAS with a stranger": (PLAIN, {"Lee_Ann_alee_7/w.red": "101", "Guest_Gus_gg_102/w.red": "?"}),
    "IDs that look like participants": (
        "id\nstudent1\nstudent2",
        {moodle("Participant_1"): "?", moodle("Participant_2"): "?"},
    ),
    "addresses": (PLAIN, {"ann.lee@x.test.red": "101", "BR.red": "102"}),
    "sections": (PLAIN, {"monday/101.red": "101", "monday/102_v2.red": "102", "late/103.red": "103"}),
    "one student in two folders": (PLAIN, {"a/101.red": "?", "b/101.red": "?", "c/102.red": "102"}),
    "lab groups": (PLAIN, {"Red/101.red": "101", "Red/103.red": "103", "Blue/102.red": "102"}),
    "a group or its member": (PLAIN, {"Red/101.red": "?", "Blue/w.red": "102 104"}),
    "a version is no ID": (SHORT_IDS, {"imp-1.red": "?", "imp (2).red": "?", "3.red": "3"}),
    "numbered submissions": (SHORT_IDS, {"submission_1/w.red": "?", "submission_2/w.red": "?"}),
    "numbered students": (SHORT_IDS, {"Task 3/student_1.red": "1", "Task 3/student_2.red": "2"}),
}


@pytest.mark.parametrize("top", ["", "Downloads/CS 101/"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_file_goes_to_its_sender_or_to_the_teacher(layout, top):
    roster, expected = LAYOUTS[layout]
    if top and len(set(expected.values()) - {"?"}) < 2:
        top = "Downloads/"
    files = {unicodedata.normalize("NFD", top + path): f";name {path}\n{DUD}" for path in expected}
    assert owners(sort(files, roster)) == {top + path: owner for path, owner in expected.items()}


@pytest.mark.parametrize(
    "layout",
    [
        "{name}_{n}_assignsubmission_file/{own}",
        "{name}_{n}_assignsubmission_file_{own}",
        "{sortable}_{n}_900_{own}",
        "War_{user}_attempt_2027-01-02-10-30-00_{own}",
        "{n}-5 - {name} - Jan 2, 2027 1030 AM - {own}",
        "war-{user}/{own}",
    ],
)
def test_no_name_that_a_student_chooses_changes_an_owner(layout):
    rng = random.Random(layout)
    people = {"101": ("Ann Lee", "leeann", "alee"), "103": ("Zoë Müller", "müllerzoë", "zm")}
    bait = ["Bob Roy", "102", "b_roy", "Blue", "_", " - ", "/", "_6_assignsubmission_file", "roybob_6_901_"]
    bait += [
        "_b_roy_attempt_2027-01-03-10-30-00_",
        " - Jan 3, 2027 1030 AM",
        "Submitted files/",
        "Working files/",
    ]
    for _ in range(40):
        expected = {}
        for n, (student_id, (name, sortable, user)) in enumerate(people.items(), 1):
            own = re.sub(r"/+", "/", "".join(rng.choices(bait, k=4))).strip("/") + "w.red"
            expected[layout.format(name=name, sortable=sortable, user=user, n=n, own=own)] = student_id
        assert owners(sort(dict.fromkeys(expected, DUD))) == expected
