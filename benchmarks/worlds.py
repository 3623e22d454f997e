"""The experiments of docs/world-experiments.md. All but `speed` repeat exactly."""

import multiprocessing
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

import numpy as np

import mars
from benchmarks.archive import options_parser
from benchmarks.breeding_cores import timing_kernel
from benchmarks.strength import SCENARIOS, Archive, breed
from evolver.genome import Genome
from evolver.world import census
from evolver.world.champions import PICKING_TICKS, pick_champions
from evolver.world.engine import World
from evolver.world.folder import WorldFolder
from evolver.world.founding import new_world, warm_up
from evolver.world.plan import make_plan
from evolver.world.presets import PRESETS
from evolver.world.report import champion_source

SAMPLE_TICKS = 50
SMALL, LARGE = "width=32 height=32", "width=100 height=100"
MEMORY_READINGS, GENOTYPES_A_READING = 8, 15_000
BOOM_AND_CRASH = (
    "hunter_share=0 grazer_share=0.02 density=0.1 nutrients=8 prey_each=0 appetite=1 meet_chance=0 "
    "breath=1 choking_cost=1 ambush_chance=1 rounds=1"
)
Rows = Iterator[Sequence[object]]


def begin(preset: str, seed: int, changes: str = "", opponents: Sequence[Genome] = ()) -> World:
    return new_world(make_plan(preset, "nano", seed, changes.split()), opponents=opponents)


def samples(world: World, last_tick: int, every: int = SAMPLE_TICKS) -> Iterator[np.ndarray]:
    """The living, now and then, until that tick or extinction."""
    while world.state.tick < last_tick and world.population:
        world.step()
        if world.state.tick % every == 0:
            yield world.grid.creatures[world.living]


def apilar(seeds: Sequence[int], ticks: int = 10_000) -> Rows:
    yield "Deaths", "Seed", "Ancestor's turns", "Commonest turns", "Its lines", "Generation", "Late births"
    kinds = {"random, in battle": "", "in battle": "death_chance=0", "none": "death_chance=0 meet_chance=0"}
    for kind, changes in kinds.items():
        for seed in seeds:
            world = begin("apilar", seed, f"{SMALL} {changes}")
            traits, island = world.grid.traits, world.grid.islands[0]
            ancestor = traits["gestation"][0]
            list(samples(world, ticks // 2, ticks))
            births = island["births"]
            *_, members = samples(world, ticks, ticks)
            commonest = traits[np.bincount(members["genotype"]).argmax()]
            generation, late = round(members["generation"].mean()), island["births"] - births
            yield kind, seed, ancestor, commonest["gestation"], commonest["length"], generation, late


def organisms(seeds: Sequence[int], ticks: int = 4000) -> Rows:
    yield "Food chance", "Learning", "Seed", "Creatures", "Move threshold", "Breed threshold"
    for learning in ("", "learning_step=0"):
        for food in (0.003, 0.03):
            for seed in seeds:
                world = begin("organisms", seed, f"{SMALL} food_chance={food} {learning}")
                late = [members for members in samples(world, ticks) if 2 * world.state.tick > ticks]
                means = census.means(world, np.concatenate(late)) if world.population else {}
                thresholds = (means.get(f"{name}_threshold", "died out") for name in ("move", "breed"))
                yield food, not learning, seed, round(fmean(map(len, late or [()]))), *thresholds


def crash(seeds: Sequence[int], ticks: int = 5000) -> Rows:
    yield "Seed", "Most algae", "at tick", "Most grazers", "at tick", "Last alga", "Least oxygen", "Ends at"
    for seed in seeds:
        world = begin("ales", seed, BOOM_AND_CRASH)
        island = world.grid.islands[0]
        full = island["free_oxygen"]
        counts = [
            [*np.bincount(one["species"], minlength=2), island["free_oxygen"]]
            for one in samples(world, ticks, 1)
        ]
        algae, grazers, oxygen = np.array(counts).T
        peaks = (algae.max(), algae.argmax() + 1, grazers.max(), grazers.argmax() + 1)
        ending = "never" if world.population else world.state.tick
        yield seed, *peaks, np.flatnonzero(algae)[-1] + 1, f"{oxygen.min() / full:.0%}", ending


def ales(seeds: Sequence[int], ticks: int = 100_000, changes: str = "") -> Rows:
    yield "Seed", "All three last", "Algae", "Grazers", "Hunters", "Hunters' generation"
    for seed in seeds:
        world, counts = begin("ales", seed, changes), []
        for members in samples(world, ticks):
            counts.append(np.bincount(members["species"], minlength=3))
            if not counts[-1].all():
                break
            generation = round(members["generation"][members["species"] == 2].mean())
        spans = (f"{level.mean():.0f} ({level.min()} to {level.max()})" for level in np.array(counts).T)
        yield seed, world.state.tick, *spans, generation


def champions(seeds: Sequence[int], folder: Path, turns: float) -> Rows:
    """The turns that pick a world's champions count against its budget."""
    yield "Bred by", "Seed", "nano-top", "Held out", "Billion turns"
    archive = Archive(folder, "nano")
    for seed in seeds:
        run = archive.new_run(SCENARIOS["nano"], seed, "islands", 1)
        bred = {"the default evolver": (breed(run, 0, turns), run.state.work.turns)}
        for preset in PRESETS:
            world = begin(preset, seed, opponents=run.state.opponents)
            state = world.state
            while state.work.turns + state.picking_work.turns < turns and world.population:
                world.step()
                if state.tick % PICKING_TICKS == 0:
                    state.champions = pick_champions(world)
            source = champion_source(world, pick_champions(world)[0])
            bred[preset] = source, state.work.turns + state.picking_work.turns
        for name, (source, spent) in bred.items():
            scores = (f"{archive.score(source, group, 1):.1f}" for group in (archive.top, archive.held_out))
            yield name, seed, *scores, f"{spent / 1e9:.2f}"


def speed(seeds: Sequence[int], ticks: int = 4000) -> Rows:
    """100 by 100, as the command runs it. Each run has a process, so that none inherits another's memory."""
    yield "Preset", "Ticks a second", "In the kernel", f"Resident MB, every {GENOTYPES_A_READING:,} genotypes"
    with multiprocessing.get_context("fork").Pool(1, maxtasksperchild=1) as pool:
        for preset in PRESETS:
            timing = pool.apply(_timing, (preset, seeds[0], ticks))
            yield preset, *timing, pool.apply(_memory, (preset, seeds[0]))


@contextmanager
def _large_world(preset: str, seed: int, changes: str = "") -> Iterator[WorldFolder]:
    warm_up(preset)
    with tempfile.TemporaryDirectory() as folder:
        yield WorldFolder(Path(folder), begin(preset, seed, f"{LARGE} {changes}"))


def _timing(preset: str, seed: int, ticks: int) -> tuple[int, str]:
    """Picking champions is left out, so that only the creatures' battles count as the kernel's time."""
    no_champions = patch("evolver.world.folder.pick_champions", return_value=[])
    with _large_world(preset, seed) as output, no_champions, timing_kernel() as calls:
        began = time.perf_counter()
        output.run(ticks)
        seconds = time.perf_counter() - began
    return round(output.world.state.tick / seconds), f"{sum(calls) / seconds:.0%}"


def _memory(preset: str, seed: int) -> str:
    """It is genotypes and their ancestry that could pile up, so this run makes as many as it can."""
    sizes: list[int] = []
    mutation_chance = 0.4 if PRESETS[preset].ancestor else 1  # replicators need some faithful children

    def has_all_readings() -> bool:
        if output.world.state.lineage.last_id // GENOTYPES_A_READING > len(sizes):
            sizes.append(round(_resident_bytes() / 1e6))
        return len(sizes) == MEMORY_READINGS

    with _large_world(preset, seed, f"rounds=2 mutation_chance={mutation_chance}") as output:
        output.run(10**9, has_all_readings)
    return ", ".join(map(str, sizes))


def _resident_bytes() -> int:
    return 1024 * int(Path("/proc/self/status").read_text().split("VmRSS:")[1].split()[0])


EXPERIMENTS: dict[str, Callable[..., Rows]] = {
    **{each.__name__: each for each in (speed, apilar, organisms, crash, ales, champions)},
    "no_ambush": partial(ales, changes="ambush_chance=0"),
    "unchecked": partial(ales, changes="ambush_chance=0 prey_each=0"),
}


def main() -> None:
    parser = options_parser(__doc__)
    parser.add_argument("experiment", nargs="?", choices=list(EXPERIMENTS), default="speed")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5])
    parser.add_argument("--ticks", type=int, help="in place of the experiment's own length")
    parser.add_argument("--turns", type=float, default=5e8, help="the budget of each run in `champions`")
    options = parser.parse_args()
    extra = [options.ticks] if options.ticks else []
    if options.experiment == "champions":
        extra = [options.archive, options.turns]
    mars.warm_up()
    for row in EXPERIMENTS[options.experiment](options.seeds, *extra):
        print("|", " | ".join(map(str, row)), "|", flush=True)


if __name__ == "__main__":
    main()
