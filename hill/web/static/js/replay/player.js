// What the person watching has chosen: playing or paused, the speed, the breakpoints, and where to look.

const LONGEST_FRAME_SECONDS = 0.1; // a tab that was hidden carries on where it was

export class Player {
  playing = false;
  cyclesPerSecond = 1;
  stops = { executed: new Set(), changed: new Set(), deaths: false };
  /** Why playing last stopped short, until the next move. */
  stopped = null;
  /** The listing shows the address under the pointer, else the pinned one, else the followed warrior's next. */
  pointed;
  pinned;
  followed = 0;
  #frame = 0;
  #lastTime;
  #turnsOwed = 0;

  constructor(timeline, draw) {
    Object.assign(this, { timeline, battle: timeline.battle, draw });
  }

  get inspected() {
    const { battle, followed } = this;
    return this.pointed ?? this.pinned ?? battle.queued(followed) ?? this.timeline.deaths[followed].address;
  }

  /** Change any of the choices, and draw at the next frame. */
  set(choices = {}) {
    Object.assign(this, choices);
    this.#frame ||= requestAnimationFrame((time) => this.#tick(time));
  }

  playOrPause() {
    if (this.battle.over) this.timeline.seek(0);
    this.#lastTime = undefined;
    this.set({ playing: !this.playing, stopped: null });
  }

  seek(turn) {
    this.timeline.seek(turn);
    this.set({ playing: false, stopped: null });
  }

  step(turns) {
    this.seek(this.battle.turn + turns);
  }

  goToCycle(cycle) {
    this.seek(this.timeline.turnAt(cycle));
  }

  inspect(address) {
    this.set({ pinned: (address + this.battle.size) % this.battle.size, pointed: undefined });
  }

  follow(warrior) {
    this.set({ followed: warrior, pinned: undefined, pointed: undefined });
  }

  toggleStop(kind, address) {
    if (!this.stops[kind].delete(address)) this.stops[kind].add(address);
    this.set();
  }

  close() {
    cancelAnimationFrame(this.#frame);
  }

  #tick(time) {
    this.#frame = 0;
    if (this.playing) this.#advance(Math.min((time - (this.#lastTime ?? time)) / 1000, LONGEST_FRAME_SECONDS));
    this.#lastTime = time;
    this.draw();
    if (this.playing) this.set();
  }

  #advance(seconds) {
    const { battle } = this;
    const living = battle.logs.filter((_, warrior) => battle.processes(warrior)).length;
    this.#turnsOwed += seconds * this.cyclesPerSecond * living;
    this.stopped = this.timeline.run(Math.floor(this.#turnsOwed), this.stops);
    this.#turnsOwed %= 1;
    if (this.stopped?.reason === "changed") this.pinned = this.stopped.address;
    else if (this.stopped) this.follow(this.stopped.warrior);
    this.playing = !this.stopped && !battle.over;
  }
}
