"""Count copy detection's hits on disguised copies, and its alarms on warriors by different authors."""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import click

import mars
from benchmarks.archive import DEFAULT_ARCHIVE
from hill.tournaments.files.roster import fold
from hill.tournaments.plagiarism.copies import find_copies
from mars import Instruction, Mode, Modifier, Opcode, Warrior
from mars.instruction import signed

CLASS_SIZE = 40
COPIES_IN_CLASS = 5
NOP = Instruction(Opcode.NOP, Modifier.F, Mode.DIRECT, 0, Mode.DIRECT, 0)

Disguise = Callable[[Warrior, random.Random, Sequence[Warrior]], Warrior]


def insert(warrior: Warrior, at: int, lines: Sequence[Instruction]) -> Warrior:
    """As when lines are typed into the source: pointers to other lines follow their labels."""
    size = warrior.core_size

    def moved(line: int) -> int:
        return line + len(lines) * (line >= at)

    def follow(line: int, field: int) -> int:
        target = line + signed(field, size)
        return (moved(target) - moved(line)) % size if 0 <= target < len(warrior.code) else field

    code = [cell._replace(a=follow(n, cell.a), b=follow(n, cell.b)) for n, cell in enumerate(warrior.code)]
    return replace(warrior, code=(*code[:at], *lines, *code[at:]), start=moved(warrior.start))


def constants(warrior: Warrior, rng: random.Random, _: Sequence[Warrior]) -> Warrior:
    """A new value for every field that does not point into the warrior."""
    size, length = warrior.core_size, len(warrior.code)

    def redraw(line: int, field: int) -> int:
        return field if (line + field) % size <= length else rng.randrange(length + 1, size - length)

    code = (cell._replace(a=redraw(n, cell.a), b=redraw(n, cell.b)) for n, cell in enumerate(warrior.code))
    return replace(warrior, code=tuple(code))


def decoys(warrior: Warrior, rng: random.Random, others: Sequence[Warrior]) -> Warrior:
    """Up to ten lines of another warrior before it, and ten after."""
    warrior = insert(warrior, len(warrior.code), rng.choice(others).code[:10])
    return insert(warrior, 0, rng.choice(others).code[:10])


def no_ops(warrior: Warrior, rng: random.Random, _: Sequence[Warrior]) -> Warrior:
    for _step in range(2):
        warrior = insert(warrior, rng.randrange(len(warrior.code)), [NOP])
    return warrior


def edits(warrior: Warrior, rng: random.Random, others: Sequence[Warrior]) -> Warrior:
    """One line in ten, and at least one, becomes a line of another warrior."""
    code = list(warrior.code)
    for line in rng.sample(range(len(code)), max(1, len(code) // 10)):
        code[line] = rng.choice(rng.choice(others).code)
    return replace(warrior, code=tuple(code))


DISGUISES: dict[str, list[Disguise]] = {
    "renamed": [],
    "constants": [constants],
    "decoys": [decoys],
    "no-ops": [no_ops],
    "those three": [constants, no_ops, decoys],
    "edits": [edits],
}


def measure(archive: list[Warrior], classes: int, rng: random.Random) -> tuple[Counter[str], int, int]:
    """Hits by disguise, alarms, and the unrelated pairs among which those were raised."""
    hits: Counter[str] = Counter()
    alarms = pairs = 0
    for _ in range(classes):
        honest = {f"own {n}": warrior for n, warrior in enumerate(rng.sample(archive, CLASS_SIZE))}
        strangers = {
            (a, b) for a, b in combinations(honest, 2) if fold(honest[a].author) != fold(honest[b].author)
        }
        pairs += len(strangers)
        alarms += sum(
            bool({(s.entrant, s.other), (s.other, s.entrant)} & strangers) for s in find_copies(honest)
        )
        for name, steps in DISGUISES.items():
            copies = {f"copy {n}": honest[f"own {n}"] for n in range(COPIES_IN_CLASS)}
            for step in steps:
                copies = {label: step(warrior, rng, archive) for label, warrior in copies.items()}
            found = {frozenset((each.entrant, each.other)) for each in find_copies(honest | copies)}
            hits[name] += sum(frozenset((f"own {n}", f"copy {n}")) in found for n in range(COPIES_IN_CLASS))
    return hits, alarms, pairs


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--archive", type=Path, default=DEFAULT_ARCHIVE)
@click.option("--classes", default=20)
@click.option("--seed", default=1)
def main(archive: Path, classes: int, seed: int) -> None:
    print(f"{'rules':7}" + "".join(f"{name:>13}" for name in DISGUISES) + "   alarms among different authors")
    for name in ("94nop", "88", "tiny", "nano"):
        files = mars.read_folder(archive / name, mars.Rules.named(name))
        warriors = list({file.warrior.digest: file.warrior for file in files if file.warrior}.values())
        hits, alarms, pairs = measure(warriors, classes, random.Random(seed))
        rates = "".join(f"{hits[disguise] / (classes * COPIES_IN_CLASS):13.0%}" for disguise in DISGUISES)
        print(f"{name:7}{rates}   {alarms} of {pairs:,} pairs ({alarms / pairs:.2%})")


if __name__ == "__main__":
    main()
