"""Read the real warriors that the benchmarks fight, from $COREWAR_ARCHIVE/warriors/HILL."""

import argparse
import os
import random
from dataclasses import replace
from pathlib import Path

import mars

# While the variable is unset its name stays in the path, so that "no such folder" errors show what to set.
DEFAULT_ARCHIVE = Path(os.environ.get("COREWAR_ARCHIVE") or "$COREWAR_ARCHIVE") / "warriors"


def options_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--archive", type=Path, default=DEFAULT_ARCHIVE, help="has a folder for each hill")
    return parser


def warriors_of(archive: Path, hill: str) -> list[mars.Warrior]:
    """The hill's archive in name order, and then today's best, where the archive has them."""
    if not (archive / hill).is_dir():
        raise SystemExit(f"{archive / hill} is not a folder. Set COREWAR_ARCHIVE to the warrior archive.")
    folders = [archive / hill, *archive.glob(f"{hill}-top")]
    entries = (entry for folder in folders for entry in mars.read_folder(folder, mars.Rules.named(hill)))
    return [entry.warrior for entry in entries if entry.warrior]


def entrants(folder: Path, rules: mars.Rules, count: int) -> list[mars.Warrior]:
    """Distinct warriors, since twins share their matches. A short archive is filled up with variants."""
    rng = random.Random(count)
    archive = [file.warrior for file in mars.read_folder(folder, rules) if file.warrior]
    rng.shuffle(archive)
    distinct = {warrior.digest: warrior for warrior in archive}
    while len(distinct) < count:
        parent = rng.choice(archive)
        code = list(parent.code)
        line = rng.randrange(len(code))
        code[line] = code[line]._replace(b=rng.randrange(rules.core_size))
        child = replace(parent, code=tuple(code))
        distinct[child.digest] = child
    return list(distinct.values())[:count]


def tuning_half(archive: Path, hill: str) -> list[mars.Warrior]:
    """The warriors that the kernel's profile comes from."""
    return warriors_of(archive, hill)[0::2]


def measuring_half(archive: Path, hill: str) -> list[mars.Warrior]:
    """The warriors that the kernel was never tuned on."""
    return warriors_of(archive, hill)[1::2]
