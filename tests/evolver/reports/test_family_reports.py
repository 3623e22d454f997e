import shutil
from copy import copy

import mars
from evolver.reports.families import FamilyMatches, family_champions
from evolver.reports.run_folder import RunFolder
from evolver.search.population import Individual
from evolver.search.state import Champion
from evolver.search.upgrade import upgrade_first_format
from mars.score import DEFAULT_FORMULA
from tests.support.evolver import NANO, genome, opponents, small_state

DUD = genome("dat 0, 0")


def with_families(state, names):
    genomes = [*opponents(), DUD]
    state.family_champions = {
        name: Champion(Individual(number, code, 200 - number), 0, 77.7, [])
        for number, (name, code) in enumerate(zip(names, genomes, strict=False), start=1)
    }
    state.champion = state.family_champions[names[0]]
    return state


def files_in(folder):
    return sorted(path.name for path in (folder / "families").iterdir())


def test_the_files_follow_the_families_even_across_a_resume(tmp_path):
    state = with_families(small_state(), ["a", "b", "c"])
    RunFolder(tmp_path, state).save()
    assert files_in(tmp_path) == ["a.red", "b.red", "c.red"]
    folder = RunFolder(tmp_path, with_families(state, ["c", "d"]))
    folder.save()
    assert files_in(tmp_path) == ["c.red", "d.red"]
    with_families(state, ["c", "e"])
    folder.save_if_due()
    assert files_in(tmp_path) == ["c.red", "e.red"]
    assert genome((tmp_path / "families/c.red").read_text()) == opponents()[0]


def test_files_that_a_user_added_copied_or_changed_stay_as_they_are(tmp_path):
    state, families = with_families(small_state(), ["a", "b", "c"]), tmp_path / "families"
    folder = RunFolder(tmp_path, state)
    folder.save()
    shutil.copy(families / "a.red", families / "keep.red")
    for name in ("b.red", "d.red"):
        (families / name).write_text("; mine")
    with_families(state, ["d", "c"])
    folder.save()
    assert files_in(tmp_path) == ["b.red", "c.red", "d.red", "keep.red"]
    assert {(families / name).read_text() for name in ("b.red", "d.red")} == {"; mine"}
    assert folder.skipped == [families / "d.red"]


def test_names_from_a_checkpoint_stay_in_the_folder_and_out_of_the_code(tmp_path):
    state = with_families(small_state(), ["../../up", "UP", "<b>\x1b[2J\ndat 0", "/"])
    RunFolder(tmp_path, state).save()
    assert files_in(tmp_path) == ["b-2j-dat-0.red", "unnamed.red", "up-2.red", "up.red"]
    assert genome((tmp_path / "families/b-2j-dat-0.red").read_text()) == opponents()[2]


def test_an_upgraded_state_without_families_shows_its_champion():
    state = with_families(small_state(), ["a"])
    state.family_champions = {}
    upgrade_first_format(state)
    assert list(family_champions(state).values()) == [state.champion]


def test_the_report_shows_real_matches_and_costs_the_run_nothing(tmp_path):
    state = with_families(small_state(), ["a", "b", "c", "dud"])
    work = copy(state.work)
    RunFolder(tmp_path, state).save()
    page = (tmp_path / "report.html").read_text()
    assert page.count("77.7</b> held out") == 4
    assert page.partition("4. dud</a>")[2].count('<td class="lost">0</td>') == 3
    assert state.work == work


def test_the_table_agrees_with_a_match_of_all_placements():
    _, dwarf, clear = opponents()
    table = FamilyMatches(NANO, DEFAULT_FORMULA).table([dwarf, clear])
    result = mars.fight([dwarf.warrior(NANO), clear.warrior(NANO)], NANO, rounds=142, permute=True)
    points = [3 * wins + ties for wins, ties, _ in result.tallies]
    assert [round(score * 1.42) for score in (table[0][1], table[1][0])] == points


def test_the_table_repeats_in_any_order_and_fights_no_pair_twice(monkeypatch):
    rules = mars.Rules.named("tiny")
    genomes, fought, fight = opponents(rules), [], FamilyMatches._fight
    whole = FamilyMatches(rules, DEFAULT_FORMULA).table(genomes)
    monkeypatch.setattr(FamilyMatches, "_fight", lambda *call: fought.append(call) or fight(*call))
    matches = FamilyMatches(rules, DEFAULT_FORMULA)
    matches.table(genomes[:2])
    assert [row[::-1] for row in matches.table(genomes[::-1])[::-1]] == whole
    assert len(fought) == 3
