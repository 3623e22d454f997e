// Each warrior's P-space at any turn of a recording. It changes seldom, so it needs no checkpoints.

export class PSpace {
  #applied = 0;
  #turn = 0;

  constructor(recording) {
    this.recording = recording;
    this.cells = recording.pspace.slice();
  }

  seek(turn) {
    const { stored, stores, pspace, pspace_size: size, pspace_owners: owners } = this.recording;
    if (turn < this.#turn) {
      this.cells.set(pspace);
      this.#applied = 0;
    }
    for (this.#turn = turn; this.#applied < stores; this.#applied++) {
      const at = 5 * this.#applied;
      if (stored[at] * 2 ** 16 + stored[at + 1] >= turn) break;
      const [writer, cell] = [stored[at + 2], stored[at + 3]];
      owners.forEach((owner, warrior) => {
        // Equal PINs share every cell but the first.
        if (warrior === writer || (cell > 0 && owner === owners[writer])) this.cells[warrior * size + cell] = stored[at + 4];
      });
    }
  }

  /** Cell 0, which holds the last round's result, and every other cell that is not 0. */
  text(warrior) {
    const { pspace_size: size, core_size: coreSize } = this.recording;
    const shown = [];
    this.cells.subarray(warrior * size, (warrior + 1) * size).forEach((value, cell) => {
      if (value || !cell) shown.push(`[${cell}]=${value > coreSize / 2 ? value - coreSize : value}`);
    });
    return `P-space ${shown.join(" ")}`;
  }
}
