"""Geometry for the reports' inline SVG. pages/charts.html draws what these functions return."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from evolver.genome.lineage import Birth

WIDTH, HEIGHT = 860, 280
LEFT, RIGHT, TOP, BOTTOM = 76, 16, 12, 40
SHADES = 32

Spot = tuple[float, float]


class Axis(NamedTuple):
    label: str
    low: float
    high: float
    first_pixel: float
    last_pixel: float

    def pixel(self, value: float) -> float:
        share = (value - self.low) / (self.high - self.low)
        return round(self.first_pixel + share * (self.last_pixel - self.first_pixel), 1)

    @property
    def ticks(self) -> list[tuple[float, str]]:
        rough = (self.high - self.low) / 8
        power = 10 ** max(0, math.floor(math.log10(rough)))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
        values = range(math.ceil(self.low / step) * step, math.floor(self.high) + 1, step)
        return [(self.pixel(value), f"{value:,}") for value in values]


class Chart(NamedTuple):
    x: Axis
    y: Axis
    curves: Mapping[str, list[Spot]]
    edges: Sequence[tuple[Spot, Spot]] = ()
    nodes: Sequence[tuple[Spot, Birth]] = ()
    size: tuple[int, int] = (WIDTH, HEIGHT)


def _axes(spots: Sequence[Spot], x_label: str, y_label: str) -> tuple[Axis, Axis]:
    xs, ys = [x for x, _ in spots] or [0], [y for _, y in spots] or [0]
    margin = max(1.0, (max(ys) - min(ys)) / 20)
    return (
        Axis(x_label, min(xs), max(*xs, min(xs) + 1), LEFT, WIDTH - RIGHT),
        Axis(y_label, max(0, min(ys) - margin), max(ys) + margin, HEIGHT - BOTTOM, TOP),
    )


def line_chart(curves: Mapping[str, Sequence[Spot]], x_label: str, y_label: str) -> Chart:
    """Curves without points are left out."""
    x, y = _axes([spot for spots in curves.values() for spot in spots], x_label, y_label)
    drawn = {name: [(x.pixel(a), y.pixel(b)) for a, b in spots] for name, spots in curves.items() if spots}
    return Chart(x, y, drawn)


def family_tree(ancestors: Sequence[Birth]) -> Chart:
    """Each ancestor at its generation and score, joined to its parents."""
    x, y = _axes([(birth.generation, birth.score) for birth in ancestors], "generation", "score at birth")
    spots = {birth.id: (x.pixel(birth.generation), y.pixel(birth.score)) for birth in ancestors}
    edges = [(spots[each], spots[birth.id]) for birth in ancestors for each in birth.parents if each in spots]
    return Chart(x, y, {}, edges, [(spots[birth.id], birth) for birth in ancestors])


def heat_map(rows: Sequence[Sequence[float]], low: float, high: float) -> dict[str, str]:
    """An SVG path of unit squares for each colour, from dark at `low` to bright at `high`."""
    paths: dict[str, str] = {}
    for y, row in enumerate(rows):
        for x, value in enumerate(row):
            heat = round(SHADES * (value - low) / max(high - low, 1)) / SHADES
            colour = f"hsl({265 - 215 * heat:.0f} 70% {15 + 48 * heat:.0f}%)"
            paths[colour] = f"{paths.get(colour, '')}M{x} {y}h1v1h-1z"
    return paths
