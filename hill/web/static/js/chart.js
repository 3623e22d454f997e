// Line charts on uPlot that follow their box's width and the theme. Draws each [data-chart] by itself.

import uPlot from "../vendor/uplot/uPlot.esm.js";
import { seriesColour } from "./palette.js";

const WHOLE_STEPS = [1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7].flatMap((power) => [power, 2 * power, 5 * power]);
const DASHES = [[], [], [8, 4], [2, 3]];
const FONT = '11px "JetBrains Mono", monospace';
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 4 }); // fits the axis
const allWhole = (values) => values.every((value) => value === null || Number.isInteger(value));

/**
 * series: [{label, values}], with null for a gap. time: x is in Unix seconds. ranks: 1 is at the top, and
 * lines are steps. log: for counts from 0 to thousands. `extra` goes to uPlot.
 */
export function lineChart(box, { x, series, xLabel, yLabel, time = false, ranks, log, height = 240 }, extra = {}) {
  const ink = () => getComputedStyle(box).color;
  const dark = () => getComputedStyle(box).colorScheme === "dark"
    || (getComputedStyle(box).colorScheme !== "light" && matchMedia("(prefers-color-scheme: dark)").matches);
  const axis = (label, whole) => ({
    label, font: FONT, labelFont: FONT, labelSize: 18, stroke: ink,
    ticks: { show: false }, grid: { stroke: "#8884", width: 1 }, ...(whole && { incrs: WHOLE_STEPS }),
  });
  const y = {
    ...(ranks && { dir: -1, range: (_, best, worst) => [0.5, worst + 0.5] }),
    ...(log && { distr: 4, range: (_, least, most) => [0, 1.3 * Math.max(most, 2)] }),
  };
  const yAxis = {
    ...axis(yLabel, series.every(({ values }) => allWhole(values))),
    size: 56,
    values: (_, splits) => splits.map((value) => value && (value < 1e5 ? uPlot.fmtNum : COMPACT.format)(value)),
    ...(ranks && { splits: (_, index, low, high, step) => [1, ...multiples(step, high).filter((rank) => rank > 1)] }),
    ...(log && { splits: () => [0, 1, 10, 100, 1e3, 1e4, 1e5, 1e6], filter: (_, splits) => splits }),
  };
  const lines = series.map(({ label }, index) => ({
    label, width: 2, dash: DASHES[index % DASHES.length], stroke: () => seriesColour(index, dark()),
    points: { size: 4, fill: () => seriesColour(index, dark()) },
    ...(ranks && { paths: uPlot.paths.stepped({ align: 1 }) }),
  }));
  const options = {
    width: box.clientWidth, height, padding: [10, 24, 0, 0],
    scales: { x: { time }, y },
    axes: [{ ...axis(xLabel, !time && allWhole(x)), size: time ? 44 : 28, space: 70 }, yAxis],
    series: [{ label: xLabel }, ...lines],
    ...extra,
  };
  const plot = new uPlot(options, [x, ...series.map(({ values }) => values)], box);

  const repaint = () => plot.redraw(false, true);
  const observer = new ResizeObserver(() => box.clientWidth && plot.setSize({ width: box.clientWidth, height }));
  observer.observe(box);
  document.addEventListener("themechange", repaint);
  plot.hooks.destroy = [() => observer.disconnect(), () => document.removeEventListener("themechange", repaint)];
  return plot;
}

function multiples(step, limit) {
  return Array.from({ length: Math.floor(limit / step) }, (_, index) => (index + 1) * step);
}

await document.fonts.load(FONT).catch(() => {});
document.querySelectorAll("[data-chart]").forEach((box) => lineChart(box, JSON.parse(box.dataset.chart)));
