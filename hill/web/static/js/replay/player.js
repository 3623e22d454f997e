// What the person watching has chosen: playing or paused, the speed, the breakpoints, and where to look.

const LONGEST_FRAME_SECONDS = 0.1; // a tab that was hidden carries on where it was

export class Player {
  playing = false;
  cyclesPerSecond = 1;
  stops = { executed: new Set(), changed: new Set(), origins: new Set(), deaths: false };
  /** Why playing last stopped short, until the next move. */
  stopped = null;
  /** The listing shows the address under the pointer, else the pinned one, else the followed warrior's next. */
  pointed;
  pinned;
  followed = 0;
  #frame = 0;
  #lastTime;
  #turnsOwed = 0;
  #lastDead = -1;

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

  /** Where the person is, so that another recording of the round can open there. */
  get place() {
    const { battle, followed, pinned, stops: { executed, changed } } = this;
    return { cycle: battle.cycle, turnsIn: battle.turn - this.timeline.turnAt(battle.cycle), followed, pinned, executed, changed };
  }

  returnTo({ cycle, turnsIn = 0, followed, pinned, executed = new Set(), changed = new Set() }) {
    const { battle, timeline } = this;
    this.seek(timeline.turnAt(cycle) + turnsIn);
    this.set({
      followed: followed < battle.logs.length ? followed : 0,
      pinned: pinned < battle.size ? pinned : undefined,
      stops: { ...this.stops, executed, changed },
    });
  }

  /** Play from the beginning, unless the very first instruction has a breakpoint. */
  start() {
    const stopped = this.timeline.breakpointAhead(this.stops);
    this.set({ playing: !stopped, stopped, followed: stopped?.warrior ?? 0 });
  }

  playOrPause() {
    this.#lastTime = undefined;
    if (!this.battle.over) return this.set({ playing: !this.playing, stopped: null });
    this.seek(0);
    this.start();
  }

  seek(turn) {
    this.timeline.seek(turn);
    this.#turnToTheDead();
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

  /** Once for each death, so that the person can look elsewhere afterwards. */
  #turnToTheDead() {
    const { lastDead, deaths } = this.timeline;
    if (deaths[lastDead]?.turn > (deaths[this.#lastDead]?.turn ?? 0)) this.follow(lastDead);
    this.#lastDead = lastDead;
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
    this.#turnToTheDead();
    if (this.stopped?.reason === "changed") this.pinned = this.stopped.address;
    else if (this.stopped) this.follow(this.stopped.warrior);
    this.playing = !this.stopped && !battle.over;
  }
}
