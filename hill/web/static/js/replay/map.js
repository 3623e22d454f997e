// The core as a grid on a canvas. Only the cells whose look has changed are painted again.

import { seriesColour } from "../palette.js";
import { NOBODY } from "./battle.js";
import { BACKGROUND, paintCell } from "./glyphs.js";
import { addressText, disassemble } from "./recording.js";

const MOST_GLYPHS = 20_000; // a melee has many mixtures of owner, reader and waiter
const FRESH_SHARE = 1 / 16; // a cell glows for this share of the core's size, in turns
const LABELLED_PITCH = 30; // in CSS pixels: from here a cell has room for its opcode

/** The largest cells that fit, giving up a little size for full rows of a round length. */
function bestGrid(size, across, down) {
  let best = { columns: Math.floor(across), pitch: 1, merit: 0 };
  for (let columns = 1; columns <= Math.min(size, across); columns++) {
    const pitch = Math.floor(Math.min(across / columns, down / Math.ceil(size / columns)));
    const merit = pitch * (size % columns ? 1 : 1.1) * (columns % 10 ? 1 : 1.04);
    if (pitch && merit >= best.merit) best = { columns, pitch, merit };
  }
  return best;
}

export class CoreMap {
  #glyphs = new Map();

  constructor(canvas, battle) {
    this.canvas = canvas;
    this.context = canvas.getContext("2d");
    this.battle = battle;
    this.waiters = new Uint8Array(battle.size);
  }

  /** Cells are whole device pixels, so that the grid is sharp. */
  fit(width, height) {
    const { size } = this.battle;
    const { columns, pitch } = bestGrid(size, width * devicePixelRatio, height * devicePixelRatio);
    Object.assign(this, { columns, pitch });
    this.canvas.width = this.columns * pitch;
    this.canvas.height = Math.ceil(size / this.columns) * pitch;
    this.canvas.style.width = `${this.canvas.width / devicePixelRatio}px`;
    this.image = this.context.createImageData(this.canvas.width, this.canvas.height);
    this.pixels = new Uint32Array(this.image.data.buffer);
    this.painted = new Int32Array(size).fill(-1);
    this.brush = new OffscreenCanvas(pitch, pitch).getContext("2d", { willReadFrequently: true });
    this.#glyphs.clear();
  }

  /** The address under a pointer event, or undefined. */
  addressAt({ clientX, clientY }) {
    const box = this.canvas.getBoundingClientRect();
    const side = box.width / this.columns;
    const column = Math.min(this.columns - 1, Math.floor((clientX - box.left) / side));
    const address = Math.floor((clientY - box.top) / side) * this.columns + column;
    return address >= 0 && address < this.battle.size ? address : undefined;
  }

  draw({ cursor, stops }) {
    const { battle } = this;
    this.#paintCells();
    this.context.putImageData(this.image, 0, 0);
    if (this.pitch >= LABELLED_PITCH * devicePixelRatio) this.#labelCells();
    for (const address of [...stops.executed, ...stops.changed]) this.#frame(address, "#ff6b61", 3);
    battle.heads.forEach((_, warrior) => battle.processes(warrior) && this.#markNext(warrior));
    if (cursor !== undefined) this.#frame(cursor, "#fff", 2);
  }

  #paintCells() {
    const { battle, waiters, painted } = this;
    const { owners, accesses, readers, touchedAt } = battle;
    waiters.fill(NOBODY);
    battle.logs.forEach((log, warrior) => {
      for (let place = battle.heads[warrior]; place < battle.tails[warrior]; place++) waiters[log[place]] = warrior;
    });
    const freshAfter = Math.max(0, battle.turn - battle.size * FRESH_SHARE);
    for (let address = 0; address < battle.size; address++) {
      const owner = owners[address], reader = readers[address], waiter = waiters[address], access = accesses[address];
      const fresh = touchedAt[address] > freshAfter;
      const key = owner | (reader << 8) | (waiter << 16) | (access << 24) | (fresh << 27);
      if (key === painted[address]) continue;
      painted[address] = key;
      this.#stamp(address, this.#glyphs.get(key) ?? this.#newGlyph(key, { owner, reader, waiter, access, fresh }));
    }
  }

  #newGlyph(key, look) {
    paintCell(this.brush, this.pitch, look);
    const glyph = new Uint32Array(this.brush.getImageData(0, 0, this.pitch, this.pitch).data.buffer);
    if (this.#glyphs.size === MOST_GLYPHS) this.#glyphs.clear();
    this.#glyphs.set(key, glyph);
    return glyph;
  }

  #stamp(address, glyph) {
    const { pitch, pixels } = this;
    const width = this.columns * pitch;
    const [left, top] = this.#corner(address);
    for (let y = 0; y < pitch; y++) {
      for (let x = 0; x < pitch; x++) pixels[(top + y) * width + left + x] = glyph[y * pitch + x];
    }
  }

  #labelCells() {
    const { battle, pitch } = this;
    const em = Math.max(9 * devicePixelRatio, pitch / 6);
    for (let address = 0; address < battle.size; address++) {
      const [left, top] = this.#corner(address);
      const [text, colour] = battle.owners[address] === NOBODY
        ? [addressText(battle.recording, address), "#7d8ca3"]
        : [disassemble(battle.recording, battle.cell(address)).slice(0, 3), "#fff"];
      this.#write(text, left + em / 3, top + 1.1 * em, em, colour);
    }
  }

  #write(text, x, y, em, fillStyle) {
    const font = `700 ${em}px "JetBrains Mono", monospace`;
    Object.assign(this.context, { font, fillStyle, strokeStyle: BACKGROUND, lineWidth: em / 3, lineJoin: "round" });
    this.context.strokeText(text, x, y);
    this.context.fillText(text, x, y);
  }

  #corner(address) {
    return [(address % this.columns) * this.pitch, Math.floor(address / this.columns) * this.pitch];
  }

  #frame(address, colour, margin) {
    const { context } = this;
    const [left, top] = this.#corner(address);
    const out = margin * devicePixelRatio;
    for (const [strokeStyle, width] of [[BACKGROUND, 4], [colour, 2]]) {
      Object.assign(context, { strokeStyle, lineWidth: width * devicePixelRatio });
      context.strokeRect(left - out, top - out, this.pitch - 1 + 2 * out, this.pitch - 1 + 2 * out);
    }
  }

  /** In a melee colours alone cannot tell everyone apart, so the mark carries the warrior's number. */
  #markNext(warrior) {
    const { battle } = this;
    const address = battle.queued(warrior);
    this.#frame(address, seriesColour(warrior), 1);
    if (battle.heads.length <= 2) return;
    const [left, top] = this.#corner(address);
    const em = 11 * devicePixelRatio;
    const x = Math.min(left + this.pitch + em / 3, this.canvas.width - 1.4 * em);
    this.#write(warrior + 1, x, Math.max(top, em), em, "#fff");
  }
}
