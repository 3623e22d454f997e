// Ties a cell to the line of source that it is a copy of. A recording without sources names instructions by number.

import { element, grouped, setText } from "../dom.js";
import { seriesColour } from "../palette.js";
import { EMPTY_CORE, NOBODY } from "./battle.js";

const LINES_SHOWN = 5;

/** {warrior, index}, and with a source also {source, line, label}. Undefined for empty core. */
export function instructionAt({ origin_stride: stride, sources }, origin) {
  if (origin === EMPTY_CORE) return undefined;
  const [warrior, index] = [Math.floor(origin / stride), origin % stride];
  const source = sources[warrior];
  return { warrior, index, source, line: source?.line_numbers[index], label: source?.labels[index] };
}

/** The origins of the instructions that follow a ;break. */
export function breakOrigins({ origin_stride: stride, sources }) {
  return new Set(sources.flatMap(({ breaks }, warrior) => breaks.map((index) => warrior * stride + index)));
}

function instructionName(recording, origin) {
  const instruction = instructionAt(recording, origin);
  if (!instruction) return "empty core";
  const { warrior, index, line, label } = instruction;
  return `${recording.warriors[warrior].name}’s ${line ? `line ${line}` : `instruction ${index + 1}`}${label ? ` (${label})` : ""}`;
}

/** What Battle.provenance() gives, in words. */
export function provenanceText(recording, { origin, writer, writtenWith, writtenIn }) {
  const what = instructionName(recording, origin);
  if (writer === NOBODY) return what;
  const how = instructionName(recording, writtenWith);
  return `${what}, copied there by ${recording.warriors[writer].name} in cycle ${grouped(writtenIn)} with ${how}`;
}

/** The source around the line that a cell came from. */
export class SourceView {
  constructor(list, recording) {
    Object.assign(this, { list, recording });
    this.rows = Array.from({ length: LINES_SHOWN }, () => element("li", {}, element("span"), element("code")));
    list.replaceChildren(...this.rows);
    list.hidden = !recording.sources.length;
  }

  draw(origin) {
    const { warrior, source, line } = instructionAt(this.recording, origin) ?? {};
    const lines = source?.lines ?? [];
    const first = Math.max(1, Math.min((line ?? 1) - (LINES_SHOWN >> 1), lines.length - LINES_SHOWN + 1));
    this.list.style.setProperty("--owner", source ? seriesColour(warrior) : "");
    this.rows.forEach((row, place) => {
      const text = lines[first + place - 1];
      setText(row.firstChild, text === undefined ? "" : String(first + place));
      setText(row.lastChild, text ?? "");
      row.ariaCurrent = String(first + place === line);
    });
  }
}
