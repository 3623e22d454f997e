"""Turn a preset and the user's `name=value` settings into a checked Plan. Start at make_plan()."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from itertools import product
from math import prod
from typing import Any

from pydantic import ValidationError

from evolver.world.presets import PRESETS
from evolver.world.settings import MAX_ISLANDS, Plan, WorldError
from mars import Rules
from mars.rules import NAMED_RULES
from mars.score import DEFAULT_FORMULA

WORLD_SETTINGS = ("islands", "rounds", "migration_chance", "census_ticks")
MAX_LINES = 10_000_000  # cells times the longest warrior: about 300 MB of roster
MAX_CELLS = 1_000_000


def make_plan(
    preset: str,
    key: str = "nano",
    seed: int = 0,
    changes: Sequence[str] = (),
    sweeps: Sequence[str] = (),
    rules: Rules | None = None,
    formula: str = DEFAULT_FORMULA,
) -> Plan:
    """A change is `name=value`, or `2.name=value` for the second island alone.

    A sweep is `name=value,value`. Sweeps make an island for each combination, with no migration by default.
    """
    if preset not in PRESETS:
        raise WorldError(f"unknown preset {preset!r}. Choose from {', '.join(PRESETS)}")
    asked = dict(map(_split, changes))
    whole: dict[str, Any] = {"rounds": PRESETS[preset].rounds} | ({"migration_chance": 0} if sweeps else {})
    whole |= {name: asked.pop(name) for name in WORLD_SETTINGS if name in asked}
    islands = _islands(preset, whole.pop("islands", None), sweeps)
    for name in sorted(asked, key=lambda name: "." in name):  # one island's value wins over that for all
        number, _, setting = name.rpartition(".")
        _check_name(setting, preset, () if number else WORLD_SETTINGS)
        if setting in dict(map(_split, sweeps)):
            raise WorldError(f"{setting} is both set and swept. Leave one out")
        chosen = [islands[_number(number, len(islands), f"the island in {name}") - 1]] if number else islands
        for island in chosen:
            island[setting] = asked[name]
    whole |= {"custom_rules": None if rules == NAMED_RULES.get(key) else rules, "formula": formula}
    filled = [PRESETS[preset].settings | island for island in islands]
    try:
        plan = Plan.model_validate(whole | {"preset": preset, "key": key, "seed": seed, "islands": filled})
    except ValidationError as error:
        fault = error.errors()[0]
        raise WorldError(f"{fault['loc'][-1]} cannot be {fault['input']!r}. {fault['msg']}") from None
    check_plan(plan)
    return plan


def _split(change: str) -> tuple[str, str]:
    name, equals, value = change.partition("=")
    if not equals:
        raise WorldError(f"{change!r} has no value. Write it as name=value")
    return name.strip().lower().replace("-", "_"), value.strip()


def _number(text: str, highest: int, what: str) -> int:
    if text not in map(str, range(1, highest + 1)):
        raise WorldError(f"{what} must be from 1 to {highest}, not {text!r}")
    return int(text)


def _islands(preset: str, count: str | None, sweeps: Sequence[str]) -> list[dict[str, str]]:
    if not sweeps:
        return [{} for _ in range(1 if count is None else _number(count, MAX_ISLANDS, "islands"))]
    if count is not None:
        raise WorldError("islands cannot be set in a sweep, which makes one for each combination")
    swept: dict[str, list[str]] = {}
    for name, values in map(_split, sweeps):
        _check_name(name, preset)
        swept.setdefault(name, []).extend(value.strip() for value in values.split(","))
    if (combinations := prod(map(len, swept.values()))) > MAX_ISLANDS:
        raise WorldError(f"the sweep needs {combinations} islands, and a world has at most {MAX_ISLANDS}")
    return [dict(zip(swept, values, strict=True)) for values in product(*swept.values())]


def _check_name(name: str, preset: str, others: Iterable[str] = ()) -> None:
    known = [*PRESETS[preset].settings, *others]
    if name in known:
        return
    if name in WORLD_SETTINGS:
        raise WorldError(f"{name} holds for the whole world, and cannot differ between islands")
    close = get_close_matches(name, known, 1, cutoff=0.8)
    remedy = f"Did you mean {close[0]!r}?" if close else f"Choose from {', '.join(known)}"
    raise WorldError(f"the {preset} preset has no setting {name!r}. {remedy}")


def check_plan(plan: Plan) -> None:
    """What the bounds of each setting alone cannot say."""
    if plan.preset not in PRESETS:
        raise WorldError(f"unknown preset {plan.preset!r:.40}")
    if not plan.key.isprintable():
        raise WorldError(f"{plan.key!r:.40} is no name of a hill")
    plan.rules.check_room(2)
    most = min(MAX_CELLS, MAX_LINES // plan.rules.max_length)
    if plan.cells > most:
        raise WorldError(
            f"width and height give {plan.cells:,} cells. Under these rules, a world holds {most:,}"
        )
    if any(island.grazer_share + island.hunter_share > 1 for island in plan.islands):
        raise WorldError("grazer_share and hunter_share cannot add up to more than 1")
