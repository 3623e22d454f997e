// A world's recent history: population, energy and matter for one grouping, and its free resources.

import { lineChart } from "../chart.js";
import { element } from "../dom.js";

export class Plots {
  #box;
  #charts = [];
  #layout;

  constructor(box) {
    this.#box = box;
  }

  show({ plots, ticks, legends }, grouping) {
    const shown = plots
      .map(([title, rows]) => ({ title, rows, kind: title.split(" ").at(-1) }))
      .filter(({ rows, kind }) => kind === "resources" || (kind === grouping && rows.some((row) => row.some(Boolean))))
      .map(({ title, rows, kind }) => ({
        title,
        series: legends[kind].map((label, index) => ({ label, values: rows.map((row) => row[index]) })),
      }));
    const layout = JSON.stringify([shown.map(({ title }) => title), legends]);
    if (layout === this.#layout) {
      shown.forEach(({ series }, index) => this.#charts[index].setData([ticks, ...series.map(({ values }) => values)]));
      return;
    }
    this.#layout = layout;
    this.#charts.forEach((chart) => chart.destroy());
    const boxes = shown.map(() => element("div", { className: "chart" }));
    const figures = shown.map(({ title }, index) => element("figure", {}, element("figcaption", {}, title), boxes[index]));
    this.#box.replaceChildren(...figures);
    this.#charts = shown.map(({ series }, index) => lineChart(boxes[index], { x: ticks, series, xLabel: "tick", height: 200 }));
  }
}
