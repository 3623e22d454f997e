import pytest

import mars

SOURCES = {
    "paper": "spl 1\nspl 1\nsilk spl @0, CORESIZE / 5 + 1\nmov }silk, >silk\nmov 1, <-9\ndat 0",
    "stone": "add #12, 3\nmov 2, @2\njmp -2\ndat 0, 0",
    "scanner": "add #7, 1\njmz.f -1, 12\nmov 2, >-1\njmp -1\ndat 0",
    "imp": "mov 0, 1",
    "clear": "mov 2, >2\njmp -1\ndat 0, 3",
    "other": "jmp 0",
}


@pytest.mark.parametrize("core_size", [200, 800, 8000, 55_440])
@pytest.mark.parametrize("style", mars.STYLES)
def test_each_style_is_known_in_any_core(style, core_size):
    rules = mars.Rules(core_size, max_length=20)
    assert mars.style_of(mars.assemble(SOURCES[style], rules), rules) == style


def test_a_quickscan_and_a_boot_do_not_hide_a_stone():
    quickscan = "".join(f"seq {100 * line}, {100 * line + 50}\ndat 0\n" for line in range(2, 30))
    boot = "mov 5, 505\n" * 4 + "jmp 501\n"
    assert (
        mars.style_of(mars.assemble(quickscan + boot + SOURCES["stone"], mars.Rules()), mars.Rules())
        == "stone"
    )


def test_a_niche_counts_only_the_processes_that_fit_and_each_cell_once():
    rules = mars.Rules(max_cycles=50, max_processes=8)
    warriors = [mars.assemble(source, rules) for source in ("spl 0\njmp -1", "mov 0, 1")]
    assert mars.niches_of(warriors, rules, position=4000) == [mars.Niche(7, 2), mars.Niche(0, 51)]


def test_styles_in_a_batch_are_those_of_each_warrior_alone():
    rules = mars.Rules.named("tiny")
    sources = [
        "mov 0, 1",
        "dat 0, 0",
        "mov 2, <-1\njmp -1",
        "add #12, 3\nmov 2, @2\njmp -2",
        "add #7, 1\njmz -1, 9",
    ]
    warriors = [mars.assemble(source, rules) for source in sources] * 7
    assert mars.styles_of(warriors, rules) == ["imp", "other", "clear", "stone", "scanner"] * 7
