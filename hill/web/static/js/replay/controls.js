// Connects the viewer's buttons, pointer and keys to its Player, until `signal` aborts.

import { breakOrigins } from "./sources.js";

const SPEEDS = [1, 3, 10, 30, 100, 300, 1000, 3000, 10_000, 30_000, 100_000]; // cycles a second
const USUAL_SECONDS = 80; // the first speed shows the whole round in this time or less

export function connectControls(root, parts, player, map, signal) {
  const { battle, timeline } = player;
  const on = (node, type, listener) => node.addEventListener(type, listener, { signal });
  const setSpeed = (index) => {
    parts.speed.value = index; // the slider keeps it in range
    player.set({ cyclesPerSecond: SPEEDS[parts.speed.value] });
  };
  const buttons = {
    start: () => player.seek(0),
    back: () => player.step(-1),
    play: () => player.playOrPause(),
    forward: () => player.step(1),
    end: () => player.seek(Infinity),
  };
  const keys = {
    k: buttons.play,
    ",": buttons.back,
    ".": buttons.forward,
    j: () => player.goToCycle(battle.cycle - 1),
    l: () => player.goToCycle(battle.cycle + 1),
    "-": () => setSpeed(parts.speed.valueAsNumber - 1),
    "+": () => setSpeed(parts.speed.valueAsNumber + 1),
    b: () => player.toggleStop("executed", player.inspected),
    w: () => player.toggleStop("changed", player.inspected),
    f: () => player.follow((player.followed + (player.pinned === undefined)) % battle.logs.length),
  };
  const mapKeys = {
    " ": buttons.play,
    Home: buttons.start,
    End: buttons.end,
    ArrowLeft: () => player.inspect(player.inspected - 1),
    ArrowRight: () => player.inspect(player.inspected + 1),
    ArrowUp: () => player.inspect(player.inspected - map.columns),
    ArrowDown: () => player.inspect(player.inspected + map.columns),
  };

  for (const [name, action] of Object.entries(buttons)) on(parts[name], "click", action);
  on(root, "keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.type === "number") return;
    const action = keys[event.key.toLowerCase()] ?? (event.target === parts.map && mapKeys[event.key]);
    if (!action) return;
    event.preventDefault();
    action();
  });

  parts.seek.max = parts.cycle.max = timeline.cycles;
  parts.address.max = battle.size - 1;
  parts.speed.max = SPEEDS.length - 1;
  setSpeed(SPEEDS.findIndex((speed) => speed > 1 && speed * USUAL_SECONDS >= timeline.cycles));
  player.stops.deaths = parts.deaths.checked;
  const breaks = breakOrigins(battle.recording);
  const honourBreaks = () => (player.stops.origins = parts.breaks.checked ? breaks : new Set());
  parts.breaks.parentElement.hidden = !breaks.size;
  honourBreaks();
  on(parts.breaks, "change", honourBreaks);
  on(parts.speed, "input", () => setSpeed(parts.speed.value));
  on(parts.seek, "input", () => player.goToCycle(parts.seek.valueAsNumber));
  on(parts.cycle, "input", () => parts.cycle.value && player.goToCycle(parts.cycle.valueAsNumber));
  on(parts.address, "input", () => parts.address.value && player.inspect(Math.trunc(parts.address.valueAsNumber) % battle.size));
  on(parts.deaths, "change", () => (player.stops.deaths = parts.deaths.checked));
  on(parts.clear, "click", () => player.set({ stops: { ...player.stops, executed: new Set(), changed: new Set() } }));
  for (const field of [parts.cycle, parts.address]) on(field, "blur", () => player.set());

  on(parts.map, "pointermove", (event) => {
    player.set({ pointed: map.addressAt(event) });
    placeTip(parts.tip, event);
  });
  on(parts.map, "pointerleave", () => player.set({ pointed: undefined }));
  on(parts.map, "click", (event) => player.set({ pinned: map.addressAt(event) }));
  on(parts.map, "dblclick", () => keys.b());
}

/** Beside the pointer, on the side that has more room. */
function placeTip(tip, { clientX, clientY }) {
  const shift = clientX > innerWidth / 2 ? "calc(-100% - 14px)" : "14px";
  Object.assign(tip.style, { left: `${clientX}px`, top: `${clientY}px`, translate: `${shift} 14px` });
}
