"""Take a warrior out of Markdown, as chats and language models write it. Start at unfenced()."""

import re
from typing import NamedTuple

from mars.assembler.ignored import is_instruction
from mars.assembler.log import DiagnosticLog
from mars.assembler.source import checked_text, header_kind, lines_surely_read, read_source, split_lines
from mars.assembler.syntax import Line, leading_keyword

# A fence, and the name of its language. After anything more, it is ASCII art or inline code.
FENCE = re.compile(r"\s*+(`{3,}+|~{3,}+)\s*+([\w+-]*+)\s*+")
_COMMENT = re.compile(r";|//|/\*| -- | # (?=[A-Za-z]++ )")


class _Block(NamedTuple):
    """The lines between two fences."""

    opening: Line
    lines: list[Line]


def unfenced(text: str | bytes) -> str:
    """The warrior inside a Markdown fence, with the prose around it blanked so that line numbers stay.

    Text without a fenced warrior comes back as it is, and so does a warrior that has fences only where
    pMARS does not read. Raises AssemblyError if it is not clear which code is meant.
    """
    text = checked_text(text)
    if "```" not in text and "~~~" not in text:
        return text
    lines = [Line(*each) for each in enumerate(split_lines(text), 1)]
    blocks, outside = _split_at_fences(lines)
    programs = [block for block in blocks if _has_code(block.lines)]
    if not programs:
        return text
    if loose := next((line for line in outside if _has_code([line])), None):
        if not any(FENCE.fullmatch(line.text) for line, _ in lines_surely_read(read_source(text).lines)):
            return text
        DiagnosticLog().fatal_error(
            programs[0].opening,
            f"there is code inside this Markdown fence, and outside it on line {loose.number}. "
            "Keep only the warrior, without fences",
        )
    if len(programs) > 1:
        DiagnosticLog().fatal_error(
            programs[1].opening,
            f"this Markdown fence holds code, and so does the one on line {programs[0].opening.number}. "
            "Keep only the warrior that should fight",
        )
    kept = {line.number for line in (*programs[0].lines, *_comments_to_keep(outside, programs[0]))}
    return "\n".join(line.text if line.number in kept else "" for line in lines).rstrip("\n") + "\n"


def _comments_to_keep(outside: list[Line], program: _Block) -> list[Line]:
    """Comments outside the fence may name the warrior or its hill. A ;redcode must not cut it short."""
    has_own = any(header_kind(line.text) == "redcode" for line in program.lines)
    return [
        line
        for line in outside
        if line.text.lstrip().startswith(";")
        and (header_kind(line.text) != "redcode" or (not has_own and line.number < program.opening.number))
    ]


def _split_at_fences(lines: list[Line]) -> tuple[list[_Block], list[Line]]:
    """The blocks, and the lines outside them. As in CommonMark, an unclosed block runs to the end."""
    blocks: list[_Block] = []
    outside: list[Line] = []
    open_mark = ""
    for line in lines:
        fence = FENCE.fullmatch(line.text)
        if fence and not open_mark:
            open_mark = fence[1]
            blocks.append(_Block(line, []))
        elif fence and fence[1].startswith(open_mark) and not fence[2]:
            open_mark = ""
        else:
            (blocks[-1].lines if open_mark else outside).append(line)
    return blocks, outside


def _has_code(lines: list[Line]) -> bool:
    """Whether any line is an instruction or an EQU, even with another language's comment."""
    codes = (_COMMENT.split(line.text, maxsplit=1)[0] for line in lines)
    return any(is_instruction(code) or leading_keyword(code) == "EQU" for code in codes)
