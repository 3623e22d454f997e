"""Format what the command prints. Listings and results equal pMARS's, byte for byte."""

import re
from collections.abc import Iterable, Sequence

from mars.assembler.source import Source
from mars.command.options import Options
from mars.diagnostic import Diagnostic
from mars.score import scores
from mars.warrior import MARGIN, Warrior

_MODIFIER = r"\.[ABFXI][AB ]"


def listing(warrior: Warrior, source: Source, options: Options) -> str:
    is_88 = options.rules.dialect == "88"
    has_start = warrior.start < len(warrior.code)
    lines = warrior.load_file().splitlines(keepends=True)
    origin, code, ending = lines[0], lines[1 : len(warrior.code) + 1], lines[len(warrior.code) + 1 :]
    if is_88:
        code = [re.sub(_MODIFIER, "   ", line) for line in code]
        code += [f"{MARGIN}END      START\n"] * has_start
    if options.assemble_only:
        return "".join([origin, *code, *ending])
    if has_start:
        code[warrior.start] = "START".ljust(len(MARGIN)) + code[warrior.start].removeprefix(MARGIN)
    title = f'Program "{source.name}" (length {len(warrior.code)}) by "{source.author}"\n\n'
    origin = f"{MARGIN}ORG      START\n" if has_start and not is_88 else ""
    return "".join([title, origin, *code, "\n"])


def results(tallies: list[list[int]], sources: Sequence[Source], options: Options) -> str:
    points = scores(tallies, options.formula)
    if options.koth_format:
        return _koth_results(tallies, points)
    order = list(range(len(tallies)))
    if options.order_by_score:
        order.sort(key=lambda index: -points[index])
    lines = []
    for index in order:
        lines.append(f"{sources[index].name} by {sources[index].author} scores {points[index]}\n")
        if len(tallies) > 2:
            lines.append(f"  Results: {_row(tallies[index])}")
    if len(tallies) == 2:
        wins, ties, losses = tallies[order[0]]
        lines.append(f"Results: {_row([wins, losses, ties])}")
    return "".join(lines)


def _koth_results(tallies: list[list[int]], points: list[int]) -> str:
    if len(tallies) == 1:
        return _row([points[0], tallies[0][0], 0])  # pMARS counts no losses for a lone warrior
    if len(tallies) == 2:
        return "".join(_row(row[:2]) for row in tallies)
    return "".join(_row([score, *row]) for score, row in zip(points, tallies, strict=True))


def _row(numbers: Iterable[int]) -> str:
    return " ".join(map(str, numbers)) + "\n"


def warnings(file: str, found: Iterable[Diagnostic]) -> str:
    return "".join(
        _headline(file, "warning", each) + ("" if each.line is None else f"    {each.text}\n")
        for each in found
    )


def errors(file: str, found: Iterable[Diagnostic]) -> str:
    """Each error's second line begins as pMARS's errors do, because scripts look for that."""
    return "".join(
        _headline(file, "error", each)
        + (
            "Error: the warrior is refused\n"
            if each.line is None
            else f"Error in line {each.line}: '{each.text}'\n"
        )
        for each in found
    )


def _headline(file: str, kind: str, found: Diagnostic) -> str:
    """It starts with `file:line:` so that editors can jump to it."""
    place = file if found.line is None else f"{file}:{found.line}"
    return f"{place}: {kind}: {found.message}\n"
