// Processes and cells held over the whole round. A line marks the present, and a click goes to that cycle.

import { lineChart } from "../chart.js";
import { element } from "../dom.js";

export class Graphs {
  constructor(boxes, timeline, goToCycle) {
    const { samples, battle } = timeline;
    this.timeline = timeline;
    this.graphs = ["processes", "held"].map((measure) => {
      const series = samples[measure].map((values, warrior) => ({ label: battle.recording.warriors[warrior].name, values }));
      const plot = lineChart(
        boxes[measure],
        { x: samples.cycles, series, log: measure === "processes", height: 160 },
        { legend: { show: false }, focus: { alpha: 0.5 }, cursor: { y: false, points: { show: false }, drag: { x: false } } },
      );
      const present = plot.over.appendChild(element("div", { className: "present" }));
      plot.over.addEventListener("click", ({ clientX }) => goToCycle(plot.posToVal(clientX - plot.over.getBoundingClientRect().left, "x")));
      return { plot, present };
    });
  }

  draw(followed) {
    const { battle, cycles } = this.timeline;
    // A melee's lines are a tangle unless one stands out.
    if (battle.logs.length > 2 && followed !== this.followed) {
      for (const { plot } of this.graphs) plot.setSeries(followed + 1, { focus: true });
    }
    this.followed = followed;
    for (const { present } of this.graphs) present.style.left = `${(100 * battle.cycle) / cycles}%`;
  }

  close() {
    this.graphs.forEach(({ plot }) => plot.destroy());
  }
}
