"""Read the real warriors that the benchmarks fight, from $COREWAR_ARCHIVE/warriors/HILL."""

import argparse
import os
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


def tuning_half(archive: Path, hill: str) -> list[mars.Warrior]:
    """The warriors that the kernel's profile comes from."""
    return warriors_of(archive, hill)[0::2]


def measuring_half(archive: Path, hill: str) -> list[mars.Warrior]:
    """The warriors that the kernel was never tuned on."""
    return warriors_of(archive, hill)[1::2]
