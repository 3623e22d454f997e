"""Name the cause when a source fails because it is not plain Redcode. Start at foreign_text_errors().

Another language's comment gives an error for each of its words, and none of them says why.
Only sources that failed come here, so nothing that pMARS accepts is affected.
"""

import re
import unicodedata
from collections.abc import Iterator

from mars.assembler.fences import FENCE
from mars.assembler.ignored import is_instruction
from mars.assembler.log import diagnostic, quote
from mars.assembler.source import Source
from mars.assembler.syntax import KEYWORDS, OPCODES, Line, leading_keyword
from mars.diagnostic import AssemblyError, Diagnostic

_DOCUMENTS = {
    "{\\rtf": "rich text (RTF)",
    "PK\x03\x04": "a word processor's document (such as .docx) or a zip file",
    "\xd0\xcf\x11\xe0": "a Word document (.doc)",
    "%PDF-": "a PDF",
}
_SAVE_AS_TEXT = "Save the warrior as plain text"
# `<p` and `<b` are operands too, so a tag counts only with its closing bracket.
_HTML = re.compile(
    r"<!doctype html|</[a-z]++>|&(?:lt|gt|nbsp)$"
    r"|<(?:html|head|body|div|span|pre|code|p|br)(?: [a-z-]++=[^<>]*+| ?/)?>",
    re.IGNORECASE,
)
_SLASH_COMMENT = re.compile(r"(?<!:)//|/\*")
# `--` is also two signs and `#` a mode, so they count only at the start or after a finished operand.
_DASH_COMMENT = re.compile(r"^ *+(--)|(?<= )(--)(?= ++[A-Za-z]| *+$)")
_HASH_COMMENT = re.compile(r"^ *+(#)|(?<![\w.])(\w++|\))[ :]++(#)")
_KEYWORD_AS_LABEL = re.compile(r" *+(\w++)(?: *+(:)| ++(\w++)(?:\.| ++[#$@<>{}(\w]))")
_NOT_ASCII = re.compile("[^ -~]")
# The look-alikes that Unicode's own normalisation leaves as they are.
_LOOK_ALIKES = {
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-"),
    **dict.fromkeys("\xd7\u2217", "*"),
    **dict.fromkeys("\xf7\u2044\u2215", "/"),
    **dict.fromkeys("\u201a\u3001\u060c", ","),
    "\u2264": "<=",
    "\u2265": ">=",
    "\u2260": "!=",
    "\u2039": "<",
    "\u203a": ">",
    "\u3002": ".",
}

_Cause = tuple[str, Line, str]
"""A kind of foreign text, the line to show, and the error message."""


def document_message(text: str) -> str | None:
    """The error for a file that is a word processor's document, if it is one."""
    kind = next((kind for mark, kind in _DOCUMENTS.items() if text.lstrip().startswith(mark)), None)
    return kind and f"this is {kind}, not plain text. {_SAVE_AS_TEXT}"


def foreign_text_errors(source: Source, failure: AssemblyError) -> list[Diagnostic]:
    """One error for each kind of foreign text that made the source fail. They replace the assembler's own."""
    first = (source.lines_above or source.lines)[:1]
    if first and (message := document_message(first[0].text)):
        return [diagnostic(None, message)]
    blamed = {each.line for each in (*failure.errors, *failure.warnings)}
    if fence := _fence(source.lines, blamed):
        return [diagnostic(fence, "this is a Markdown fence. Remove it, and all that is not inside it")]
    failed = {each.line for each in failure.errors}
    causes: dict[str, Diagnostic] = {}
    for line in _suspects(source.lines, blamed, failed):
        if _HTML.search(line.text):
            return [diagnostic(Line(line.number, ""), f"this is HTML, not plain text. {_SAVE_AS_TEXT}")]
        if cause := _comment(line) or _odd_character(line) or _keyword_as_label(line):
            kind, shown, message = cause
            causes.setdefault(kind, diagnostic(shown, message))
    return list(causes.values())


def _fence(lines: list[Line], blamed: set[int | None]) -> Line | None:
    """A fence that is blamed, or that opens the code. Prose above it may have stopped the assembler first."""
    after_code = False
    for line in lines:
        if FENCE.fullmatch(line.text) and (line.number in blamed or not after_code):
            return line
        after_code = after_code or is_instruction(line.text)
    return None


def _suspects(lines: list[Line], blamed: set[int | None], failed: set[int | None]) -> Iterator[Line]:
    """The lines that were blamed, and the EQUs that failed lines name: an EQU fails only where it is used."""
    names = {word for line in lines if line.number in failed for word in re.findall(r"\w+", line.text)}
    for line in lines:
        if line.text.startswith(";") and line.number not in failed:
            continue
        if line.number in blamed or (leading_keyword(line.text) == "EQU" and line.text.split()[0] in names):
            yield line


def _comment(line: Line) -> _Cause | None:
    marks = [(match.start(), match[0]) for match in _SLASH_COMMENT.finditer(line.text)]
    marks += [(match.start(match.lastindex or 0), "--") for match in _DASH_COMMENT.finditer(line.text)]
    marks += [(start, "#") for start in _hash_comments(line.text)]
    if not marks:
        return None
    start, mark = min(marks)
    shown = Line(line.number, line.text[: start + len(mark)])  # a comment may hold a password
    return "comment", shown, f"comments begin with ';' in Redcode, not with '{mark}'. Change each of them"


def _hash_comments(text: str) -> Iterator[int]:
    comma = text.find(",")
    for match in _HASH_COMMENT.finditer(text):
        # Before any comma, `mvo #1` and `mov 1 #2` have other mistakes.
        is_set_off = 0 <= comma < match.start() or text.startswith(" ", match.end())
        if match[1] or (match[2].upper() not in KEYWORDS and is_set_off):
            yield match.end() - 1


def _odd_character(line: Line) -> _Cause | None:
    match = _NOT_ASCII.search(line.text)
    if not match:
        return None
    character = match[0]
    plain = _LOOK_ALIKES.get(character) or unicodedata.normalize("NFKC", character)
    is_look_alike = plain.isascii() and plain.isprintable()
    remedy = f"Type {quote(plain)} in its place" if is_look_alike else "Outside comments, use only ASCII"
    name = f"U+{ord(character):04X} {unicodedata.name(character, '').lower()}".strip()
    shown = Line(line.number, line.text[: match.end()]) if plain == ";" else line
    return "character", shown, f"the character {quote(character)} ({name}) is not Redcode. {remedy}"


def _keyword_as_label(line: Line) -> _Cause | None:
    match = _KEYWORD_AS_LABEL.match(line.text)
    if not match or match[1].upper() not in KEYWORDS:
        return None
    # A line that begins with EQU and an opcode continues the EQU above it.
    if match[2] or (match[1].upper() != "EQU" and match[3].upper() in (*OPCODES, "EQU")):
        message = f"{quote(match[1])} cannot be a label, because it is a reserved word. Choose another name"
        return f"label {match[1].upper()}", line, message
    return None
