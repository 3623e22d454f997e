// One creature's figures, code and ancestry.

import { counted, element, grouped } from "../dom.js";

export function describe({ creatures, legends, code, births, tick }, index) {
  const own = Object.fromEntries(Object.entries(creatures).map(([name, column]) => [name, column[index]]));
  const figures = [
    `At tick ${grouped(tick)}: ${counted(tick - own.born, "tick")} old`,
    `generation ${grouped(own.generation)}`,
    `energy ${grouped(own.energy)}`,
    `${counted(own.wins, "battle")} won.`,
  ];
  return [
    element("h3", {}, `Genotype ${own.genotype}: ${legends.species[own.species]}, ${legends.style[own.style]}`),
    element("p", { className: "muted small" }, figures.join(", ")),
    element("pre", {}, code[own.genotype]),
    element("strong", {}, "Ancestry"),
    element("ol", { className: "ancestry", tabIndex: 0 }, ...ancestry(births, own.genotype).map((line) => element("li", {}, line))),
  ];
}

function ancestry(births, genotype) {
  const lines = [];
  while (births[genotype]) {
    const [tick, operator, parent] = births[genotype];
    lines.push(`${genotype}: ${operator.replaceAll("_", " ")}, tick ${grouped(tick)}`);
    genotype = parent;
  }
  return genotype === undefined ? lines : [...lines, `${genotype} and earlier: not shown`];
}
