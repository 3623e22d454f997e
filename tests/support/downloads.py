"""Rosters, and builders of course systems' downloads."""

import io

from hill.tournaments.files.download import read_download
from hill.tournaments.files.hand_ins import sort_download
from hill.tournaments.files.mapping import read_mapping
from hill.tournaments.files.roster import read_roster
from hill.tournaments.model import RuleSet, Setup
from tests.support.tournaments import zipped

SETUP = Setup((RuleSet.named("nano"),))
PLAIN = """Student ID,First name,Last name,Username,Email,Group
101,Ann,Lee,alee,ann.lee@x.test,Red
102,Bob,Roy,b_roy,br@x.test,Blue
103,Zoë,Müller,zm,zm@x.test,Red
104,明,李,li,li@x.test,Blue"""
SHORT_IDS = "id,name\n1,Ann Lee\n2,Bob Roy\n3,Cy Dee"
WORKSHEET = """Identifier,Full name,Status,Grade,Maximum Grade
Participant 11,Ann Lee,,,100.00
Participant 12,Bob Roy,,,100.00
Participant 13,Ann Lee,,,100.00"""
FINNISH = """Tunniste,Koko nimi,Tila,Ryhmä,Arviointi,Maksimiarvosana
Osallistuja 11,Ann Lee,Palautettu,Bob Roy,,"100,00"
Osallistuja 12,Bob Roy,Palautettu,Sini,,"100,00"
Osallistuja 13,Cy Dee,Palautettu,Bob Roy,,"100,00"
"""
BLIND = "ID,Status,Bewertung,Bestwertung\nTeilnehmer/in11,,,100\nTeilnehmer/in12,,,100"
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section
"Lee, Ann",1,a,ann,A
"Roy, Bob",2,b,bob,A
"Müller, Zoë",3,z,zoe,A
"李, 明",4,,li,A"""
GITHUB = "identifier,github_username,github_id,name\n101,ann,9001,Bob Roy\n102,b-roy,9002,\n103,,,"


def moodle(owner, file="w.red"):
    return f"{owner}_assignsubmission_file/{file}"


def blackboard(user, file="_w.red", day=2):
    return f"Core_War_{user}_attempt_2027-01-0{day}-10-30-00{file}"


def sort(files, roster=PLAIN, mapping=None):
    sent, students = read_download(io.BytesIO(zipped(files))), read_roster(roster.encode())
    settled = read_mapping(mapping.encode(), [file.path for file in sent], students) if mapping else None
    return sort_download(sent, SETUP, students, settled)


def owners(found):
    placed = {
        file.path: " ".join(s.id for s in each.students) for each in found.hand_ins for file in each.files
    }
    return placed | dict.fromkeys(found.unplaced, "?")
