"""`evolve`, `optimize` and `world` obey any rules, and `optimize` its marks and weights."""

import re
from random import Random

import numpy as np
import pytest

import mars
from evolver.search.arena import Arena, totals
from evolver.search.state import load_checkpoint
from evolver.world.champions import pick_champions
from evolver.world.storage import load_world
from hill.web.app import create_app
from testbed.servers import serving
from tests.corehill.commands.test_evolve_and_optimize import corehill
from tests.support.evolver import NANO, OPPONENTS, STONE, genome, opponents
from tests.support.hills import fill, imp, make_hill

SOLE_SURVIVOR = "(S==1)*3"
SMALL_WORLD = ["--preset", "ales", "--set", "width=8", "--set", "height=8", "--ticks", 5]


@pytest.fixture
def rivals(tmp_path):
    for name, source in OPPONENTS.items():
        (tmp_path / "rivals" / f"{name}s").mkdir(parents=True)
        (tmp_path / "rivals" / f"{name}s" / "one.red").write_text(source)
    return tmp_path / "rivals"


@pytest.fixture
def optimize(tmp_path, rivals):
    def run(*options, source=STONE, header="nano"):
        (tmp_path / "mine.red").write_text(f";redcode-{header}\n{source}")
        return corehill(
            "optimize",
            tmp_path / "mine.red",
            "--opponents",
            rivals,
            "--generations",
            3,
            "--seed",
            1,
            *options,
        )

    return run


def exact_score(source, rival, formula="(W*W-1)/S"):
    warriors = [mars.assemble(source, NANO), mars.assemble(OPPONENTS[rival], NANO)]
    result = mars.fight(warriors, NANO, rounds=NANO.placements, permute=True)
    return 100 * mars.score.scores(result.tallies, formula)[0] / NANO.placements


def listed(result):
    """Each row's score, margin and step."""
    return [
        tuple(map(float, row)) for row in re.findall(r"^ *([\d.]+) +([\d.]+) +(\d+)", result.stderr, re.M)
    ]


def test_optimize_obeys_the_redcode_line_or_asks_for_rules(optimize):
    assert "Rules: nano (-s 80 " in optimize().stderr
    assert "'mini', which is no classic one" in optimize(header="mini").stderr


@pytest.mark.parametrize("formula", ["(W*W-1)/S", SOLE_SURVIVOR])
def test_the_best_few_have_their_true_weighted_scores(optimize, formula):
    result = optimize("--weight", "imps=3", "--weight", "Clears/=0", "--best", 3, "--formula", formula)
    assert "imps: 1 of 3 opponents, weight 3, 75% of the score" in result.stderr
    rows = listed(result)
    assert len(rows) == 4  # with the original
    for score, margin, step in rows:
        source = STONE.replace("40", f"{step:.0f}")
        true = (3 * exact_score(source, "imp", formula) + exact_score(source, "dwarf", formula)) / 4
        assert (score, margin) == (pytest.approx(true, abs=0.051), 0)
    assert f"step equ {rows[0][2]:.0f} " in result.stdout


def test_a_style_is_a_group_too(optimize):
    assert "imp: 1 of 3 opponents, weight 2, 50%" in optimize("--weight", "imp=2").stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--weight", "papers=2"], "no opponent is in the group 'papers'"),
        (["--weight", "imps=0.5"], "whole number"),
        (["--weight", "rivals=0"], "leave no opponent"),
        (["--formula", "S"], "pays 1 for a win and 2 for a tie"),
    ],
)
def test_what_cannot_be_obeyed_is_refused(optimize, options, cause):
    result = optimize(*options)
    assert result.exit_code and cause in result.stderr and not result.stdout


def test_the_result_keeps_to_a_mark_that_rules_out_the_written_value(optimize):
    result = optimize(source=STONE.replace("40 ; tune 1..79", "43 ; tune: 20..40 step 20"))
    assert mars.assemble(result.stdout, NANO).code[0].a in (20, 40)
    assert "its mark does not allow 43" in result.stderr


@pytest.mark.parametrize(("rounds", "copies"), [(48, 1), (180, 1), (120, 40)])
def test_margins_cover_the_true_score(rounds, copies):
    arena, stone = Arena(NANO, opponents() * copies, 1), [genome(STONE.replace("40", "23"))]
    [true] = arena.score(stone, arena.sample(10**6, Random(0)))
    errors, margins = [], []
    for seed in range(200):
        results = arena.fight(stone, sample := arena.sample(rounds, Random(seed)))
        errors.append(abs(arena.scores(totals(results))[0] - true))
        margins.append(arena.margins(results, sample)[0])
    assert np.mean(np.less_equal(errors, margins)) > 0.9 and np.mean(margins) < 5 * np.mean(errors)


@pytest.mark.parametrize(("command", "options"), [("evolve", ["--generations", 1]), ("world", SMALL_WORLD)])
def test_an_option_file_is_obeyed_and_resumed(command, options, tmp_path):
    (tmp_path / "contest.opt").write_text(f"-s 96\n-c 500\n-p 20\n-l 6\n-= {SOLE_SURVIVOR}\n")
    rules, again = ["--rules", tmp_path / "contest.opt"], [command, "--out", tmp_path, *options, "--resume"]
    for result in (corehill(*again[:-1], *rules), corehill(*again), corehill(*again, *rules)):
        assert result.exit_code == 0 and "(-s 96 -c 500 -p 20 -l 6" in result.stdout
        assert f"scored by {SOLE_SURVIVOR}" in result.stdout
    for change in (["--rules", "nano"], ["--core-size", 80], ["--formula", "3/S"]):
        assert "The rules differ" in corehill(*again, *change).stderr
    assert next(tmp_path.glob("*.red")).read_text().startswith(";redcode\n")
    if command == "evolve":
        state = load_checkpoint(tmp_path / "checkpoint.json")
        rules, rivals, champion = state.rules, state.opponents, state.champion.individual
    else:
        world = load_world(tmp_path / "world.npz")
        rules, rivals = world.rules, world.state.opponents
        champion = pick_champions(world)[0]
    arena = Arena(rules, rivals)
    wins, ties, losses, _ = totals(arena.fight([champion.genome], arena.sample(10**6, Random(0))))[0]
    assert champion.score == pytest.approx(300 * wins / (wins + ties + losses), abs=5 * (command == "world"))


def test_a_hills_url_gives_rules_and_opponents(database, tmp_path):
    make_hill(database)
    fill(database, [imp(1), imp(2)], publish=True)
    with serving(create_app(database)) as server:
        url = f"{server}/hills/test"
        result = corehill("evolve", "--rules", url, "--opponents", url, "--generations", 1, "--out", tmp_path)
    assert "Rules: test (" in result.stdout
    assert len(load_checkpoint(tmp_path / "checkpoint.json").opponents) == 2
    assert (tmp_path / "best.red").read_text().startswith(";redcode-test\n")
