// The playground's choice of rules and warriors, which it hands to the workbench.

import { element, partsOf } from "./dom.js";
import { Editor } from "./editor/editor.js";
import { fetchJson, send } from "./http.js";
import { withQuery } from "./workbench/query.js";
import { Workbench } from "./workbench/workbench.js";

const form = document.getElementById("playground");
const { choice, options, rounds, position } = form.elements;
const { add, another, optionsField, sides } = partsOf(form);
const workbench = new Workbench(document.querySelector("[data-workbench]"));
let publicWarriors = [];

const sources = () => [...sides.children].map((side) => partsOf(side).source.value);
const warriorCount = () => Math.max(1, sources().filter((source) => source.trim()).length);

function chosenRules() {
  const { hill, rules = options.value } = choice.selectedOptions[0].dataset;
  return { ...(hill ? { hill } : { rules }), rounds: rounds.value };
}

/** The editors check under the rules, ROUNDS and WARRIORS that the fight will have. */
function updateChecks() {
  const url = withQuery(form.dataset.checkUrl, { ...chosenRules(), warriors: warriorCount() });
  for (const { dataset } of form.querySelectorAll("[data-editor]")) if (dataset.checkUrl !== url) dataset.checkUrl = url;
}

function listPublicWarriors() {
  for (const list of [...sides.children].map((side) => partsOf(side).public)) {
    const rows = publicWarriors.map((row) => element("option", { value: row.warrior_id }, `${row.rank}. ${row.name} by ${row.author}`));
    list.replaceChildren(list.options[0], ...rows);
    list.disabled = !rows.length;
  }
}

async function followRules() {
  const [chosen] = choice.selectedOptions;
  const { standingsUrl, pasted } = chosen.dataset;
  optionsField.hidden = !(options.required = pasted !== undefined);
  updateChecks();
  const { standings = [] } = standingsUrl ? await fetchJson(standingsUrl).catch(() => ({})) : {};
  if (!chosen.selected) return;
  publicWarriors = standings.filter((row) => row.is_open);
  listPublicWarriors();
}

async function loadPublicWarrior(list) {
  const { source, status } = partsOf(list.parentElement);
  try {
    source.value = await (await send(form.dataset.sourceUrl.replace(/\/0\/source$/, `/${list.value}/source`))).text();
    source.dispatchEvent(new Event("change"));
    workbench.forgetPlace();
  } catch (error) {
    status.textContent = `Not loaded: ${error.message}`;
  }
}

function addWarrior() {
  const side = sides.appendChild(another.content.firstElementChild.cloneNode(true));
  const { public: list, label, source } = partsOf(side);
  const seat = sides.children.length;
  label.textContent = `Warrior ${seat}`;
  label.htmlFor = source.id = source.name = `warrior-${seat}`;
  list.ariaLabel = `Load a public warrior as warrior ${seat}`;
  new Editor(side.querySelector("[data-editor]"));
  add.hidden = seat === Number(form.dataset.maxWarriors);
  listPublicWarriors();
  updateChecks();
}

async function fight() {
  const [first, second, ...others] = sources();
  const asked = { ...chosenRules(), first, second, others, position: position.value };
  const sameMatch = (report) => ({ ...asked, ...(report && { position: report.position, permute: report.permute }) });
  const requests = {
    report: (explain, report) => ({ url: form.dataset.duelUrl, json: { ...sameMatch(report), explain } }),
    round: (round, report) => ({ url: form.dataset.replayUrl, json: { ...sameMatch(report), round } }),
  };
  if (!(await workbench.fight(requests, warriorCount()))) return workbench.parts.refusal.scrollIntoView({ block: "nearest" });
  position.value = workbench.report.position; // so that after an edit each round has the same placement
  workbench.root.scrollIntoView();
  workbench.replay.parts.map.focus({ preventScroll: true });
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  fight();
});
form.addEventListener("edited", updateChecks);
sides.addEventListener("change", ({ target }) => target.dataset.part === "public" && target.value && loadPublicWarrior(target));
for (const field of [options, rounds]) field.addEventListener("change", updateChecks);
choice.addEventListener("change", () => {
  workbench.forgetPlace();
  followRules();
});
add.addEventListener("click", addWarrior);
addEventListener("pageshow", followRules); // by then, Back has restored the fields
if (location.hash === "#fight" && sources()[0].trim()) form.requestSubmit();
