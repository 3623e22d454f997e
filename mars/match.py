"""Fight one match, which is what pMARS calls a battle. Start at fight()."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass, field

from mars.arguments import check_warriors, check_whole_numbers
from mars.engine import jobs
from mars.engine.layout import RECORD_HEAD
from mars.engine.seeds import check_position, seed_for_code, seed_for_position, varying_position
from mars.rules import Rules, RulesError
from mars.warrior import Warrior


@dataclass(frozen=True, slots=True)
class Round:
    positions: list[int]
    """Where each warrior's first instruction was loaded."""
    survivors: list[int]
    """The indexes of the warriors alive at the end, in rising order."""
    cycles: int
    """The cycle in which the round ended, counting from 1. In a cycle, each living warrior has one turn."""
    first: int
    """The warrior that had the first turn."""


@dataclass(frozen=True)
class Result:
    tallies: list[list[int]]
    """For each warrior, the rounds survived with 1, 2, ... survivors, then the rounds lost."""
    rounds: list[Round] | None = field(default=None, repr=False)
    """With `details=True`, each round in the order that pMARS plays them."""


def warm_up() -> None:
    """Load the simulator now. The first time on a machine, that compiles it."""
    jobs.kernel()


def fight(
    warriors: Sequence[Warrior],
    rules: Rules,
    rounds: int | None = None,
    position: int | None = None,
    permute: bool = False,
    threads: int | None = None,
    fixed_series: bool = False,
    progress: jobs.Progress | None = None,
    generic: bool = False,
    *,
    details: bool = False,
) -> Result:
    """Play a match as pMARS does: `position` is its -F, `permute` its -P and `fixed_series` its -f.

    `progress` gets the rounds played so far, about ten times a second, and stops the match if it raises.
    `generic` turns off every speed-up, so that tests can check that they change no result.
    """
    check_warriors(warriors, rules)
    check_whole_numbers(rounds=rounds, position=position, threads=threads)
    if fixed_series and position is not None:
        raise RulesError("give a position or ask for the fixed series, not both")
    if rounds is None:
        rounds = rules.placements if permute else 1
    seed = seed_for_code(warriors) if fixed_series else choose_seed(position, rules, permute)
    tables = match_tables(warriors, rules, seed)
    job = jobs.plan(tables, rules, len(warriors), rounds, permute)
    if generic:
        job.generic = job.in_order = True
    records = jobs.keep_records(job) if details else None
    counts = jobs.run(job, threads, progress, pspace_owners(warriors)).tallies
    columns = len(warriors) + 1
    tallies = [counts[start : start + columns].tolist() for start in range(0, len(counts), columns)]
    return Result(tallies, None if records is None else read_rounds(records, len(warriors)))


def read_rounds(records: "array[int]", warriors: int) -> list[Round]:
    rounds = []
    for start in range(0, len(records), RECORD_HEAD + warriors):
        cycles, survivor_bits, first, *positions = records[start : start + RECORD_HEAD + warriors]
        survivors = [warrior for warrior in range(warriors) if survivor_bits >> warrior & 1]
        rounds.append(Round(positions, survivors, cycles, first))
    return rounds


def choose_seed(position: int | None, rules: Rules, permute: bool) -> int:
    if position is None:
        position = varying_position(None, rules)
    check_position(position, rules)
    return int(seed_for_position(position, rules, permute))


def pspace_owners(warriors: Sequence[Warrior]) -> list[int]:
    """For each warrior, the one whose P-space it uses: the first with the same PIN, or itself."""
    pins = [warrior.pin for warrior in warriors]
    return [index if pin is None else pins.index(pin) for index, pin in enumerate(pins)]


def pack(warriors: Sequence[Warrior], rules: Rules) -> tuple["array[int]", "array[int]", "array[int]"]:
    """Lay out the warriors as the kernel reads them: the code, lengths and starts of jobs.Tables."""
    lengths = array("q", [len(warrior.code) for warrior in warriors])
    code = array("q")
    row_bytes = 3 * code.itemsize * max(lengths, default=0)
    for warrior in warriors:
        if warrior.core_size != rules.core_size:
            raise RulesError(
                f"{warrior.name!r} was assembled for a core of {warrior.core_size}, not {rules.core_size}. "
                "Assemble it under the rules of the match"
            )
        code.frombytes(warrior.numbers.ljust(row_bytes, b"\0"))
    return code, lengths, array("q", [warrior.start for warrior in warriors])


def match_tables(warriors: Sequence[Warrior], rules: Rules, seed: int) -> jobs.Tables:
    return jobs.Tables(*pack(warriors, rules), array("q", range(len(warriors))), array("q", [seed]))
