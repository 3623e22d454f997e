"""The real warriors that the benchmarks fight: a folder with a subfolder for each hill."""

import argparse
from pathlib import Path

import mars

DEFAULT_ARCHIVE = Path(__file__).resolve().parents[2] / "shared" / "reference" / "warriors"


def options_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--archive", type=Path, default=DEFAULT_ARCHIVE, help="has a folder for each hill")
    return parser


def warriors_of(archive: Path, hill: str) -> list[mars.Warrior]:
    """The hill's archive in name order, and then today's best, where the archive has them."""
    folders = [archive / hill, *archive.glob(f"{hill}-top")]
    entries = (entry for folder in folders for entry in mars.read_folder(folder, mars.Rules.named(hill)))
    return [entry.warrior for entry in entries if entry.warrior]


def tuning_half(archive: Path, hill: str) -> list[mars.Warrior]:
    """The warriors that the kernel's profile comes from."""
    return warriors_of(archive, hill)[0::2]


def measuring_half(archive: Path, hill: str) -> list[mars.Warrior]:
    """The warriors that the kernel was never tuned on."""
    return warriors_of(archive, hill)[1::2]
