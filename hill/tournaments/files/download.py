"""Read every file in a folder or a course system's download. Start at read_download()."""

import io
import posixpath
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

import mars
from hill.rules.html_text import MAX_HTML_CHARACTERS, text_from_html
from hill.tournaments.files.layouts import Stamp, stamp_in
from mars import folder

MAX_ZIP_DEPTH = 3  # a student's zip, in the download, which the teacher zipped again
MAX_INNER_BYTES = 16 * 2**20
INNER_SHARE = 4  # an inner zip may fill a quarter of the room that is left, so one cannot stop the class
MAX_FILES = 5 * folder.MAX_FILES  # of any kind, and students' repositories have many
MAX_PATH_LENGTH = 1000
MAX_FOLDER_DEPTH = 30
TEXT_FILE = re.compile(
    r"(^[^.]*|\.(txt|text|md|asm|s|cw|war|warrior|redcode|(red|rc)\W[^.]*))$", re.IGNORECASE
)
BACKUP = re.compile(r"(~|\.(bak|old|orig))$", re.IGNORECASE)
DOCUMENT = re.compile(r"\.(docx?|odt|pdf|rtf)$", re.IGNORECASE)
MAX_ODD_BYTES = 16 * 1024  # of a file whose ending does not say that it is text
OPCODE = re.compile(r"\b(mov|dat|jmp|spl)\b", re.IGNORECASE)
NO_WARRIOR = "this is not a warrior. It should be plain text, with a name that ends in .red"
TOO_LARGE = f"the source is larger than {mars.MAX_SOURCE_BYTES // 1024} KB"
CANVAS_HEADING = re.compile(r"<body>\s*<h1>.{0,1000}?</h1>", re.DOTALL)  # the assignment and the student
BLACKBOARD_TEXT = re.compile(r"^Submission Field:\s(.*)^Comments:", re.DOTALL | re.MULTILINE)


@dataclass(frozen=True)
class SentFile:
    path: str
    """Unique in the download, and safe to print. A zip inside it counts as a folder."""
    source: str = ""
    problem: str = ""
    """Why there is no source."""
    is_warrior: bool = False
    """Whether its name or a ;redcode line says so. Other text may turn out to assemble."""


@dataclass
class _Room:
    """What may still be read. A zip inside a zip has limits of its own, and counts towards the outer ones."""

    bytes: int
    files: int
    outer: "_Room | None" = None

    def take(self, size: int) -> None:
        self.bytes, self.files = self.bytes - size, self.files - 1
        if self.outer:
            self.outer.take(size)
        if self.bytes < 0 or self.files < 0:
            raise mars.FolderError("there are too many files, or they are too large. Keep only the warriors")


def read_download(download: Path | IO[bytes]) -> list[SentFile]:
    """In order of name. Raises mars.FolderError if the download as a whole cannot be read."""
    files = _files(download, "", _Room(folder.MAX_TOTAL_BYTES, MAX_FILES), MAX_ZIP_DEPTH)
    uses: Counter[str] = Counter()
    distinct = []
    for file in sorted(files, key=lambda file: (file.path.casefold(), file.path)):
        uses[file.path] += 1  # a zip may hold a path twice
        distinct.append(
            replace(file, path=f"{file.path} #{uses[file.path]}") if uses[file.path] > 1 else file
        )
    return distinct


def _files(container: Path | IO[bytes], prefix: str, room: _Room, depth: int) -> Iterator[SentFile]:
    with folder.open_files(container) as files:
        if isinstance(files, Path):
            data = folder.read_start(lambda: files.open("rb"), mars.MAX_SOURCE_BYTES)
            yield replace(_text_file(_plain(files.name), data, None), is_warrior=True)
            return
        for name, opener in files:
            path = _plain(prefix + posixpath.normpath("/" + name).lstrip("/"))
            stamp, own_name = stamp_in(path)
            base = posixpath.basename(own_name or path)
            if len(path) > MAX_PATH_LENGTH or path.count("/") > MAX_FOLDER_DEPTH:
                raise mars.FolderError(f"the path {path[:60]}... is too long")
            is_entry = bool(stamp and stamp.is_text_entry and base.endswith((".html", ".txt")))
            if base.lower().endswith(".zip"):
                data = folder.read_start(opener, MAX_INNER_BYTES)
                room.take(min(len(data), mars.MAX_SOURCE_BYTES))
                yield from _inner_files(path, data, room, depth - 1)
            elif is_entry or folder.WARRIOR_NAME.search(base) or TEXT_FILE.search(base):
                data = folder.read_start(opener, MAX_HTML_CHARACTERS if is_entry else mars.MAX_SOURCE_BYTES)
                room.take(len(data))
                yield _text_file(path, data, stamp if is_entry else None)
            else:
                data = folder.read_start(opener, MAX_ODD_BYTES)
                file = _odd_file(path, data)
                room.take(len(file.source) or len(data) // 64)
                yield file


def _odd_file(path: str, data: bytes | str) -> SentFile:
    """A warrior may be saved as imp.cor or typed into an HTML page. It counts only if it assembles."""
    source = mars.decode(data) if isinstance(data, bytes) and len(data) <= MAX_ODD_BYTES else ""
    source = text_from_html(source) if path.lower().endswith((".html", ".htm")) else source
    is_code = OPCODE.search(source) and not DOCUMENT.search(path)
    return SentFile(path, source) if is_code else SentFile(path, problem=NO_WARRIOR)


def _inner_files(path: str, data: bytes | str, room: _Room, depth: int) -> list[SentFile]:
    if isinstance(data, str):
        problem = data
    elif len(data) > MAX_INNER_BYTES or not depth:
        problem = "this zip file is too large, or inside too many others. Unpack it"
    else:
        try:
            room.take(len(data) // 16)  # unpacking it took time, though it is not kept
            inner = _Room(room.bytes // INNER_SHARE, room.files // INNER_SHARE, room)
            if files := list(_files(io.BytesIO(data), path + "/", inner, depth)):
                return files
            problem = "this zip file is empty"
        except mars.FolderError as error:
            room.take(0)  # raises again if it is the whole download that is too large
            problem = str(error)
    return [SentFile(path, problem=problem, is_warrior=True)]


def _text_file(path: str, data: bytes | str, text_entry: Stamp | None) -> SentFile:
    is_named = bool(folder.WARRIOR_NAME.search(path))
    if isinstance(data, str):
        return SentFile(path, problem=data, is_warrior=is_named)
    if len(data) > (MAX_HTML_CHARACTERS if text_entry else mars.MAX_SOURCE_BYTES):
        return SentFile(path, problem=TOO_LARGE, is_warrior=is_named)
    source = _typed_text(mars.decode(data), text_entry) if text_entry else mars.decode(data)
    if posixpath.basename(path).lower().startswith("readme") and not is_named:
        return SentFile(path, problem=NO_WARRIOR)  # its examples are the teacher's
    is_marked = is_named or bool(folder.REDCODE_LINE.search(source))
    return SentFile(path, source, is_warrior=is_marked and not BACKUP.search(path))


def _typed_text(page: str, stamp: Stamp) -> str:
    """What the student typed into the course system's editor."""
    if stamp.system == "Blackboard":  # a receipt, which comes with every attempt
        start = page.find("Submission Field:")
        page = found[1] if (found := BLACKBOARD_TEXT.match(page, max(start, 0))) else ""
        return text_from_html(page) if "</" in page or "<br" in page else page
    return text_from_html(CANVAS_HEADING.sub("", page, count=1) if stamp.system == "Canvas" else page)


def _plain(path: str) -> str:
    """One printable line. macOS stores an accent apart from its letter, and other systems do not."""
    return re.sub(r"[\t\n]", " ", mars.printable(unicodedata.normalize("NFC", path)))
