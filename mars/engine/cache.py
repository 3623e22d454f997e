"""Keep the compiled kernel on disk, so that it is compiled only once. Start at cached()."""

import contextlib
import os
import sys
from collections.abc import Callable
from importlib.util import source_hash  # Python's own check of cached code. hashlib is slow to import

MAX_ENTRIES = 8  # each is under 2 MB. Several versions or processors may share a home folder
SUFFIX = ".kernel"
DIGEST_BYTES = len(source_hash(b""))


def cache_folder() -> str:
    if chosen := os.environ.get("MARS_CACHE_DIR"):
        return chosen
    if sys.platform == "linux":  # as platformdirs has it, which takes as long to import as Python to start
        caches = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
        if os.path.isabs(caches):
            return os.path.join(caches, "corehill")
    from platformdirs import user_cache_dir

    return user_cache_dir("corehill", appauthor=False)


def cached(key: str, make: Callable[[], bytes]) -> bytes:
    """The bytes stored under `key`. One process makes missing or damaged ones while the others wait."""
    folder = cache_folder()
    path = os.path.join(folder, key + SUFFIX)
    if (content := read(path)) is not None:
        return content
    from filelock import FileLock  # slow to import, and a warm start never needs it

    with contextlib.ExitStack() as stack:
        with contextlib.suppress(OSError):  # an unwritable cache only costs time
            os.makedirs(folder, mode=0o700, exist_ok=True)
            stack.enter_context(FileLock(os.path.join(folder, "kernel.lock")))
        if (content := read(path)) is None:
            content = make()
            with contextlib.suppress(OSError):
                write(path, content)
                delete_oldest(folder)
        return content


def digest(path: str, content: bytes) -> bytes:
    """Lets a reader notice a half-written file, or one that was made under another name."""
    return source_hash(os.path.basename(path).encode() + source_hash(content))


def read(path: str) -> bytes | None:
    try:
        with open(path, "rb", buffering=0) as file:
            stored_digest, content = file.read(DIGEST_BYTES), file.read()
    except OSError:
        return None
    return content if digest(path, content) == stored_digest else None


def write(path: str, content: bytes) -> None:
    with open(path, "wb") as file:
        file.write(digest(path, content) + content)


def delete_oldest(folder: str) -> None:
    entries = [os.path.join(folder, name) for name in os.listdir(folder) if name.endswith(SUFFIX)]
    for entry in sorted(entries, key=os.path.getmtime, reverse=True)[MAX_ENTRIES:]:
        os.remove(entry)
