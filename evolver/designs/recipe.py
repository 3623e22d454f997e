"""Join parts into the source of a design. Start at Recipe.

A part is a Jinja template of Redcode in its catalogue's `parts` folder. It sees its recipe's options, and:

- `rules`, `size` for the size of the core, and `parts` for the names of all the recipe's parts.
- `code`, the instructions of the parts before it, and `room`, the number of lines that they have left.
  FOR blocks count once, so repeat lines with Jinja.
- `tune(name, default)`, which writes a marked constant that may be any address, and
  `tune(name, default, low, high, by=1)`, which writes one with a range. With `is_portable=False`, a value
  that was tuned in another core is not used.
- `require(condition)`, which leaves the design out unless the condition holds.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from evolver.designs.tuned import Tuning
from mars import Rules
from mars.instruction import Opcode

_INSTRUCTION = re.compile(rf"(?im)^\w*[ \t]+((?:{'|'.join(Opcode.__members__)})\b[^;\n]*)")


class UnfitError(ValueError):
    """A part cannot work under these rules."""


@dataclass(frozen=True)
class Recipe:
    name: str
    strategy: str
    parts: Sequence[str]
    """File names without ".red", in the order of their code."""
    start: str = "start"
    """The label of the first instruction to run."""
    options: Mapping[str, object] = field(default_factory=dict)

    def source(self, catalogue_folder: Path, rules: Rules, tuning: Tuning) -> str:
        """Raises UnfitError. The source may still be too long to assemble."""
        size = rules.core_size
        tune = partial(_marked_constant, tuning.constants.get(self.name, {}), tuning.core_size, size)
        names = {
            "rules": rules,
            "size": size,
            "tune": tune,
            "require": _require,
            "parts": self.parts,
            **self.options,
        }
        sections: list[str] = []
        for part in self.parts:
            code = _INSTRUCTION.findall("\n".join(sections))
            template = _environment(catalogue_folder).get_template(f"{part}.red")
            sections.append(template.render(names, code=code, room=rules.max_length - len(code)).strip("\n"))
        header = (
            f";redcode\n;name {self.name.replace('-', ' ').capitalize()}\n;author Corehill\n"
            f";strategy {self.strategy}\n;assert CORESIZE == {size}"
        )
        return "\n\n".join([header, *filter(None, sections), f"        end     {self.start}\n"])


class Catalogue(NamedTuple):
    """Rules that call for the same kinds of design."""

    folder: Path
    recipes: Callable[[Rules], list[Recipe]]


@cache
def _environment(catalogue_folder: Path) -> Environment:
    loader = FileSystemLoader(catalogue_folder / "parts")
    return Environment(loader=loader, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)


def _require(condition: object) -> str:
    if not condition:
        raise UnfitError
    return ""


def _marked_constant(
    tuned: Mapping[str, int],
    tuned_size: int,
    size: int,
    name: str,
    default: float,
    low: int | None = None,
    high: int | None = None,
    by: int = 1,
    is_portable: bool = True,
) -> str:
    """An address that was tuned in another core is scaled. A value with a range is kept if it is in range."""
    if tuned_size != size and not is_portable:
        tuned = {}
    if low is None or high is None:
        value = tuned[name] * size // tuned_size if name in tuned else int(default)
        return f"{name:7} equ     {value % size:<7} ; tune"
    choices = range(low, high + 1, by)
    _require(choices)
    nearest_default = choices[min(max(round((default - low) / by), 0), len(choices) - 1)]
    value = tuned[name] if name in tuned and tuned[name] in choices else nearest_default
    return f"{name:7} equ     {value:<7} ; tune {low}..{high}" + (f" by {by}" if by > 1 else "")
