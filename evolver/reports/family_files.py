"""Keep families/ up to date, and touch no file that the run did not write. Start at write_family_files()."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

from evolver.files import write_whole
from mars import MAX_SOURCE_BYTES

FAMILIES = "families"
RECORD = ".families"
"""Beside that folder: a hash of the name and content of each file that the run wrote there."""


def has_foreign_families(out: Path) -> bool:
    return (out / FAMILIES).exists() and not (out / RECORD).exists()


def write_family_files(out: Path, sources: Mapping[str, str]) -> list[Path]:
    """Write each source, and remove the files of other families. Returns the files that were in the way."""
    folder, record = out / FAMILIES, out / RECORD
    recorded = set(record.read_bytes().split()) if record.exists() else set()
    present = {path: _hash_of_file(path) for path in folder.glob("*.red")}
    ours = {path: digest for path, digest in present.items() if digest in recorded}
    wanted = {folder / f"{name}.red": source.encode() for name, source in sources.items()}
    hashes = {path: _hash(path, content) for path, content in wanted.items()}
    # The record comes first and lists both old and new, so that a crash disowns no file.
    write_whole(record, b"\n".join(sorted({*ours.values(), *hashes.values()})))
    folder.mkdir(exist_ok=True)
    for path in ours.keys() - wanted.keys():
        path.unlink()
    outdated = [path for path in wanted if present.get(path) != hashes[path]]
    in_the_way = [path for path in outdated if path in present and path not in ours]
    for path in outdated:
        if path not in in_the_way:
            write_whole(path, wanted[path])
    return in_the_way


def _hash_of_file(path: Path) -> bytes:
    could_be_ours = path.is_file() and not path.is_symlink() and path.stat().st_size <= MAX_SOURCE_BYTES
    return _hash(path, path.read_bytes()) if could_be_ours else b""


def _hash(path: Path, content: bytes) -> bytes:
    return hashlib.sha256(repr((path.name, content)).encode()).hexdigest().encode()
