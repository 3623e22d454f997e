// Line charts on uPlot that follow their box's width and the theme. Draws each [data-chart] by itself.

import uPlot from "../vendor/uplot/uPlot.esm.js";
import { seriesColour } from "./palette.js";

const WHOLE_STEPS = [1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7].flatMap((power) => [power, 2 * power, 5 * power]);
const DASHES = [[], [], [8, 4], [2, 3]];
const FONT = '11px "JetBrains Mono", monospace';
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 4 }); // fits the axis
const FIGURE = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });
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

  const describe = () => plot.ctx.canvas.setAttribute("aria-label", inWords(plot, time));
  plot.ctx.canvas.setAttribute("role", "img");
  plot.hooks.setData = [...(plot.hooks.setData ?? []), describe];
  describe();

  const repaint = () => plot.redraw(false, true);
  const observer = new ResizeObserver(() => box.clientWidth && plot.setSize({ width: box.clientWidth, height }));
  observer.observe(box);
  document.addEventListener("themechange", repaint);
  plot.hooks.destroy = [() => observer.disconnect(), () => document.removeEventListener("themechange", repaint)];
  return plot;
}

const spelt = (value, isTime) => (isTime ? new Date(value * 1000).toLocaleString() : FIGURE.format(value));

/** What a screen reader says in place of the picture: where each line starts and ends, and its range. */
function inWords({ data: [x, ...lines], series }, time) {
  if (!x?.length) return "A line chart with no points yet.";
  const sentences = lines.map((line, index) => {
    const values = Array.from(line).filter((value) => value !== null && value !== undefined);
    const { label } = series[index + 1];
    if (!values.length) return `${label} has no points.`;
    const [least, most] = [Math.min, Math.max].map((pick) => spelt(values.reduce((a, b) => pick(a, b))));
    return `${label} starts at ${spelt(values[0])} and ends at ${spelt(values.at(-1))}, and ranges from ${least} to ${most}.`;
  });
  return [`A line chart. ${series[0].label} from ${spelt(x[0], time)} to ${spelt(x.at(-1), time)}.`, ...sentences].join(" ");
}

/** Put every point of a chart into a table. */
function fillTable(table, { x, series, xLabel, time }) {
  const addRow = (section, tag, texts) => section.insertRow().append(
    ...texts.map((textContent) => Object.assign(document.createElement(tag), { textContent, className: "num" })),
  );
  addRow(table.createTHead(), "th", [xLabel ?? (time ? "Time" : "Point"), ...series.map(({ label }) => label)]);
  const body = table.createTBody();
  x.forEach((at, index) => addRow(body, "td", [
    spelt(at, time), ...series.map(({ values }) => (values[index] === null ? "" : spelt(values[index]))),
  ]));
}

function multiples(step, limit) {
  return Array.from({ length: Math.floor(limit / step) }, (_, index) => (index + 1) * step);
}

await document.fonts.load(FONT).catch(() => {});
for (const box of document.querySelectorAll("[data-chart]")) {
  const chart = JSON.parse(box.dataset.chart);
  const figures = box.parentElement.querySelector(".chart-figures");
  lineChart(box, chart);
  figures?.addEventListener("toggle", () => fillTable(figures.querySelector("table"), chart), { once: true });
}
