"""Read the warriors of a folder or a zip file. Start at read_folder()."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from mars.assembler import assemble
from mars.assembler.limits import MAX_SOURCE_BYTES
from mars.diagnostic import AssemblyError, Diagnostic
from mars.rules import Rules
from mars.text import decode, printable
from mars.warrior import Warrior

MAX_FILES = 20_000
MAX_TOTAL_BYTES = 64 * 1024 * 1024

# Windows hides extensions, so Notepad's imp.red is often imp.red.txt.
WARRIOR_NAME = re.compile(r"\.(red|rc)(\.txt)?$", re.IGNORECASE)
REDCODE_LINE = re.compile(r"(?:^|[\r\n])[ \t]*+;redcode\b", re.IGNORECASE)
_JUNK = re.compile(r"(^|/)(\.(?!\.?/)|~\$|__MACOSX(/|$)|Thumbs\.db$|desktop\.ini$)")
_MAY_HOLD_A_WARRIOR = ("", ".txt")
_UTF8_FLAG = 0x800

_File = tuple[str, Callable[[], IO[bytes]]]


class FolderError(ValueError):
    """A folder or zip file that cannot be read at all."""


@dataclass(frozen=True)
class FolderEntry:
    """One warrior file of a folder. It has either a warrior or an error."""

    path: str
    """Relative to the folder, with forward slashes."""
    source: str
    warrior: Warrior | None
    error: AssemblyError | None


def read_folder(
    path: str | os.PathLike[str] | IO[bytes],
    rules: Rules,
    *,
    rounds: int = 1,
    warriors: int = 2,
    max_files: int = MAX_FILES,
) -> list[FolderEntry]:
    """The warriors in a folder, a zip file (by path or open) or one file, in order of name."""
    entries = []
    for name, data in read_files(path, max_files):
        source = decode(data) if isinstance(data, bytes) else ""
        try:
            if isinstance(data, str):
                raise AssemblyError([Diagnostic(None, "", data)])
            text = data if len(data) > MAX_SOURCE_BYTES else source
            entry = FolderEntry(name, source, assemble(text, rules, rounds=rounds, warriors=warriors), None)
        except AssemblyError as error:
            entry = FolderEntry(name, source, None, error.with_traceback(None))
        entries.append(entry)
    return entries


def read_files(path: str | os.PathLike[str] | IO[bytes], max_files: int) -> list[tuple[str, bytes | str]]:
    """Each warrior's name with its bytes, or with the reason why it cannot be read."""
    with open_files(Path(path) if isinstance(path, str | os.PathLike) else path) as files:
        if isinstance(files, Path):
            with files.open("rb") as file:
                return [(files.name, file.read(MAX_SOURCE_BYTES + 1))]
        return _read_all(files, max_files)


@contextmanager
def open_files(path: Path | IO[bytes]) -> Iterator[list[_File] | Path]:
    """The files of a folder or zip file, except those that operating systems leave there.

    Gives the path itself if it is neither.
    """
    import zipfile  # slow to import, and the `mars` command never needs it

    try:
        if isinstance(path, Path) and path.is_dir():
            yield [file for file in _walk(path) if not _JUNK.search(file[0])]
        elif isinstance(path, Path) and path.suffix.lower() != ".zip" and not zipfile.is_zipfile(path):
            yield path
        else:
            with zipfile.ZipFile(path) as archive:
                members = [member for member in archive.infolist() if not member.is_dir()]
                # With other methods, Python unpacks any amount of data even for a short read.
                if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members):
                    raise FolderError("the zip file uses an unusual compression. Pack it again with Deflate")
                files = [(_zip_name(m.filename, m.flag_bits), partial(archive.open, m)) for m in members]
                yield [file for file in files if not _JUNK.search(file[0])]
    except (zipfile.BadZipFile, NotImplementedError, UnicodeDecodeError) as error:
        raise FolderError("this is not a readable zip file. Pack the warriors again") from error
    except OSError as error:
        raise FolderError(printable(f"cannot read {error.filename or path}: {error.strerror}")) from error


def _zip_name(name: str, flags: int) -> str:
    """Without the flag, `zip` and macOS write UTF-8, and Windows writes its DOS code page."""
    if not flags & _UTF8_FLAG:
        with suppress(UnicodeEncodeError):  # Python has found the real name in an extra field
            written = name.encode("cp437")
            name = written.decode("cp850")
            with suppress(UnicodeDecodeError):
                name = written.decode()
    return name.replace("\\", "/")


def _walk(folder: Path) -> Iterator[_File]:
    def fail(error: OSError) -> None:
        raise error

    for parent, folders, names in os.walk(folder, onerror=fail):
        folders[:] = [name for name in folders if not _JUNK.search(name)]
        for file in (Path(parent, name) for name in names):
            if file.is_file() or not file.exists():  # a broken link is reported, and a pipe would block
                yield file.relative_to(folder).as_posix(), partial(_open, file)


def _open(file: Path) -> IO[bytes]:
    return file.open("rb")


def _is_candidate(name: str) -> bool:
    return bool(WARRIOR_NAME.search(name)) or PurePosixPath(name).suffix.lower() in _MAY_HOLD_A_WARRIOR


def _read_all(files: list[_File], max_files: int) -> list[tuple[str, bytes | str]]:
    files = [file for file in files if _is_candidate(file[0])]
    if len(files) > max_files:
        raise FolderError(f"there are {len(files)} files, and {max_files} is the limit. Split them up")
    found: list[tuple[str, bytes | str]] = []
    total_bytes = 0
    for name, opener in sorted(files, key=lambda file: (file[0].casefold(), file[0])):
        data = read_start(opener, MAX_SOURCE_BYTES)
        if (total_bytes := total_bytes + len(data)) > MAX_TOTAL_BYTES:
            raise FolderError(f"the files hold over {MAX_TOTAL_BYTES // 2**20} MB. Keep only the warriors")
        if WARRIOR_NAME.search(name) or (isinstance(data, bytes) and REDCODE_LINE.search(decode(data))):
            found.append((name, data))
    return found


def read_start(opener: Callable[[], IO[bytes]], limit: int) -> bytes | str:
    """Enough of a file to see whether it is over the limit, or the reason why it cannot be read."""
    import zipfile
    import zlib

    try:
        with opener() as file:
            return file.read(limit + 1)
    except OSError as error:
        return f"the file cannot be read: {error.strerror}"
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        return "the file is damaged or encrypted in the zip. Pack it again, without a password"
