"""Count the daemon's hits on disguised copies, and its alarms on warriors by different authors."""

import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from statistics import fmean

import click

import mars
from benchmarks import copies
from benchmarks.archive import DEFAULT_ARCHIVE, warriors_of
from evolver.designs import designs_for
from evolver.genome.near_copies import Fingerprint
from hill.tournaments.files.roster import fold
from mars import Instruction, Mode, Modifier, Opcode, Warrior

EMPTY_CELL = Instruction(Opcode.DAT, Modifier.F, Mode.DIRECT, 0, Mode.DIRECT, 0)


def padding(warrior: Warrior, rng: random.Random, _: Sequence[Warrior]) -> Warrior:
    """Up to ten empty cells after each JMP."""
    jumps = [line for line, cell in enumerate(warrior.code) if cell.opcode is Opcode.JMP]
    for line in reversed(jumps):
        warrior = copies.insert(warrior, line + 1, [EMPTY_CELL] * rng.randint(1, 10))
    return warrior


def two_fields(warrior: Warrior, rng: random.Random, _: Sequence[Warrior]) -> Warrior:
    """Two lines get a random value in one field."""
    code = list(warrior.code)
    for line in rng.choices(range(len(code)), k=2):
        value = rng.randrange(warrior.core_size)
        code[line] = rng.choice([code[line]._replace(a=value), code[line]._replace(b=value)])
    return replace(warrior, code=tuple(code))


DISGUISES = copies.DISGUISES | {"padding": [padding], "two fields": [two_fields]}


def share_found(archive: list[Warrior], steps: list[copies.Disguise], rng: random.Random) -> float:
    found = []
    for original in archive:
        copy = original
        for step in steps:
            copy = step(copy, rng, archive)
        found.append(Fingerprint.of(copy).is_near_copy_of(Fingerprint.of(original)))
    return fmean(found)


def describe_alarms(archive: list[Warrior], rules: mars.Rules) -> str:
    prints = [(fold(warrior.author), Fingerprint.of(warrior)) for warrior in archive]
    pairs = [a.is_near_copy_of(b) for (one, a), (other, b) in combinations(prints, 2) if one != other]
    designs = [Fingerprint.of(mars.assemble(source, rules)) for source in designs_for(rules).values()]
    flagged = sum(any(design.is_near_copy_of(each) for _, each in prints) for design in designs)
    return f"{sum(pairs)} of {len(pairs):,} pairs ({fmean(pairs):.2%}); {flagged} of {len(designs)} designs"


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--archive", type=Path, default=DEFAULT_ARCHIVE)
@click.option("--seed", default=1)
def main(archive: Path, seed: int) -> None:
    print(f"{'rules':7}" + "".join(f"{name:>12}" for name in DISGUISES) + "   alarms")
    for name in ("94nop", "94x", "88", "lp", "tiny", "nano"):
        warriors = list({warrior.digest: warrior for warrior in warriors_of(archive, name)}.values())
        rng = random.Random(seed)
        rates = "".join(f"{share_found(warriors, steps, rng):12.0%}" for steps in DISGUISES.values())
        print(f"{name:7}{rates}   {describe_alarms(warriors, mars.Rules.named(name))}")


if __name__ == "__main__":
    main()
