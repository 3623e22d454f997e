// A whole match in the markup of widgets/workbench.html: its score, any of its rounds, and why a warrior loses.

import { counted, element, grouped, partsOf, setText } from "../dom.js";
import { sendWhenFree, showFailure } from "../replay/failure.js";
import { replayIn } from "../replay/replay.js";
import { showCauses, showHeat } from "./causes.js";
import { RoundsPicture, roundText } from "./picture.js";

export class Workbench {
  /** The last answer of hill.reports.duels.play_duel(). */
  report;
  round = 1;
  seat = 1;
  /** Where its requests go: {report(seat), round(number, report)}. Each gives {url, json}. */
  requests;
  #rounds = 1;
  #place;
  #request;

  constructor(root, onRound = () => {}) {
    const parts = partsOf(root);
    Object.assign(this, { root, parts, onRound });
    this.replay = replayIn(root.querySelector("[data-replay]"));
    this.picture = new RoundsPicture(parts.picture, parts.pointed, (round) => this.#visit(round));
    parts.previous.onclick = () => this.watch(this.round - 1);
    parts.next.onclick = () => this.watch(this.round + 1);
    parts.nextLoss.onclick = () => this.watch(this.#nextLoss());
    parts.round.onchange = () => this.watch(Math.trunc(parts.round.valueAsNumber) || this.round);
    parts.seat.onchange = () => this.explain(Number(parts.seat.value));
  }

  /** Show a match that was fought before. Its rounds need not wait for its explanation. */
  open(requests, rounds, round, seat) {
    this.requests = requests;
    this.#rounds = rounds;
    this.watch(round);
    return this.explain(seat);
  }

  /** Fight a match. After an earlier one, this returns to the same round and cycle. */
  async fight(requests, warriors) {
    this.requests = requests;
    this.#place = this.replay.root.viewer?.player.place ?? this.#place;
    this.replay.close();
    this.report = undefined;
    this.parts.rounds.inert = true;
    if (!(await this.explain(Math.min(this.seat, warriors), () => this.fight(requests, warriors)))) return false;
    this.#rounds = this.report.rounds;
    await this.watch(this.round, this.#place);
    return true;
  }

  /** Have the next fight start at the beginning, because it has nothing to do with the last. */
  forgetPlace() {
    this.replay.close();
    this.parts.rounds.inert = this.parts.why.inert = true;
    [this.#place, this.round] = [undefined, 1];
  }

  /** Whether it has shown the report, and was neither refused nor overtaken by a newer request. */
  async explain(seat, retry = () => this.explain(seat)) {
    const { parts } = this;
    this.#request?.abort();
    const { signal } = (this.#request = new AbortController());
    const { url, json } = this.requests.report(seat, this.report);
    parts.refusal.hidden = parts.why.inert = true;
    parts.playing.hidden = false;
    try {
      const report = await (await sendWhenFree(url, { json, signal })).json();
      if (signal.aborted) return false;
      Object.assign(this, { report, seat });
      this.#showReport();
    } catch (error) {
      if (signal.aborted) return false;
      showFailure(parts.refusal, error, retry);
    }
    parts.playing.hidden = true;
    return parts.refusal.hidden;
  }

  watch(round, place) {
    this.round = Math.max(1, Math.min(round, this.#rounds));
    this.#place = place;
    this.#showRound();
    this.onRound(this.round);
    const { url, json } = this.requests.round(this.round, this.report);
    return this.replay.load(url, { json, place });
  }

  #visit(round, place) {
    this.watch(round, place);
    this.parts.rounds.scrollIntoView();
  }

  /** After the last loss comes the first again. 0 if there is none. */
  #nextLoss() {
    const outcomes = this.report?.explanation.outcomes ?? "";
    return outcomes.indexOf("l", this.round) + 1 || outcomes.indexOf("l") + 1;
  }

  #showRound() {
    const { parts, round, report } = this;
    parts.rounds.hidden = parts.rounds.inert = false;
    Object.assign(parts.round, { value: round, max: this.#rounds });
    setText(parts.of, `of ${grouped(this.#rounds)}`);
    parts.previous.disabled = round === 1;
    parts.next.disabled = round === this.#rounds;
    parts.nextLoss.disabled = !this.#nextLoss();
    setText(parts.outcome, report && round <= report.rounds ? roundText(report, round) : "");
    this.picture.mark(round);
  }

  #showReport() {
    const { parts, report } = this;
    const options = report.warriors.map(({ name }, index) => new Option(`${index + 1}. ${name}`, index + 1));
    parts.seat.replaceChildren(...options);
    parts.seat.value = this.seat;
    parts.why.hidden = parts.why.inert = false;
    if (parts.scores) showScores(parts, report);
    this.picture.show(report);
    showCauses(parts, report, (round, place) => this.#visit(round, place));
    showHeat(parts.heat, report.explanation);
    if (!parts.rounds.hidden) this.#showRound();
  }
}

function showScores({ result, scores, options }, { warriors, rounds, pmars_options: pmarsOptions }) {
  const number = (text) => element("td", { className: "num" }, text);
  scores.replaceChildren(...warriors.map(({ name, wins, losses, ties, score }) =>
    element("tr", {}, element("td", { className: "name" }, element("bdi", {}, name)),
      ...[wins, losses, ties].map((count) => number(grouped(count))), number(element("strong", {}, score.toFixed(1))))));
  setText(options, `${counted(rounds, "round")}, as with pmars ${pmarsOptions}`);
  result.hidden = false;
}
