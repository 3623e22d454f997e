"""Count the tries in which a probe reads a private dwarf's constants on a tiny hill. Nothing is timed."""

import tempfile
from contextlib import closing
from pathlib import Path

import mars
from hill.accounts.ownership import Identity
from hill.koth.hills import create_hill
from hill.koth.submit import Channel, Submission, submit
from hill.reports.challenges import find_challenge, report_of
from hill.reports.matches import Opponent
from hill.rules.terms import Terms
from hill.settings import Settings
from hill.storage.database import Database
from worker.loop import Worker
from worker.settling import settle_complete_jobs

TERMS = Terms.named("tiny", size=1)
DWARF = "add.ab #84, 3\nmov.i 2, @2\njmp -2, 317\ndat #555, #36"
CONSTANTS = [84, 3, 2, 2, 798, 317, 555]  # the eighth changes as the dwarf runs
FIXED_ADDRESS = 400
LUCKY_SCORE = 30  # a scan that takes a bomb for the dwarf wins a few rounds too

# Each way of finding the dwarf leaves `pointer` one past its first cell.
FINDERS = {
    "fixed address": (f"jmn.f die, pointer + {FIXED_ADDRESS - 1}\njmz.f die, >pointer", FIXED_ADDRESS),
    "scanning": ("jmz.f 0, >pointer\njmz.f -1, @pointer", 20),  # a lone cell is a bomb
}
# It kills the dwarf only if the constant is at least `guess`, so each win says so.
PROBE = """
pointer dat 0, {first_cell}
start   {finder}
        add.ab #{line} - 1, pointer
        slt.{modifier} @pointer, #{guess}
        jmp attack
die     dat 0, 0
attack  sub.ab #{line}, pointer
        for 3
        mov.i die, >pointer
        rof
        djn.b 0, #4
        end start
"""


def fight(database: Database, submission: Submission) -> list[Opponent]:
    public_id = submit(database, submission).challenge.public_id
    settle_complete_jobs(database)
    while Worker(database).fight_next():
        settle_complete_jobs(database)
    with database.read() as session:
        return report_of(session, find_challenge(session, public_id)).opponents


def met_at_fixed_address(result: Opponent) -> bool:
    """Whether a round had the placement that the probe needs. The match's options tell anyone."""
    options = result.pmars_options.split()
    if "-P" in options:
        return True
    rounds, position = (int(options[options.index(flag) + 1]) for flag in ("-r", "-F"))
    dummy = mars.assemble("dat 0, 0", TERMS.rules)
    played = mars.fight([dummy, dummy], TERMS.rules, rounds, position, details=True).rounds
    return any(each.positions[1] == FIXED_ADDRESS for each in played)


def read_constants(database: Database, probe: str, trial: bool) -> tuple[list[int], int]:
    """The constants as bisecting finds them, and the tries that it took."""
    finder, first_cell = FINDERS[probe]
    found, tries = [], 0
    for index in range(len(CONSTANTS)):
        low, high = 0, TERMS.rules.core_size - 1
        while low < high:
            guess = (low + high + 1) // 2
            field = {"line": index // 2, "modifier": "b" if index % 2 else "ab"}
            source = PROBE.format(finder=finder, first_cell=first_cell, guess=guess, **field)
            (result,) = fight(database, Submission(source, "tiny", Identity(), trial=trial))
            tries += 1
            if probe == "scanning" or met_at_fixed_address(result):
                is_at_least = result.score > LUCKY_SCORE if probe == "scanning" else result.wins > 0
                low, high = (guess, high) if is_at_least else (low, guess - 1)
        found.append(low)
    return found, tries


def measure(probe: str, trial: bool) -> tuple[list[int], int]:
    with tempfile.TemporaryDirectory() as folder:
        unlimited = {"private_tries_per_day": 10**6, "submissions_per_hour": 10**6}
        settings = Settings(data=Path(folder), database_url=None, broker_url=None).model_copy(
            update=unlimited
        )
        with closing(Database.open(settings)) as database:
            with database.write() as session:
                create_hill(session, "tiny", TERMS)
            fight(database, Submission(DWARF, "tiny", channel=Channel.IMPORT))
            return read_constants(database, probe, trial)


if __name__ == "__main__":
    for probe in FINDERS:
        for trial in (True, False):
            found, tries = measure(probe, trial)
            right = sum(each == constant for each, constant in zip(found, CONSTANTS, strict=True))
            way = "trials" if trial else "challenges"
            print(f"{probe}: {right} of {len(CONSTANTS)} constants in {tries} {way}")
