// The core and the queues at one turn of a recording. It applies recorded changes, and knows no Redcode.

export const NOBODY = 255;
export const EMPTY_CORE = 65_535; // as an origin
export const Access = { NONE: 0, LOADED: 1, STEPPED: 2, WRITTEN: 3, EXECUTED: 4, DIED: 5 };

const QUEUED = [1, 2];
const READ = [4, 8];
const CHANGED = [16, 32, 64];
const TARGET = 64;
const FIELDS_ONLY = 65_534;
const SAVED = [
  "cells", "owners", "accesses", "readers", "touchedAt", "heads", "tails", "held", "origins", "writers", "writtenWith", "writtenIn",
];

export class Battle {
  turn = 0;
  #word = 0;
  #writes = 0;

  constructor(recording) {
    const { core_size: size, warriors } = recording;
    this.recording = recording;
    this.size = size;
    this.cells = recording.core.slice();
    /** Who last changed or executed each cell, how, and who has read it since. */
    this.owners = new Uint8Array(size).fill(NOBODY);
    this.accesses = new Uint8Array(size);
    this.readers = new Uint8Array(size).fill(NOBODY);
    this.touchedAt = new Uint32Array(size);
    this.held = new Uint32Array(warriors.length);
    /** Which instruction each cell is a copy of, and who copied it there, with which instruction and in which cycle. */
    this.origins = new Uint16Array(size).fill(EMPTY_CORE);
    this.writers = new Uint8Array(size).fill(NOBODY);
    this.writtenWith = new Uint16Array(size);
    this.writtenIn = new Uint32Array(size);
    /** Every address that a warrior ever queues. Its queue is the part from head to tail, so none is copied. */
    this.logs = warriors.map(({ entry }) => [entry]);
    this.heads = new Uint32Array(warriors.length);
    this.tails = new Uint32Array(warriors.length).fill(1);
    warriors.forEach(({ position, length }, warrior) => {
      for (let line = 0; line < length; line++) {
        this.#claim((position + line) % size, warrior, Access.LOADED);
        this.origins[(position + line) % size] = warrior * recording.origin_stride + line;
      }
    });
  }

  get over() {
    return this.turn === this.recording.turns;
  }

  /** Whose turn is next, while the round is not over. */
  get mover() {
    return this.recording.words[this.#word] >> 8;
  }

  /** The cycles completed. */
  get cycle() {
    return this.over ? Math.max(...this.heads) : this.heads[this.mover];
  }

  processes(warrior) {
    return this.tails[warrior] - this.heads[warrior];
  }

  /** The address at a place in a warrior's queue, or undefined. */
  queued(warrior, place = 0) {
    return place < this.processes(warrior) ? this.logs[warrior][this.heads[warrior] + place] : undefined;
  }

  cell(address) {
    return this.cells.subarray(3 * address, 3 * address + 3);
  }

  provenance(address) {
    const { origins, writers, writtenWith, writtenIn } = this;
    return { origin: origins[address], writer: writers[address], writtenWith: writtenWith[address], writtenIn: writtenIn[address] };
  }

  /** Apply one turn. If it changes an address in the set `watched`, give that address. */
  step(watched) {
    const { words } = this.recording;
    const warrior = this.mover;
    const flags = words[this.#word];
    const log = this.logs[warrior];
    const address = log[this.heads[warrior]++];
    let word = this.#word + 1;
    let hit;
    this.turn++;
    for (const flag of QUEUED) if (flags & flag) log[this.tails[warrior]++] = (address + words[word++]) % this.size;
    this.#claim(address, warrior, flags & (QUEUED[0] | QUEUED[1]) ? Access.EXECUTED : Access.DIED);
    for (const flag of READ) if (flags & flag) this.readers[(address + words[word++]) % this.size] = warrior;
    for (const flag of CHANGED) {
      if (!(flags & flag)) continue;
      const changed = (address + words[word++]) % this.size;
      for (let field = 0; field < 3; field++) this.cells[3 * changed + field] = words[word++];
      this.#claim(changed, warrior, flag === TARGET ? Access.WRITTEN : Access.STEPPED);
      if (flag === TARGET) this.#noteWrite(changed, warrior, this.origins[address]);
      if (watched?.has(changed)) hit = changed;
    }
    this.#word = word;
    return hit;
  }

  #noteWrite(address, warrior, executedOrigin) {
    const origin = this.recording.origins[this.#writes++];
    if (origin === FIELDS_ONLY) return;
    this.origins[address] = origin;
    this.writers[address] = warrior;
    this.writtenWith[address] = executedOrigin;
    this.writtenIn[address] = this.heads[warrior];
  }

  #claim(address, warrior, access) {
    if (this.owners[address] !== NOBODY) this.held[this.owners[address]]--;
    this.held[warrior]++;
    this.owners[address] = warrior;
    this.accesses[address] = access;
    this.readers[address] = NOBODY;
    this.touchedAt[address] = this.turn;
  }

  save() {
    return { turn: this.turn, word: this.#word, writes: this.#writes, arrays: SAVED.map((name) => this[name].slice()) };
  }

  restore({ turn, word, writes, arrays }) {
    this.turn = turn;
    this.#word = word;
    this.#writes = writes;
    SAVED.forEach((name, index) => this[name].set(arrays[index]));
  }
}
