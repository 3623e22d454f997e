// Draws a world on a canvas, and finds the creature under a click.

import { seriesColour } from "../palette.js";

const CELL_PIXELS = 16;
const REACH = 1.5; // cells: a finger is wider than a creature

export function drawMap(canvas, world, grouping, chosen) {
  const { width, height, ground, creatures } = world;
  Object.assign(canvas, { width: width * CELL_PIXELS, height: height * CELL_PIXELS });
  const pen = canvas.getContext("2d");
  const square = (cell, inset) => {
    const side = CELL_PIXELS - 2 * inset;
    return [(cell % width) * CELL_PIXELS + inset, Math.floor(cell / width) * CELL_PIXELS + inset, side, side];
  };
  const fill = (cell, inset, colour) => {
    pen.fillStyle = colour;
    pen.fillRect(...square(cell, inset));
  };
  const richest = ground.reduce((most, amount) => Math.max(most, amount), 1);
  ground.forEach((amount, cell) => amount && fill(cell, 0, `rgb(150 175 205 / ${0.1 + (0.3 * amount) / richest})`));
  creatures.cell.forEach((cell, index) => {
    fill(cell, 2, seriesColour(creatures[grouping][index]));
    if (creatures.genotype[index] === chosen?.genotype) fill(cell, 6, "#000");
  });
  if (chosen?.tick === world.tick) {
    Object.assign(pen, { strokeStyle: "#fff", lineWidth: 4 });
    pen.strokeRect(...square(chosen.cell, -2));
  }
}

/** The index of the creature nearest to the pointer, or -1 if none is near. */
export function creatureNear(canvas, { width, height, creatures }, { offsetX, offsetY }) {
  const x = (offsetX / canvas.clientWidth) * width - 0.5;
  const y = (offsetY / canvas.clientHeight) * height - 0.5;
  const distances = creatures.cell.map((cell) => Math.hypot((cell % width) - x, Math.floor(cell / width) - y));
  return distances.indexOf(distances.reduce((least, distance) => Math.min(least, distance), REACH));
}
