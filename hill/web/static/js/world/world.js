// Keeps the map, the key and the plots of a living world up to date. evolver/world/hosted.py makes the view.

import { counted, element, grouped, partsOf, setText } from "../dom.js";
import { poll } from "../http.js";
import { seriesColour } from "../palette.js";
import { describe } from "./creature.js";
import { creatureNear, drawMap } from "./map.js";
import { Plots } from "./plots.js";

const POLL_SECONDS = 2;
const USUAL_FOOD = 0.5; // on the scale that the operator sets it on
const ARROWS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

const root = document.querySelector("[data-world]");
const parts = partsOf(root);
const plots = new Plots(parts.plots);
const invitation = parts.creature.firstElementChild;
let world;
let chosen; // {index, genotype, cell, tick}: its kind stays marked after it has moved or died

function show() {
  if (!world) return;
  const grouping = parts.grouping.value;
  drawMap(parts.map, world, grouping, chosen);
  plots.show(world, grouping);
  parts.key.replaceChildren(...world.legends[grouping].map((name, group) => {
    const count = world.creatures[grouping].filter((value) => value === group).length;
    const item = element("li", {}, `${name} ${grouped(count)}`);
    item.style.setProperty("--colour", seriesColour(group));
    return item;
  }));
  const ground = world.ground.some(Boolean) ? `Lighter ground holds more ${world.legends.resources.at(-1)}. ` : "";
  setText(parts.ground, `${ground}The edges wrap around.${chosen ? " Dots mark the chosen genotype." : ""}`);
  root.dataset.tick = world.tick;
}

function choose(index) {
  const { cell, genotype } = world.creatures;
  if (cell[index] === undefined) return;
  chosen = { index, genotype: genotype[index], cell: cell[index], tick: world.tick };
  parts.creature.replaceChildren(...describe(world, index));
  show();
}

parts.grouping.addEventListener("change", show);
parts.map.addEventListener("click", (event) => world && choose(creatureNear(parts.map, world, event)));
parts.map.addEventListener("keydown", (event) => {
  const count = world?.creatures.cell.length;
  if (!count || !ARROWS[event.key]) return;
  event.preventDefault();
  choose(chosen ? (chosen.index + ARROWS[event.key] + count) % count : 0);
});

function showStatus({ is_live: isLive, controls }) {
  const state = !isLive ? "Not reporting. Last seen" : controls.paused ? "Paused" : "Running";
  const creatures = counted(world.creatures.cell.length, "creature");
  const food = (USUAL_FOOD * world.food_percent) / 100;
  const waiting = world.applied_serial < controls.serial ? " · an order is waiting" : "";
  setText(parts.status, `${state} at tick ${grouped(world.tick)} · ${creatures} · food ${food}${waiting}`);
  setText(parts.origin, `World ${world.seed}. ${world.origin ?? ""}`);
  for (const button of document.querySelectorAll("[data-when-paused]")) {
    button.hidden = button.dataset.whenPaused !== String(controls.paused);
  }
}

function forgetChoice() {
  chosen = undefined;
  parts.creature.replaceChildren(invitation);
}

const onTrouble = () => setText(parts.status, "The server does not answer. Trying again…");
poll(root.dataset.url, (answer) => {
  const isNew = answer.reported_at !== root.dataset.reportedAt;
  root.dataset.reportedAt = answer.reported_at;
  if (world && world.seed !== answer.world.seed) forgetChoice();
  world = answer.world;
  showStatus(answer);
  if (isNew) show();
}, { seconds: POLL_SECONDS, onTrouble }).catch((error) => setText(parts.status, error.message));
