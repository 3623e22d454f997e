// The workbench of `corehill debug`. It fights again whenever a file has been saved.

import { element, partsOf } from "../dom.js";
import { poll } from "../http.js";
import { withQuery } from "./query.js";
import { Workbench } from "./workbench.js";

const POLL_SECONDS = 0.4;

const root = document.querySelector("[data-workbench]");
const { versionUrl, reportUrl, replayUrl, warriors, round } = root.dataset;
const { gone, warnings } = partsOf(document.getElementById("files"));
const workbench = new Workbench(root);
const requests = {
  report: (seat) => ({ url: withQuery(reportUrl, { seat }) }),
  round: (round) => ({ url: withQuery(replayUrl, { round }) }),
};
let shownVersion;

async function fight() {
  warnings.replaceChildren();
  if (!(await workbench.fight(requests, Number(warriors)))) {
    // The file was saved in another window, and this one may be scrolled past the reason.
    workbench.parts.refusal.scrollIntoView({ block: "nearest" });
    return;
  }
  for (const { name, warnings: own } of workbench.report.warriors) {
    const texts = own.map(({ line, message }) => `${name}${line ? `, line ${line}` : ""}: ${message}`);
    warnings.append(...texts.map((text) => element("p", { className: "notice warning" }, text)));
  }
}

function follow({ version }) {
  gone.hidden = true;
  if (version !== shownVersion) fight();
  shownVersion = version;
}

const sayGone = () => (gone.hidden = false);
workbench.round = Number(round);
poll(versionUrl, follow, { seconds: POLL_SECONDS, onTrouble: sayGone }).catch(sayGone);
