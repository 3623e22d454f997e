"""First stage: find the program in a text, and split it into code and headers. Start at read_source()."""

import re
from dataclasses import dataclass, field

from mars.assembler.limits import MAX_SOURCE_BYTES
from mars.assembler.log import DiagnosticLog
from mars.assembler.syntax import SPACE, Line, leading_keyword
from mars.text import decode

_HEADER = re.compile(
    rf"(?:(redcode)|[{SPACE}]*+(name|author|strategy|url|date|version|assert))\b[{SPACE}]*+",
    re.IGNORECASE | re.ASCII,
)
# What web pages and word processors leave in pasted text, and the end-of-file mark of DOS.
_ODD_SPACE = re.compile("[\xa0\u1680\u2000-\u200a\u202f\u205f\u3000]")
_INVISIBLE = re.compile("[\x1a\xad\u200b\u2060\ufeff]")


@dataclass
class Source:
    lines: list[Line] = field(default_factory=list)
    """Code without comments or tabs, and the `;assert` lines."""
    headers: dict[str, str] = field(default_factory=dict)
    """The last ;name, ;author and so on. Trailing spaces are kept, because pMARS prints them."""
    strategy: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.headers.get("name") or "Unknown"

    @property
    def author(self) -> str:
        return self.headers.get("author") or "Anonymous"


def read_source(text: str | bytes) -> Source:
    """As in pMARS, code counts from `;redcode`, headers from the top, and both up to a second `;redcode`."""
    source = Source()
    started = False
    for number, line in _join_continued(_split_lines(_checked_text(text))):
        code, semicolon, comment = line.partition(";")
        if code.strip(SPACE):
            source.lines.append(Line(number, _plain_spaces(code)))
        elif semicolon and (header := _HEADER.match(comment)):
            kind, value = header[header.lastindex or 0].lower(), comment[header.end() :]
            if kind == "redcode":
                if started:
                    break
                started = True
                source.lines.clear()
            elif kind == "assert":
                source.lines.append(Line(number, ";assert " + _plain_spaces(value.partition(";")[0])))
            elif kind == "strategy":
                source.strategy.append(value.rstrip())
            else:
                source.headers[kind] = value
    return source


def program_text(text: str | bytes) -> str:
    """Strip the text around a program, such as a mail. The warrior and the line numbers stay the same.

    Of the lines before `;redcode` and after END, only the headers that the assembler reads are left.
    """
    lines = _split_lines((text if isinstance(text, str) else decode(text)).rstrip("\0"))
    starts = _redcode_indexes(lines)
    lines = lines[: starts[1]] if len(starts) > 1 else lines
    start = starts[0] if starts else 0
    program = range(start, start + _length_through_end(lines[start:]))
    kept = (
        line if index in program or _header_kind(line) not in (None, "assert") else ""
        for index, line in enumerate(lines)
    )
    return "\n".join(kept).rstrip("\n") + "\n"


def split_programs(text: str) -> list[str]:
    """Split a text that holds several warriors. Each `;redcode` after the first begins another."""
    lines = _split_lines(text)
    cuts = [0, *_redcode_indexes(lines)[1:]]
    return ["\n".join(lines[start:stop]) for start, stop in zip(cuts, [*cuts[1:], None], strict=True)]


def _checked_text(source: str | bytes) -> str:
    if len(source) > MAX_SOURCE_BYTES:
        DiagnosticLog().fatal_error(
            None, f"the source is larger than {MAX_SOURCE_BYTES // 1024} KB. Send the warrior alone"
        )
    text = source if isinstance(source, str) else decode(source)
    if "\0" in text.rstrip("\0"):
        DiagnosticLog().fatal_error(
            None, "this is a binary file, or UTF-16 without a byte order mark. Save it as plain UTF-8 text"
        )
    return text.rstrip("\0")


def _split_lines(text: str) -> list[str]:
    if not text.isascii() or "\x1a" in text:
        text = _INVISIBLE.sub("", _ODD_SPACE.sub(" ", text))
    # CR CR LF is what a second conversion to Windows line ends leaves.
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n").split("\n")


def _plain_spaces(code: str) -> str:
    return code.replace("\t", " ").replace("\v", " ").replace("\f", " ")


def _join_continued(lines: list[str]) -> list[tuple[int, str]]:
    """Number the lines, and join one that ends in a backslash, outside a comment, to the next."""
    joined = []
    pieces: list[str] = []
    for number, line in enumerate([*lines, ""], 1):
        if line[-1:] == "\\" and ";" not in line:
            pieces.append(line[:-1])
        elif pieces:
            joined.append((number - len(pieces), "".join(pieces) + line))
            pieces = []
        elif line:
            joined.append((number, line))
    return joined


def _header_kind(line: str) -> str | None:
    code, _, comment = line.partition(";")
    header = None if code.strip(SPACE) else _HEADER.match(comment)
    return header[header.lastindex or 0].lower() if header else None


def _redcode_indexes(lines: list[str]) -> list[int]:
    return [number - 1 for number, line in _join_continued(lines) if _header_kind(line) == "redcode"]


def _length_through_end(lines: list[str]) -> int:
    """Count the lines up to and including END. An END inside FOR may be skipped, so it does not count."""
    depth = 0
    for number, line in _join_continued(lines):
        keyword = leading_keyword(line.replace(":", " "))
        if keyword == "END" and not depth:
            while number < len(lines) and lines[number - 1].endswith("\\") and ";" not in lines[number - 1]:
                number += 1
            return number
        depth = max(0, depth + (keyword == "FOR") - (keyword == "ROF"))
    return len(lines)
