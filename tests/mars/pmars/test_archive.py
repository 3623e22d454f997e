import functools

import pytest

import mars
from testbed.needs import reference_records


@functools.cache
def load_files():
    return {record["file"]: record["load_file"] for record in reference_records("assembly.jsonl")}


@pytest.mark.parametrize("generic", [False, True], ids=["tuned", "generic"])
@pytest.mark.parametrize("name", ["battles.jsonl", "random-battles.jsonl"])
def test_every_battle_ends_as_in_pmars(name, generic):
    battles = reference_records(name)
    disagreements = []
    for line, battle in enumerate(battles, 1):
        rules = mars.Rules(**battle["rules"])
        sources = battle.get("sources") or [load_files()[file] for file in battle["files"]]
        warriors = [mars.assemble(source, rules) for source in sources]
        setting = {key: battle[key] for key in ("rounds", "position", "permute")}
        if mars.fight(warriors, rules, **setting, generic=generic).tallies != battle["tallies"]:
            disagreements.append(line)
    assert battles
    assert disagreements == []
