// The disassembly around one address, with a switch for each kind of breakpoint on every line.

import { element, setText } from "../dom.js";
import { seriesColour } from "../palette.js";
import { Access, NOBODY } from "./battle.js";
import { addressText, disassemble } from "./recording.js";
import { instructionAt } from "./sources.js";

const LINES = 13;
const MIDDLE = LINES >> 1;
const SWITCHES = { executed: "Stop before executing", changed: "Stop after a change to" };
const DEEDS = {
  [Access.LOADED]: "loaded for",
  [Access.STEPPED]: "incremented or decremented by",
  [Access.WRITTEN]: "written by",
  [Access.EXECUTED]: "executed by",
  [Access.DIED]: "fatal to a process of",
};

export function cellText(battle, address) {
  return `${addressText(battle.recording, address)}  ${disassemble(battle.recording, battle.cell(address))}`;
}

export function cellHistory(battle, address) {
  const name = (warrior) => battle.recording.warriors[warrior].name;
  const [owner, reader] = [battle.owners[address], battle.readers[address]];
  const deeds = [
    owner !== NOBODY && `${DEEDS[battle.accesses[address]]} ${name(owner)}`,
    reader !== NOBODY && `read by ${name(reader)}`,
  ];
  return deeds.filter(Boolean).join(", ") || "untouched";
}

export class Listing {
  constructor(list, battle, toggleStop) {
    this.battle = battle;
    this.lines = Array.from({ length: LINES }, (_, index) => {
      const line = { text: element("code"), label: element("span", { className: "label" }) };
      line.switches = Object.keys(SWITCHES).map((kind) => element("button", {
        type: "button", className: `stop ${kind}`, tabIndex: index === MIDDLE ? 0 : -1,
        onclick: () => toggleStop(kind, line.address),
      }));
      line.item = element("li", { ariaCurrent: String(index === MIDDLE) }, ...line.switches, line.text, line.label);
      return line;
    });
    list.replaceChildren(...this.lines.map(({ item }) => item));
  }

  draw(centre, stops) {
    const { battle } = this;
    const nextAddresses = battle.logs.map((_, warrior) => battle.queued(warrior));
    this.lines.forEach((line, index) => {
      const address = (line.address = (centre + index - MIDDLE + LINES * battle.size) % battle.size);
      const [owner, runner] = [battle.owners[address], nextAddresses.indexOf(address)];
      setText(line.text, cellText(battle, address));
      setText(line.label, instructionAt(battle.recording, battle.origins[address])?.label ?? "");
      line.item.style.setProperty("--owner", owner === NOBODY ? "" : seriesColour(owner));
      line.item.style.setProperty("--runner", runner < 0 ? "" : seriesColour(runner));
      Object.entries(SWITCHES).forEach(([kind, label], place) => {
        Object.assign(line.switches[place], { title: `${label} ${address}`, ariaPressed: String(stops[kind].has(address)) });
      });
    });
  }
}
