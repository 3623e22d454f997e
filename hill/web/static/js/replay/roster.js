// A card for each warrior: its counts, its next instruction, its process queue and its P-space.

import { counted, element, grouped, setText } from "../dom.js";
import { seriesColour } from "../palette.js";
import { cellText } from "./listing.js";
import { PSpace } from "./pspace.js";
import { addressText } from "./recording.js";
import { provenanceText } from "./sources.js";

const QUEUE_SHOWN = 6;

export class Roster {
  constructor(list, timeline, { follow, inspect }) {
    this.timeline = timeline;
    this.pspace = new PSpace(timeline.battle.recording);
    this.cards = timeline.battle.recording.warriors.map(({ name, author }, warrior) => {
      const card = {
        name: element("button", { type: "button", className: "name", title: `Follow ${name}, by ${author}`, onclick: () => follow(warrior) },
          element("b", {}, warrior + 1), element("span", {}, name)),
        processes: element("span"),
        cells: element("span", { className: "cells" }),
        next: element("code", { className: "next" }),
        places: Array.from({ length: QUEUE_SHOWN }, (_, place) => element("button", {
          type: "button", tabIndex: place ? -1 : 0, onclick: () => inspect(timeline.battle.queued(warrior, place)),
        })),
        rest: element("span"),
        killer: element("p", { className: "killer" }),
        pspace: element("p", { className: "pspace" }),
      };
      const queue = element("div", { className: "queue", role: "group", ariaLabel: `Process queue of ${name}` }, ...card.places, card.rest);
      const counts = element("p", { className: "counts" }, card.processes, card.cells);
      card.item = element("li", {}, card.name, counts, card.next, queue, card.killer, card.pspace);
      card.item.style.setProperty("--owner", seriesColour(warrior));
      return card;
    });
    list.replaceChildren(...this.cards.map(({ item }) => item));
  }

  draw(followed, pinned) {
    const { battle, deaths } = this.timeline;
    this.pspace.seek(battle.turn);
    this.cards.forEach((card, warrior) => {
      const processes = battle.processes(warrior);
      const death = !processes && deaths[warrior];
      card.item.classList.toggle("dead", !processes);
      card.item.classList.toggle("followed", warrior === followed);
      card.name.ariaPressed = String(warrior === followed && !pinned);
      setText(card.processes, counted(processes, "process", "processes"));
      setText(card.cells, ` · ${counted(battle.held[warrior], "cell")}`);
      setText(card.next, death
        ? `died in cycle ${grouped(death.cycle)} at ${addressText(battle.recording, death.address)}`
        : cellText(battle, battle.queued(warrior)));
      setText(card.killer, death ? `It ran ${provenanceText(battle.recording, death.killer)}.` : "");
      if (battle.recording.pspace_size) setText(card.pspace, this.pspace.text(warrior));
      card.places.forEach((button, place) => {
        button.hidden = place >= processes;
        if (!button.hidden) setText(button, addressText(battle.recording, battle.queued(warrior, place)));
      });
      setText(card.rest, processes > QUEUE_SHOWN ? `+${grouped(processes - QUEUE_SHOWN)}` : "");
    });
  }
}
