"""Say what tuning found: the best few sets of constants, and what changed. Start at tuning_lines()."""

from collections.abc import Sequence

from evolver.genome.marks import Constant
from evolver.search.optimize import Tuned, Variant
from mars.analysis.margins import margin_text


def tuning_lines(tuned: Tuned, constants: Sequence[Constant]) -> list[str]:
    before, after = tuned.original, tuned.chosen
    lines = _table(tuned, [constant.name for constant in constants])
    for constant, new in zip(constants, after.values, strict=True):
        if new != constant.written:
            is_allowed = constant.nearest_allowed == constant.written
            remark = "" if is_allowed else f" (its mark does not allow {constant.written})"
            lines.append(f"{constant.name}: {constant.written} -> {new}{remark}")
    if after.values == before.values:
        return [*lines, f"Nothing beat the constants as written, which score {before.score:.1f}"]
    return [*lines, f"Score {before.score:.1f} -> {after.score:.1f}, measured afresh"]


def _table(tuned: Tuned, names: Sequence[str]) -> list[str]:
    def remark(variant: Variant) -> str:
        roles = {"chosen": tuned.chosen, "as written": tuned.original}
        return ", ".join(role for role, holder in roles.items() if holder.values == variant.values)

    variants = sorted(dict.fromkeys([*tuned.best, tuned.original]), key=lambda each: -each.score)
    rows = [["Score", "Margin", *names]]
    rows += [[f"{each.score:.1f}", margin_text(each.margin), *map(str, each.values)] for each in variants]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join([*map(str.rjust, row, widths), note]).rstrip()
        for row, note in zip(rows, ["", *map(remark, variants)], strict=True)
    ]
