"""First stage: find the program in a text, and split it into code and headers. Start at read_source()."""

import re
from collections.abc import Iterator

from mars.assembler.limits import MAX_SOURCE_BYTES
from mars.assembler.log import DiagnosticLog, quote
from mars.assembler.syntax import SPACE, Line, leading_keyword
from mars.text import decode

_HEADER = re.compile(
    rf"(?:(redcode)|[{SPACE}]*+(name|author|strategy|url|date|version|assert|break|debug))\b[{SPACE}]*+",
    re.IGNORECASE | re.ASCII,
)
# What web pages and word processors leave in pasted text, and the end-of-file mark of DOS.
_ODD_SPACE = "[\xa0\u1680\u2000-\u200a\u202f\u205f\u3000]"
_INVISIBLE = "[\x1a\xad\u200b\u2060\ufeff]"
_DESCRIPTIONS = ("redcode", "name", "author", "strategy", "url", "date", "version")


class Source:
    def __init__(self) -> None:
        self.lines: list[Line] = []
        """Code without comments or tabs, and the `;assert` lines."""
        self.headers: dict[str, str] = {}
        """The last ;name, ;author and so on. Trailing spaces are kept, because pMARS prints them."""
        self.strategy: list[str] = []
        self.break_lines: set[int] = set()
        """The numbers of the lines that follow a `;break`."""
        self.lines_above: list[Line] = []
        """What stands above `;redcode`, without comments."""
        self.lines_below: list[Line] = []
        """The second `;redcode` and what follows it, without comments."""
        self.warnings: list[tuple[Line, str]] = []

    @property
    def name(self) -> str:
        return self.headers.get("name") or "Unknown"

    @property
    def author(self) -> str:
        return self.headers.get("author") or "Anonymous"


def read_source(text: str | bytes) -> Source:
    """As in pMARS, code counts from `;redcode`, headers from the top, and both up to a second `;redcode`."""
    source = Source()
    started, debugging, break_waits = False, True, False
    deliberate: set[str] = set()  # the headers that were last written with no space after the semicolon
    text = checked_text(text)
    has_odd_spaces = "\v" in text or "\f" in text
    lines = iter(_join_continued(split_lines(text)) if "\\" in text else enumerate(split_lines(text), 1))
    for number, line in lines:
        code, semicolon, comment = line.partition(";")
        if code and code.strip(SPACE):
            # Line() is a call in Python, and this runs for every line.
            source.lines.append(
                tuple.__new__(
                    Line, (number, _plain_spaces(code) if has_odd_spaces else code.replace("\t", " "))
                )
            )
            if break_waits:
                source.break_lines.add(number)
                break_waits = False
        elif semicolon and (header := _HEADER.match(comment)):
            kind, value = header[header.lastindex or 0].lower(), comment[header.end() :]
            if kind == "strategy":
                source.strategy.append(value.rstrip())
            elif kind == "redcode" and started:
                source.lines_below = [Line(number, ";redcode")]
                source.lines_below += [Line(at, rest.partition(";")[0]) for at, rest in lines]
            elif kind == "redcode":
                started, debugging, break_waits = True, True, False
                source.lines_above, source.lines = source.lines, []
            elif kind == "assert":
                source.lines.append(Line(number, ";assert " + _plain_spaces(value.partition(";")[0])))
            elif kind == "break":
                break_waits |= debugging
            elif kind == "debug":
                debugging = value.lower().split()[:1] != ["off"]
            else:
                is_deliberate = comment[0] not in SPACE
                if kind in deliberate or not is_deliberate:
                    _warn_if_replaced(source, kind, value, number)
                (deliberate.add if is_deliberate else deliberate.discard)(kind)
                source.headers[kind] = value
    return source


def _warn_if_replaced(source: Source, kind: str, value: str, number: int) -> None:
    """A sentence such as `; Name chosen by my cat` is a header too, and replaces the real one."""
    if kind in ("name", "author") and source.headers.get(kind, "").strip() not in ("", value.strip()):
        old, new = (each.partition(";")[0] for each in (source.headers[kind], value))
        message = (
            f"this line replaces the {kind} {quote(old)} with {quote(new)}. "
            "If it is only a comment, begin it with another word"
        )
        source.warnings.append((Line(number, f";{kind} {new}"), message))


def program_text(text: str | bytes) -> str:
    """Strip the text around a program, such as a mail. The warrior and the line numbers stay the same.

    Of the lines before `;redcode` and after END, only the headers that the assembler reads are left.
    """
    lines = split_lines((text if isinstance(text, str) else decode(text)).rstrip("\0"))
    starts = _redcode_indexes(lines)
    lines = lines[: starts[1]] if len(starts) > 1 else lines
    start = starts[0] if starts else 0
    program = range(start, start + _length_through_end(lines[start:]))
    kept = (
        line if index in program or header_kind(line) in _DESCRIPTIONS else ""
        for index, line in enumerate(lines)
    )
    return "\n".join(kept).rstrip("\n") + "\n"


def split_programs(text: str) -> list[str]:
    """Split a text that holds several warriors. Each `;redcode` after the first begins another."""
    lines = split_lines(text)
    cuts = [0, *_redcode_indexes(lines)[1:]]
    return ["\n".join(lines[start:stop]) for start, stop in zip(cuts, [*cuts[1:], None], strict=True)]


def checked_text(source: str | bytes) -> str:
    if len(source) > MAX_SOURCE_BYTES:
        DiagnosticLog().fatal_error(
            None, f"the source is larger than {MAX_SOURCE_BYTES // 1024} KB. Send the warrior alone"
        )
    text = source if isinstance(source, str) else decode(source)
    if "\0" in text.rstrip("\0"):
        from mars.assembler.foreign import document_message

        DiagnosticLog().fatal_error(
            None,
            document_message(text)
            or "this is a binary file, or UTF-16 without a byte order mark. Save it as plain UTF-8 text",
        )
    return text.rstrip("\0")


def split_lines(text: str) -> list[str]:
    if not text.isascii() or "\x1a" in text:
        text = re.sub(_INVISIBLE, "", re.sub(_ODD_SPACE, " ", text))
    # CR CR LF is what a second conversion to Windows line ends leaves.
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n").split("\n")


def _plain_spaces(code: str) -> str:
    return code.replace("\t", " ").replace("\v", " ").replace("\f", " ")


def _join_continued(lines: list[str]) -> list[tuple[int, str]]:
    """Number the lines, and join one that ends in a backslash, outside a comment, to the next."""
    joined = []
    pieces: list[str] = []
    for number, line in enumerate([*lines, ""], 1):
        if "\\" in line and line[-1] == "\\" and ";" not in line:
            pieces.append(line[:-1])
        elif pieces:
            joined.append((number - len(pieces), "".join(pieces) + line))
            pieces = []
        elif line:
            joined.append((number, line))
    return joined


def header_kind(line: str) -> str | None:
    code, _, comment = line.partition(";")
    header = None if code.strip(SPACE) else _HEADER.match(comment)
    return header[header.lastindex or 0].lower() if header else None


def _redcode_indexes(lines: list[str]) -> list[int]:
    return [number - 1 for number, line in _join_continued(lines) if header_kind(line) == "redcode"]


def _length_through_end(lines: list[str]) -> int:
    """Count the lines up to and including END."""
    code = [Line(number, line) for number, line in _join_continued(lines)]
    number = end_line_number(code)
    if number is None:
        return len(lines)
    while number < len(lines) and lines[number - 1].endswith("\\") and ";" not in lines[number - 1]:
        number += 1
    return number


def end_line_number(lines: list[Line]) -> int | None:
    """Find END without assembling."""
    return next((line.number for line, keyword in lines_surely_read(lines) if keyword == "END"), None)


def lines_surely_read(lines: list[Line]) -> Iterator[tuple[Line, str | None]]:
    """The lines up to END, each with its keyword. Those inside FOR are left out, as they may be skipped."""
    depth = 0
    for line in lines:
        keyword = leading_keyword(line.text.replace(":", " "))
        if not depth:
            yield line, keyword
            if keyword == "END":
                return
        depth = max(0, depth + (keyword == "FOR") - (keyword == "ROF"))
