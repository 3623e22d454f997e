"""Find the signatures and wrapped comments that mail programs mix into Redcode.

Start at without_signature() and wrapped_lines().
"""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import takewhile

from mars.assembler.syntax import OPCODES, WORD

NARROWEST_WRAP = 60  # clients wrap at 72 to 78 columns, and a few lower
WIDEST_GAP = 8  # the spaces at a break are lost, so the line above may look shorter than it was
MAX_CODE_CHARACTERS = 400  # of a line, this much shows what it is

_OPCODE_NAMES = {name.upper() for name in OPCODES}
_LABELS = r"\s*+(?:[\w&]++(?:\s*+:\s*+|\s++)){0,3}?"
_INSTRUCTION = re.compile(rf"{_LABELS}(?:{'|'.join(OPCODES)})\b(.*)", re.IGNORECASE)
_DIRECTIVE = re.compile(rf"{_LABELS}(?:equ\b.*|rof\s*)", re.IGNORECASE)
_PSEUDO = re.compile(rf"{_LABELS}(?:end|for|org|pin)\b\s*+\w*+(?:\s*+[-+*/%(<>=!].*)?\s*+", re.IGNORECASE)
_MACRO = re.compile(r"\s*+(\w++)[:\s]++equ\b", re.IGNORECASE)
_END = re.compile(r"\s*+(?:\w++[:\s]++)??end\b(.*)", re.IGNORECASE)
_MISSPELT = re.compile(rf"{_LABELS}[a-z]{{2,4}}(?:\s*\.\s*[abfxi]{{1,2}})?\s++(\S.*)", re.IGNORECASE)
_OPERANDS = re.compile(r"[\w\s#$@*<>{}()+\-/%,.&|!=\\]*", re.ASCII)
_TWO_WORDS = re.compile(r"\w\s++\w")
_SENTENCE = re.compile(r"[a-z]{2} [a-z]{2,} [a-z]{2}|[a-z][.!?]\s*$")
_PLAINLY_OPERANDS = re.compile(r"^[#$@<>{}].*,|,\s*+[#$@<>{}]|^-?\d++\s*+,|,\s*+-?\d{1,2}\s*+$")
_MODIFIER = re.compile(r"^\s*\.\s*\w+")


def has_code(lines: Iterable[str]) -> bool:
    """Whether any code stands above END. Misspelt code counts, so that no kill runs without its challenge."""
    codes = (_code(line) for line in lines)
    return any(code.strip() for code in takewhile(lambda code: not _is_end(code), codes))


def end_index(lines: list[str]) -> int | None:
    """The first END below the first instruction."""
    first = next((index for index, line in enumerate(lines) if _is_instruction(_code(line))), len(lines))
    return next((index for index in range(first, len(lines)) if _is_end(_code(lines[index]))), None)


def without_signature(lines: list[str]) -> tuple[list[str], int | None]:
    """Drop the signature. Also returns its first line's index, if no `--` or END marked its start."""
    marks = (index for index, line in enumerate(lines) if line.rstrip() == "--")
    # Without its space, and below a full comment, it may be that comment's last word.
    mark = next((index for index in marks if lines[index] != "--" or not may_be_wrapped(lines, index)), None)
    lines = lines[:mark]
    if end_index(lines) is not None:
        return lines, None
    last = max((index for index, line in enumerate(lines) if _is_certainly_code(_code(line))), default=-1)
    names = set(_words(lines[: last + 1]))
    prose = (index for index in range(last + 1, len(lines)) if not _may_be_code(_code(lines[index]), names))
    first = next(prose, None)
    if first is None:
        return lines, None
    return [*lines[:first], *(line if line.lstrip().startswith(";") else "" for line in lines[first:])], first


def resembles_code(line: str) -> bool:
    """Whether a line that was taken for a signature could be a misspelt instruction: `mvo bomb, ptr`."""
    found = _MISSPELT.fullmatch(_code(line))
    return found is not None and "," in found[1] and _are_operands(found[1]) and not line.split()[0].istitle()


def wrapped_lines(lines: list[str]) -> list[int]:
    """The indexes of lines that may be the rest of the line above, moved down for want of room.

    Loose words always count. A line that reads as code counts only if a longer line does not show that there
    was room for it, and if the message has other signs of wrapping or the line is unlike its author's.
    """
    codes = [_code(line) for line in lines]
    names = {word for word, count in Counter(_words(lines)).items() if count > 1}
    macros = {found[1] for code in codes if (found := _MACRO.match(code))}
    instructions = [index for index, code in enumerate(codes) if _is_instruction(code)]
    width = max([NARROWEST_WRAP, *(len(line.rstrip()) for line in lines if len(line.split()) > 1)])

    loose: list[int] = []
    like_code: list[int] = []
    is_in_comment = False
    for index in range(1, len(lines)):
        above, line, code = lines[index - 1], lines[index], codes[index]
        is_in_comment = ";" in above or (is_in_comment and index - 1 in loose[-1:] + like_code[-1:])
        if not (code.strip() and _would_not_fit_above(above, line, NARROWEST_WRAP - WIDEST_GAP)):
            continue
        is_early_end = _is_end(code) and index < max(instructions[-1:], default=0)
        is_code = _is_certainly_code(code) or _PSEUDO.fullmatch(code) or code.strip() in macros
        if not is_code or (is_early_end and is_in_comment):
            loose.append(index)
        elif is_in_comment and _would_not_fit_above(above, line, width):
            like_code.append(index)

    is_wrapped = any(
        _would_not_fit_above(lines[index - 1], lines[index], width) and not _may_be_code(codes[index], names)
        for index in loose
    )
    unlabelled = [codes[index] for index in {*instructions} - {*like_code} if not _labels(codes[index])]
    always_indents = bool(unlabelled) and all(code[0].isspace() for code in unlabelled)
    odd = [index for index in like_code if is_wrapped or _is_odd(codes[index], names, always_indents)]
    return sorted([*loose, *odd])


def _is_odd(code: str, names: set[str], always_indents: bool) -> bool:
    """Whether a line is unlike its author's code: `hits a spl 0`, or `dat 0` amid indented lines."""
    if not _is_instruction(code):
        is_macro_call = not (_PSEUDO.fullmatch(code) or _DIRECTIVE.fullmatch(code))
        return always_indents and is_macro_call
    if not (labels := _labels(code)):
        return always_indents
    is_spaced_like_prose = not re.search(r",|\t|  ", code.strip())
    return not names.issuperset(labels) and (len(labels) > 1 or is_spaced_like_prose)


def may_be_wrapped(lines: list[str], index: int) -> bool:
    """A laxer test than wrapped_lines(), for a line with an error: `to add 5` looks like an instruction."""
    if not (0 < index < len(lines) and ";" in lines[index - 1]):
        return False
    return _would_not_fit_above(lines[index - 1], lines[index]) and not re.search(
        r"[;#$@<>{}]|\w\.\w", lines[index]
    )


def is_own_line(above: str, line: str) -> bool:
    """Whether it is Redcode that its author put on a new line, since the one above still had room."""
    if len(above) + len("".join(line.split()[:1])) >= NARROWEST_WRAP:
        return False
    code = _code(line)
    return not code.strip() or _is_certainly_code(code) or bool(_PSEUDO.fullmatch(code))


def _would_not_fit_above(above: str, line: str, width: int = NARROWEST_WRAP) -> bool:
    return bool(line[:1].strip()) and len(above.expandtabs()) + len(line.split()[0]) >= width


def _labels(instruction: str) -> list[str]:
    return list(takewhile(lambda word: word.upper() not in _OPCODE_NAMES, _words([instruction])))


def _code(line: str) -> str:
    return line.partition(";")[0][:MAX_CODE_CHARACTERS]


def _words(lines: Iterable[str]) -> list[str]:
    return [word for line in lines for word in re.findall(WORD, _code(line))]


def _are_operands(text: str) -> bool:
    return bool(_OPERANDS.fullmatch(text)) and not _TWO_WORDS.search(_MODIFIER.sub("", text))


def _is_instruction(code: str) -> bool:
    """Whether it is an instruction, even a faulty one, and no sentence like `Please add me to it`."""
    found = _INSTRUCTION.fullmatch(code)
    return found is not None and not _SENTENCE.search(found[1])


def _is_end(code: str) -> bool:
    found = _END.fullmatch(code)
    return found is not None and _are_operands(found[1])


def _is_certainly_code(code: str) -> bool:
    return _is_instruction(code) or bool(_DIRECTIVE.fullmatch(code))


def _may_be_code(code: str, names: set[str]) -> bool:
    """Labels, macros, ORG, or a misspelt instruction: something for the assembler to judge."""
    if not code.strip():
        return True
    words = re.findall(WORD, code)
    if words and names.issuperset(words):
        return True
    found = _MISSPELT.fullmatch(code)
    if found is None or not _are_operands(found[1]):
        return False
    if _PLAINLY_OPERANDS.search(found[1]) and not re.search(r"\w@", code):
        return True
    return all(word in names or word.isupper() for word in re.findall(WORD, found[1]))
