"""Keep the compiled kernel on disk, so that it is compiled only once. Start at cached()."""

import contextlib
import hashlib
import os
from collections.abc import Callable
from pathlib import Path

from platformdirs import user_cache_path

MAX_ENTRIES = 8  # each is under 2 MB. Several versions or processors may share a home folder
DIGEST_BYTES = hashlib.sha256().digest_size


def cache_folder() -> Path:
    return Path(os.environ.get("MARS_CACHE_DIR") or user_cache_path("corehill", appauthor=False))


def cached(key: str, make: Callable[[], bytes]) -> bytes:
    """The bytes stored under `key`. One process makes missing or damaged ones while the others wait."""
    path = cache_folder() / f"{key}.kernel"
    if (content := read(path)) is not None:
        return content
    from filelock import FileLock  # slow to import, and a warm start never needs it

    with contextlib.ExitStack() as stack:
        with contextlib.suppress(OSError):  # an unwritable cache only costs time
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            stack.enter_context(FileLock(path.with_name("kernel.lock")))
        if (content := read(path)) is None:
            content = make()
            with contextlib.suppress(OSError):
                write(path, content)
        return content


def read(path: Path) -> bytes | None:
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    digest, content = stored[:DIGEST_BYTES], stored[DIGEST_BYTES:]
    return content if hashlib.sha256(content).digest() == digest else None


def write(path: Path, content: bytes) -> None:
    """Store an entry and delete the oldest. The digest lets a reader notice a half-written file."""
    path.write_bytes(hashlib.sha256(content).digest() + content)
    newest_first = sorted(path.parent.glob("*.kernel"), key=lambda entry: -entry.stat().st_mtime)
    for entry in newest_first[MAX_ENTRIES:]:
        entry.unlink()
