"""Find instructions outside the program, which pMARS drops without a word. Start at ignored_code()."""

import re
from collections.abc import Iterable, Iterator

from mars.assembler.log import diagnostic
from mars.assembler.source import Source, end_line_number, read_source
from mars.assembler.syntax import OPCODES, Line, leading_keyword
from mars.diagnostic import Diagnostic

_MAX_CHARACTERS = 400  # of a line, this much shows what it is
# An operand has no two words in a row, which is what tells it from the rest of a sentence.
_OPERAND = r"(?:[\s#$@*<>{}()+\-/%&|!=]|\w++(?!\s++\w))++"
_INSTRUCTION = rf"(?ai)\s*+(?:[\w&]++[\s:]++){{0,2}}?({'|'.join(OPCODES)})\b(?:\s*+\.\s*+[abfxi]{{1,2}}\b)?"
_OPERANDS = rf"{_OPERAND}(,{_OPERAND})?"


def ignored_code(text: str | bytes) -> list[Diagnostic]:
    """Warnings of instructions above `;redcode`, after END and after a second `;redcode`.

    assemble() gives the same ones. This is for a caller that cuts the text before it assembles.
    """
    source = read_source(text)
    return [diagnostic(*each) for each in ignored_code_warnings(source, end_line_number(source.lines))]


def ignored_code_warnings(source: Source, end_number: int | None) -> Iterator[tuple[Line, str]]:
    if line := _first_instruction(source.lines_above):
        yield line, "the code from here to ;redcode is ignored. To use it, move it below that line"
    if end_number and source.lines[-1].number > end_number:
        line = _first_instruction(line for line in source.lines if line.number > end_number)
        if line:
            message = (
                f"the code from here on is ignored, because END on line {end_number} ends the warrior. "
                "To use it, move END below it"
            )
            yield line, message
    if _first_instruction(source.lines_below):
        message = (
            "the code from here on is ignored, because a second ;redcode ends the warrior. "
            "Only the code above will fight. Delete the warrior that you do not want"
        )
        yield source.lines_below[0], message


def is_instruction(code: str) -> bool:
    """Whether a line without its comment is a well-formed instruction, and not prose or a signature."""
    code = code[:_MAX_CHARACTERS].rstrip()
    if leading_keyword(code.replace(":", " ").replace("&", "")) not in OPCODES:
        return False  # the usual answer, found without compiling the pattern
    match = re.fullmatch(_INSTRUCTION + _OPERANDS, code)
    return match is not None and bool(match[2] or match[1].upper() in ("DAT", "JMP", "SPL", "NOP"))


def _first_instruction(lines: Iterable[Line]) -> Line | None:
    return next((line for line in lines if is_instruction(line.text)), None)
