// Shows one recording in the markup of widgets/replay.html.

import { grouped, setText } from "../dom.js";
import { Battle } from "./battle.js";
import { connectControls } from "./controls.js";
import { legendItems } from "./glyphs.js";
import { Graphs } from "./graphs.js";
import { cellHistory, cellText, Listing } from "./listing.js";
import { CoreMap } from "./map.js";
import { Player } from "./player.js";
import { addressText } from "./recording.js";
import { Roster } from "./roster.js";
import { provenanceText, SourceView } from "./sources.js";
import { Timeline } from "./timeline.js";

const LEGIBLE_CELL_AREA = 9.5; // square pixels: three by three, with slack for the last row and column
const STOP_WORDS = { executed: "is about to execute", break: "reached a ;break at", changed: "changed", died: "died at" };

export class Viewer {
  #closing = new AbortController();
  #fittedWidth;

  constructor(root, parts, recording) {
    const battle = new Battle(recording);
    const timeline = new Timeline(battle);
    const player = new Player(timeline, () => this.#draw());
    Object.assign(this, { root, parts, battle, timeline, player });
    this.map = new CoreMap(parts.map, battle);
    this.listing = new Listing(parts.listing, battle, (kind, address) => player.toggleStop(kind, address));
    this.source = new SourceView(parts.sourceLines, recording);
    this.roster = new Roster(parts.roster, timeline, {
      follow: (warrior) => player.follow(warrior),
      inspect: (address) => player.inspect(address),
    });
    this.graphs = new Graphs(parts, timeline, (cycle) => player.goToCycle(cycle));
    parts.legend.replaceChildren(...legendItems());
    setText(parts.cycles, `of ${grouped(timeline.cycles)}`);
    root.classList.toggle("melee", recording.warriors.length > 2);
    connectControls(root, parts, player, this.map, this.#closing.signal);
    addEventListener("resize", () => player.set(), { signal: this.#closing.signal });
  }

  close() {
    this.#closing.abort();
    this.player.close();
    this.graphs.close();
  }

  #draw() {
    const { parts, player, battle } = this;
    const { inspected, stops } = player;
    this.#fitMap();
    this.map.draw({ cursor: player.pointed ?? player.pinned, stops });
    this.listing.draw(inspected, stops);
    this.source.draw(battle.origins[inspected]);
    this.roster.draw(player.followed, player.pinned !== undefined);
    this.graphs.draw(player.followed);

    this.root.dataset.turn = battle.turn;
    this.root.classList.toggle("playing", player.playing);
    parts.play.ariaLabel = player.playing ? "Pause" : "Play";
    parts.seek.value = battle.cycle;
    for (const [field, value] of [[parts.cycle, battle.cycle], [parts.address, inspected]]) {
      if (field !== document.activeElement) field.value = value;
    }
    setText(parts.rate, (parts.speed.ariaValueText = `${grouped(player.cyclesPerSecond)}/s`));
    setText(parts.status, this.#status());
    parts.clear.hidden = !stops.executed.size && !stops.changed.size;

    const description = `${cellText(battle, inspected)}\n${cellHistory(battle, inspected)}`;
    parts.tip.hidden = player.pointed === undefined;
    setText(parts.tip, description);
    setText(parts.history, `This is ${provenanceText(battle.recording, battle.provenance(inspected))}; ${cellHistory(battle, inspected)}.`);
    if (!player.playing) setText(parts.spoken, description);
  }

  #fitMap() {
    const width = this.parts.stage.clientWidth;
    if (width * devicePixelRatio === this.#fittedWidth) return;
    this.#fittedWidth = width * devicePixelRatio;
    const legibleHeight = (this.battle.size * LEGIBLE_CELL_AREA) / width;
    this.map.fit(width - 8, Math.min(1.2 * width, Math.max(0.62 * width, 0.68 * innerHeight, legibleHeight)));
  }

  #status() {
    const { battle, player: { stopped, playing } } = this;
    const { warriors, cut_short: cutShort } = battle.recording;
    if (battle.over) return (cutShort ? "Too long to show more. " : "") + outcome(warriors);
    if (stopped) {
      return `Stopped: ${warriors[stopped.warrior].name} ${STOP_WORDS[stopped.reason]} ${addressText(battle.recording, stopped.address)}`;
    }
    return playing ? "Playing" : `${warriors[battle.mover].name} moves next`;
  }
}

function outcome(warriors) {
  const survivors = warriors.filter(({ survives }) => survives);
  if (survivors.length > 1) return warriors.length === 2 ? "A tie: both survive" : `A tie: ${survivors.length} survive`;
  if (survivors.length === 0) return "No survivor";
  return `${survivors[0].name} ${warriors.length === 1 ? "survives" : "wins"}`;
}
