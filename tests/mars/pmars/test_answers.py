"""`mars` prints what pMARS 0.9.5 printed for the same command lines. record.py recorded the answers."""

import functools
import json
from pathlib import Path

import pytest

import mars
from mars import cli

FOLDER = Path(__file__).parent


def records(name):
    return [json.loads(line) for line in (FOLDER / name).read_text(encoding="utf-8").splitlines()]


@pytest.fixture(scope="module")
def warrior_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("warriors")
    for warrior in records("warriors.jsonl"):
        (folder / warrior["name"]).write_text(warrior["source"], encoding="utf-8")
    return folder


@pytest.fixture
def check_answers(warrior_folder, monkeypatch, capsys):
    monkeypatch.chdir(warrior_folder)

    def check(group):
        answers = records(f"answers/{group}.jsonl")
        assert answers
        for answer in answers:
            status, printed = cli.main(answer["command"].split()), capsys.readouterr()
            expected = (cli.BAD_WARRIOR, "") if answer["output"] is None else (0, answer["output"])
            assert (status, printed.out) == expected, f"mars {answer['command']}\n{printed.err}"

    return check


@pytest.mark.parametrize("group", ["own-assembly", "random-assembly"])
def test_every_source_assembles_as_in_pmars(check_answers, group):
    check_answers(group)


@pytest.mark.parametrize("generic", [False, True], ids=["tuned", "generic"])
@pytest.mark.parametrize("group", ["own-battles", "random-battles"])
def test_every_battle_ends_as_in_pmars(check_answers, monkeypatch, group, generic):
    monkeypatch.setattr(cli, "fight", functools.partial(mars.fight, generic=generic))
    check_answers(group)
