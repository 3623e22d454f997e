"""Find the signatures and wrapped comments that mail programs mix into Redcode.

Start at without_signature() and wrapped_lines().
"""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import takewhile

from mars.assembler.syntax import OPCODES, WORD

NARROWEST_WRAP = 64  # clients wrap at 72 to 78 columns, and a few lower
MAX_CODE_CHARACTERS = 400  # of a line, this much shows what it is

_LABELS = r"\s*+(?:[\w&]++(?:\s*+:\s*+|\s++)){0,3}?"
_INSTRUCTION = re.compile(rf"{_LABELS}(?:{'|'.join(OPCODES)})\b(.*)", re.IGNORECASE)
_DIRECTIVE = re.compile(rf"{_LABELS}(?:equ\b.*|rof\s*)", re.IGNORECASE)
_PSEUDO = re.compile(rf"{_LABELS}(?:end|for|org|pin)\b\s*+\w*+(?:\s*+[-+*/%(<>=!].*)?\s*+", re.IGNORECASE)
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
    mark = next((index for index, line in enumerate(lines) if line.rstrip() == "--"), None)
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
    """The indexes of lines that look like the rest of the comment above, moved down for want of room."""
    counts = Counter(_words(lines))
    names = {word for word, count in counts.items() if count > 1}
    instructions = [index for index, line in enumerate(lines) if _is_instruction(_code(line))]
    last = max(instructions, default=-1)
    labels = {word for index in instructions for word in _words([lines[index]])[:1]}
    found: list[int] = []
    for index in range(1, len(lines)):
        above, code = lines[index - 1], _code(lines[index])
        if not ((";" in above or found[-1:] == [index - 1]) and _would_not_fit_above(above, code)):
            continue
        if _is_end(code):
            is_stray = index < last
        else:  # one word that is a label elsewhere too would take that label's place
            is_stray = not _is_certainly_code(code) and (
                code.strip() in labels or not _may_be_code(code, names)
            )
        if is_stray:
            found.append(index)
    return found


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


def _would_not_fit_above(above: str, line: str) -> bool:
    return bool(line[:1].strip()) and len(above) + len(line.split()[0]) >= NARROWEST_WRAP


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
