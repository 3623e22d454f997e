// Every round of a match as a mark, placed by its distance and its length. A click opens the nearest.

import { counted, grouped, setText } from "../dom.js";

const HEIGHT = 260;
const MARGIN = { left: 70, right: 14, top: 12, bottom: 42 };
const DISTANCE_TICKS = 4;
const CROWDED_ROUNDS = 2000;
/** The shapes differ too, for those who cannot tell the colours apart. Losses are drawn last, on top. */
const OUTCOMES = {
  t: { name: "tie", verb: "tied", shape: (r) => `m0 ${-r}v${2 * r}` },
  w: { name: "win", verb: "won", shape: () => "h0" },
  l: { name: "loss", verb: "lost", shape: (r) => `m${-r} ${-r}l${2 * r} ${2 * r}m0 ${-2 * r}l${-2 * r} ${2 * r}` },
};

export function roundText({ warriors, explanation: { seat, outcomes, distances, cycles } }, round) {
  const { name } = warriors[seat - 1];
  const [outcome, length] = [outcomes[round - 1], counted(cycles[round - 1], "cycle")];
  if (warriors.length === 1) return `${name} ${outcome === "l" ? "died after" : "survived"} ${length}`;
  return `${name} ${OUTCOMES[outcome].verb} in ${length}, at distance ${grouped(distances[round - 1])}`;
}

function shape(tag, attributes, text = "") {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text;
  return node;
}

export class RoundsPicture {
  #report;
  #marked;
  #points = [];
  #ring = shape("circle", { class: "open", r: 7 });

  constructor(svg, caption, open) {
    this.svg = svg;
    svg.setAttribute("height", HEIGHT);
    svg.addEventListener("click", (event) => open(this.#nearest(event)));
    svg.addEventListener("pointermove", (event) => {
      const round = this.#nearest(event);
      setText(caption, `Round ${grouped(round)}: ${roundText(this.#report, round)}`);
    });
    svg.addEventListener("pointerleave", () => setText(caption, "Click a mark to watch its round."));
    new ResizeObserver(() => this.#report && this.#draw()).observe(svg);
  }

  show(report) {
    this.#report = report;
    this.svg.parentElement.hidden = report.warriors.length === 1;
    this.#draw();
  }

  mark(round) {
    const [cx, cy] = this.#points[(this.#marked = round) - 1] ?? [-HEIGHT, 0];
    this.#ring.setAttribute("cx", cx);
    this.#ring.setAttribute("cy", cy);
  }

  #draw() {
    const { core_size: size, explanation: { outcomes, distances, cycles } } = this.#report;
    const [right, bottom] = [this.svg.clientWidth - MARGIN.right, HEIGHT - MARGIN.bottom];
    const shortest = 10 ** Math.floor(Math.log10(Math.min(...cycles)));
    const longest = Math.max(10 * shortest, ...cycles);
    const x = (distance) => MARGIN.left + (distance / size) * (right - MARGIN.left);
    const y = (length) => bottom - (Math.log(length / shortest) / Math.log(longest / shortest)) * (bottom - MARGIN.top);
    this.#points = distances.map((distance, index) => [x(distance), y(cycles[index])]);

    const axes = [
      shape("text", { x: x(size / 2), y: HEIGHT - 4, "text-anchor": "middle" }, "Distance forward to the opponent"),
      shape("text", { transform: `translate(11 ${bottom / 2}) rotate(-90)`, "text-anchor": "middle" }, "Cycles"),
    ];
    for (let length = shortest; length <= longest; length *= 10) {
      axes.push(shape("path", { class: "rule", d: `M${MARGIN.left} ${y(length)}H${right}` }));
      axes.push(shape("text", { x: MARGIN.left - 6, y: y(length) + 4, "text-anchor": "end" }, grouped(length)));
    }
    for (let tick = 0; tick <= DISTANCE_TICKS; tick++) {
      const distance = Math.round((size * tick) / DISTANCE_TICKS);
      const anchor = tick === DISTANCE_TICKS ? "end" : "middle";
      axes.push(shape("text", { x: x(distance), y: bottom + 17, "text-anchor": anchor }, grouped(distance)));
    }
    const isCrowded = outcomes.length > CROWDED_ROUNDS;
    const marks = Object.entries(OUTCOMES).map(([letter, outcome]) => {
      const own = this.#points.filter((_, index) => outcomes[index] === letter);
      return shape("path", { class: outcome.name, d: own.map((point) => `M${point}${outcome.shape(isCrowded ? 1.5 : 2.5)}`).join("") });
    });
    this.svg.classList.toggle("crowded", isCrowded);
    this.svg.replaceChildren(...axes, ...marks, this.#ring);
    this.mark(this.#marked);
  }

  #nearest({ clientX, clientY }) {
    const { left, top } = this.svg.getBoundingClientRect();
    const gaps = this.#points.map(([x, y]) => Math.hypot(left + x - clientX, top + y - clientY));
    return gaps.indexOf(Math.min(...gaps)) + 1;
  }
}
