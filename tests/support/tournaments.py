"""Builders for tournament tests."""

import io
import random
import zipfile

import mars
from hill.tournaments.judging import judge
from hill.tournaments.local import play
from hill.tournaments.model import Entry, RuleSet, Setup, Tournament

IMP = ";name Imp\nmov 0, 1\n"
DUCK = ";name Duck\njmp 0\n"
DUD = ";name Dud\ndat 0, 0\n"


def bomber(step):
    return f";name Bomber {step}\nadd #{step}, 3\nmov 2, @2\njmp -2\ndat #0, #0\n"


def bombers(count):
    steps = random.Random(count).sample(range(3, 78), count)
    return {f"student {number:02}": bomber(step) for number, step in enumerate(steps)}


def entries(sources, rule_sets):
    return tuple(
        Entry(entrant, {each.name: mars.assemble(source, each.rules) for each in rule_sets})
        for entrant, source in sources.items()
    )


def tournament(sources, rules=("nano",), rounds=20, seed="s", opponents=None, **options):
    rule_sets = tuple(RuleSet.named(name, rounds) for name in rules)
    return Tournament(
        Setup(rule_sets, **options), seed, entries(sources, rule_sets), entries(opponents or {}, rule_sets)
    )


def outcome(contest, threads=1):
    return judge(contest, play(contest, threads))


def scores(table):
    return {row.entrant: row.score for row in table}


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()
