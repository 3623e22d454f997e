// The playground's choice of rules, and its lists of public warriors.

import { element, partsOf } from "./dom.js";
import { fetchJson, send } from "./http.js";

const form = document.getElementById("playground");
const sides = [...form.querySelectorAll("[data-side]")];

async function followHill() {
  const chosen = form.elements.hill.selectedOptions[0];
  for (const editor of form.querySelectorAll("[data-editor]")) editor.dataset.checkUrl = chosen.dataset.checkUrl;
  const { standings } = await fetchJson(chosen.dataset.standingsUrl).catch(() => ({ standings: [] }));
  if (!chosen.selected) return;
  const open = standings.filter((row) => row.is_open);
  for (const list of sides.map((side) => partsOf(side).public)) {
    const options = open.map((row) => element("option", { value: row.warrior_id }, `${row.rank}. ${row.name} by ${row.author}`));
    list.replaceChildren(list.options[0], ...options);
    list.disabled = !open.length;
  }
}

for (const side of sides) {
  const { public: list, source, status } = partsOf(side);
  list.addEventListener("change", async () => {
    if (!list.value) return;
    try {
      source.value = await (await send(form.dataset.sourceUrl.replace("/0/", `/${list.value}/`))).text();
      source.dispatchEvent(new Event("change"));
    } catch (error) {
      status.textContent = `Not loaded: ${error.message}`;
    }
  });
}

form.elements.hill.addEventListener("change", followHill);
followHill();
// By "load", the viewer's script listens to the form too.
addEventListener("load", () => location.hash === "#fight" && form.elements.first.value.trim() && form.requestSubmit());
