// Moves a Battle to any turn. One pass over the round leaves checkpoints, deaths and the graphs' samples.

const MOST_CHECKPOINTS = 48; // 13 bytes a cell each: 35 MB for a core of 55,440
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
    /** For each warrior that dies: {turn, cycle, address}. */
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
      if (!battle.processes(mover)) this.deaths[mover] = { turn: battle.turn, cycle: battle.heads[mover], address };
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
  run(turns, { executed, changed, deaths }) {
    const { battle } = this;
    for (let left = turns; left > 0 && !battle.over; left--) {
      const { mover } = battle;
      const hit = battle.step(changed);
      if (hit !== undefined) return { reason: "changed", warrior: mover, address: hit };
      if (deaths && !battle.processes(mover)) return { reason: "died", warrior: mover, address: this.deaths[mover].address };
      if (battle.over) break;
      const address = battle.queued(battle.mover);
      if (executed.has(address)) return { reason: "executed", warrior: battle.mover, address };
    }
    return null;
  }
}
