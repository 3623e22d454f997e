// How one cell looks. Colour tells whose it is, and shape tells what was done to it.

import { element } from "../dom.js";
import { seriesColour } from "../palette.js";
import { Access, NOBODY } from "./battle.js";

export const BACKGROUND = "#080d16";
const EMPTY = "#151e2d";

/** Fill a square of `pitch` pixels at the origin. `waiter` has a process there, and `fresh` is just touched. */
export function paintCell(context, pitch, { access = Access.NONE, owner = 0, reader = NOBODY, waiter = NOBODY, fresh }) {
  const side = pitch - (pitch < 4 ? 0 : Math.ceil(pitch / 12));
  const fill = (colour, alpha, width = side, height = width) => {
    Object.assign(context, { fillStyle: colour, globalAlpha: alpha });
    context.fillRect((side - width) >> 1, (side - height) >> 1, width, height);
  };
  // Rounded so that the shape is centred on whole pixels.
  const part = (share) => Math.max(1, side - 2 * Math.round((side * (1 - share)) / 2));
  const colour = seriesColour(owner);

  context.globalAlpha = 1;
  context.fillStyle = BACKGROUND;
  context.fillRect(0, 0, pitch, pitch);
  fill(EMPTY, 1);
  if (access === Access.EXECUTED) fill(colour, fresh ? 1 : 0.85);
  if (access === Access.WRITTEN) fill(colour, fresh ? 0.62 : 0.34);
  if (access === Access.STEPPED) fill(colour, fresh ? 1 : 0.6, side, part(0.3));
  if (access === Access.LOADED) {
    fill(colour, 0.9);
    fill(EMPTY, 0.75, part(0.72));
  }
  if (access === Access.DIED) {
    Object.assign(context, { strokeStyle: colour, globalAlpha: 1, lineWidth: Math.max(1, side / 7) });
    const [near, far] = [side * 0.14, side * 0.86];
    context.stroke(new Path2D(`M${near} ${near}L${far} ${far}M${far} ${near}L${near} ${far}`));
  }
  if (waiter !== NOBODY) {
    fill(seriesColour(waiter), 1, part(0.72));
    fill("#fff", 0.8, part(0.45));
  } else if (reader !== NOBODY) fill(seriesColour(reader), 0.85, part(0.26));
}

const LEGEND = {
  loaded: { access: Access.LOADED },
  executed: { access: Access.EXECUTED },
  written: { access: Access.WRITTEN },
  "+1 or −1": { access: Access.STEPPED },
  read: { reader: 0 },
  "process waiting": { waiter: 0 },
  "process died": { access: Access.DIED },
};

export function legendItems() {
  return Object.entries(LEGEND).map(([meaning, look]) => {
    const canvas = element("canvas", { width: 28, height: 28 });
    paintCell(canvas.getContext("2d"), canvas.width, look);
    return element("li", {}, canvas, meaning);
  });
}
