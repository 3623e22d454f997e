// What struck first in a warrior's lost rounds: as a list of causes, and as heat on its source.

import { counted, element, grouped, setText } from "../dom.js";

const CAUSES_SHOWN = 8;
const WEAPONS = {
  dat: "a DAT",
  stun: "a stun (SPL)",
  jump: "a JMP",
  code: "other code",
  decrement: "a decrement",
  increment: "an increment",
  field: "a changed field",
};

/** `visit(round, place)` opens a round. */
export function showCauses({ summary, causes }, { warriors, rounds, explanation }, visit) {
  const { seat, lost_rounds: lost, examined_rounds: examined, unhit_rounds: unhit } = explanation;
  const { name } = warriors[seat - 1];
  const rest = explanation.causes.slice(CAUSES_SHOWN).reduce((sum, { losses }) => sum + losses, 0);
  setText(summary, [
    `${name} lost ${lost ? grouped(lost) : "none"} of ${counted(rounds, "round")}.`,
    examined < lost ? `The counts below are from an even sample of ${grouped(examined)}.` : "",
    rest ? `Rarer causes, in ${counted(rest, "round")}, show only as heat.` : "",
  ].join(" ").trim());

  const item = (count, words, round, place) => element("li", {},
    element("strong", { className: "num", title: "Lost rounds" }, grouped(count)),
    element("span", {}, ...words),
    element("button", { type: "button", className: "small", onclick: () => visit(round, place) }, `Round ${grouped(round)}`));
  const items = explanation.causes.slice(0, CAUSES_SHOWN).map((cause) => {
    const words = [
      ...(cause.line ? [`Line ${cause.line} `, element("code", {}, cause.text)] : ["An empty cell that it used"]),
      ` was hit with ${WEAPONS[cause.weapon]} by `, element("bdi", {}, warriors[cause.by_seat - 1].name),
      `’s line ${cause.by_line} `, element("code", {}, cause.by_text), `, around cycle ${grouped(cause.median_cycle)}.`,
    ];
    return item(cause.losses, words, cause.example_round, { cycle: cause.median_cycle - 1, followed: cause.by_seat - 1 });
  });
  if (unhit.length) {
    const words = ["It died without running into any hit on its code, as when it bombs itself or runs off its end."];
    items.push(item(unhit.length, words, unhit[0], { cycle: Infinity, followed: seat - 1 }));
  }
  causes.replaceChildren(...items);
}

export function showHeat(list, { source, heat }) {
  const hottest = heat.reduce((most, hits) => Math.max(most, hits), 0);
  const rows = new DocumentFragment();
  source.forEach((text, index) => {
    const hits = heat[index];
    const row = element("li", {}, element("b", {}, hits ? grouped(hits) : ""), element("span", {}, index + 1), element("code", {}, text));
    if (hits) row.style.setProperty("--heat", hits / hottest);
    rows.append(row);
  });
  list.replaceChildren(rows);
  list.parentElement.hidden = !hottest;
  if (hottest) list.scrollTop = list.children[heat.indexOf(hottest)].offsetTop - list.clientHeight / 2;
}
