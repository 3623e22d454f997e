from importlib.resources import files

import pytest

import mars
from hill.koth.starters import starter_sources

TEMPLATES = [
    pytest.param(key, file, id=f"{key}-{file.name}")
    for key in ("tiny", "94nop")
    for file in sorted((files("evolver") / "templates" / key).iterdir(), key=lambda file: file.name)
]


@pytest.mark.parametrize(("key", "file"), TEMPLATES)
def test_a_template_assembles_cleanly_and_beats_the_classic_starters_as_it_stands(key, file):
    rules = mars.Rules.named(key)
    template = mars.assemble(file.read_text(encoding="utf-8"), rules)
    rivals = [mars.assemble(source, rules) for source in starter_sources(key)]
    classic = [rival for rival in rivals if rival.name in ("Pebble", "Carousel", "Night Porter", "Confetti")]
    tallies = [mars.fight([template, rival], rules, rounds=30, position=400).tallies[0] for rival in classic]
    wins, _, losses = map(sum, zip(*tallies, strict=True))
    assert template.warnings == ()
    assert wins > losses
