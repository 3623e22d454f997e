// Moves a Battle to any turn. One pass over the round leaves checkpoints, deaths and the graphs' samples.

const MOST_CHECKPOINTS = 48; // 22 bytes a cell each: 59 MB for a core of 55,440
const SHORTEST_SPACING_TURNS = 4096;
const MOST_SAMPLES = 800; // about one for each pixel of a graph

export class Timeline {
  #checkpoints = [];
  #spacing;
  #cycleStarts = [];

  constructor(battle) {
    const { turns, warriors } = battle.recording;
    this.battle = battle;
    this.#spacing = Math.max(SHORTEST_SPACING_TURNS, Math.ceil(turns / MOST_CHECKPOINTS));
    /** For each warrior that dies: {turn, cycle, address, killer}. The last is that cell's provenance. */
    this.deaths = [];
    this.samples = { cycles: [], processes: warriors.map(() => []), held: warriors.map(() => []) };
    this.#survey(Math.ceil(turns / MOST_SAMPLES));
    this.cycles = battle.cycle;
    this.seek(0);
  }

  #survey(turnsPerSample) {
    const { battle } = this;
    for (let nextSample = 0; ; ) {
      if (battle.turn % this.#spacing === 0) this.#checkpoints.push(battle.save());
      if (battle.cycle === this.#cycleStarts.length) {
        this.#cycleStarts.push(battle.turn);
        if (battle.turn >= nextSample || battle.over) {
          this.#sample();
          nextSample = battle.turn + turnsPerSample;
        }
      }
      if (battle.over) return;
      const { mover } = battle;
      const address = battle.queued(mover);
      battle.step();
      if (battle.processes(mover)) continue;
      this.deaths[mover] = { turn: battle.turn, cycle: battle.heads[mover], address, killer: battle.provenance(address) };
    }
  }

  #sample() {
    const { battle, samples } = this;
    samples.cycles.push(battle.cycle);
    samples.processes.forEach((counts, warrior) => counts.push(battle.processes(warrior)));
    samples.held.forEach((counts, warrior) => counts.push(battle.held[warrior]));
  }

  seek(wanted) {
    const { battle } = this;
    const turn = Math.max(0, Math.min(wanted, battle.recording.turns));
    const checkpoint = this.#checkpoints[Math.floor(turn / this.#spacing)];
    if (turn < battle.turn || checkpoint.turn > battle.turn) battle.restore(checkpoint);
    while (battle.turn < turn) battle.step();
  }

  turnAt(cycle) {
    return this.#cycleStarts[Math.max(0, Math.min(Math.round(cycle), this.cycles))];
  }

  /** Run forward, and tell why if it stops short: before a breakpoint, or after a watched change or a death. */
  run(turns, stops) {
    const { battle } = this;
    const { changed, deaths } = stops;
    for (let left = turns; left > 0 && !battle.over; left--) {
      const { mover } = battle;
      const hit = battle.step(changed);
      if (hit !== undefined) return { reason: "changed", warrior: mover, address: hit };
      if (deaths && !battle.processes(mover)) return { reason: "died", warrior: mover, address: this.deaths[mover].address };
      if (battle.over) break;
      const stop = this.breakpointAhead(stops);
      if (stop) return stop;
    }
    return null;
  }

  /** Whether the next instruction has a breakpoint, on its address or from a ;break in its source. */
  breakpointAhead({ executed, origins }) {
    const { battle } = this;
    const address = battle.queued(battle.mover);
    const reason = executed.has(address) ? "executed" : origins.has(battle.origins[address]) && "break";
    return reason ? { reason, warrior: battle.mover, address } : null;
  }

  /** Of the warriors that are dead by now, the last to die. -1 if all live. */
  get lastDead() {
    const turns = Array.from(this.deaths, (death) => (death?.turn <= this.battle.turn ? death.turn : 0));
    return turns.indexOf(Math.max(1, ...turns));
  }
}
